// An AXI4-Lite master at the pins: the driver's port on any simulator that can be clocked.
#ifndef DMNN_AXI_MASTER_H
#define DMNN_AXI_MASTER_H

#include "sim/axi/transaction.h"
#include "sim/driver/driver.h"

enum {
    DMNN_AXI_RESET_CLOCKS = 2,
    DMNN_AXI_TIMEOUT_CLOCKS = 1000, // for one access
};

typedef struct {
    // One rising edge, as in dmnn_shim. False ends the access as a timeout.
    bool (*clock)(void *context, dmnn_axi_pins *pins);
    void *context;
    uint32_t latency; // idle clocks before each access
    dmnn_axi_pins pins;
    uint64_t clocks;
} dmnn_axi_master;

// One clock with the pins as they are.
static inline bool dmnn_axi_master_clock(dmnn_axi_master *bus) {
    bus->clocks++;
    return bus->clock(bus->context, &bus->pins);
}

// Whether the coprocessor's pins agree. Data and responses count only while they are valid.
static inline bool dmnn_axi_outputs_equal(const dmnn_axi_pins *a, const dmnn_axi_pins *b) {
    return a->awready == b->awready && a->wready == b->wready && a->bvalid == b->bvalid && a->arready == b->arready &&
           a->rvalid == b->rvalid && a->irq == b->irq && (!a->bvalid || a->bresp == b->bresp) &&
           (!a->rvalid || (a->rresp == b->rresp && a->rdata == b->rdata));
}

// Gives one clock with aresetn low, and one idle clock with it high.
bool dmnn_axi_master_reset(dmnn_axi_master *bus);
dmnn_outcome dmnn_axi_master_write(dmnn_axi_master *bus, uint32_t address, uint32_t value, uint8_t strobes);
dmnn_port dmnn_axi_master_get_port(dmnn_axi_master *bus);

#endif
