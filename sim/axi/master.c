#include "sim/axi/master.h"

// AXI lets a master raise a VALID only after an edge has sampled aresetn high. BREADY and RREADY stay low until then,
// so that a response which survives the reset is not lost.
bool dmnn_axi_master_reset(dmnn_axi_master *bus) {
    bus->pins = (dmnn_axi_pins){0};
    bool ok = dmnn_axi_master_clock(bus);
    bus->pins.aresetn = true;
    ok = ok && dmnn_axi_master_clock(bus);
    bus->pins.bready = bus->pins.rready = true;
    return ok;
}

// Fails while a request that timed out is still pending, because AXI forbids changing it.
static bool prepare_access(dmnn_axi_master *bus) {
    if (bus->pins.awvalid || bus->pins.wvalid || bus->pins.arvalid)
        return false;
    for (uint32_t i = 0; i < bus->latency; i++)
        if (!dmnn_axi_master_clock(bus))
            return false;
    return true;
}

dmnn_outcome dmnn_axi_master_write(dmnn_axi_master *bus, uint32_t address, uint32_t value, uint8_t strobes) {
    dmnn_axi_pins *pins = &bus->pins;
    if (!prepare_access(bus))
        return DMNN_TIMEOUT;
    pins->awaddr = (uint16_t)address;
    pins->wdata = value;
    pins->wstrb = strobes;
    pins->awvalid = pins->wvalid = true;
    for (uint32_t elapsed = 0; elapsed < DMNN_AXI_TIMEOUT_CLOCKS && dmnn_axi_master_clock(bus); elapsed++) {
        if (pins->bvalid && !pins->awvalid && !pins->wvalid)
            return pins->bresp ? DMNN_REFUSED : DMNN_OKAY;
        pins->awvalid &= !pins->awready;
        pins->wvalid &= !pins->wready;
    }
    return DMNN_TIMEOUT;
}

static dmnn_outcome write_word(void *bus, uint32_t address, uint32_t value) {
    return dmnn_axi_master_write(bus, address, value, DMNN_FULL_STROBE);
}

static dmnn_outcome read_word(void *context, uint32_t address, uint32_t *value) {
    dmnn_axi_master *bus = context;
    dmnn_axi_pins *pins = &bus->pins;
    if (!prepare_access(bus))
        return DMNN_TIMEOUT;
    pins->araddr = (uint16_t)address;
    pins->arvalid = true;
    for (uint32_t elapsed = 0; elapsed < DMNN_AXI_TIMEOUT_CLOCKS && dmnn_axi_master_clock(bus); elapsed++) {
        *value = pins->rdata;
        if (pins->rvalid && !pins->arvalid)
            return pins->rresp ? DMNN_REFUSED : DMNN_OKAY;
        pins->arvalid &= !pins->arready;
    }
    return DMNN_TIMEOUT;
}

static dmnn_outcome wait_for_irq(void *context, uint32_t clocks) {
    dmnn_axi_master *bus = context;
    for (uint32_t elapsed = 0; elapsed < clocks && dmnn_axi_master_clock(bus); elapsed++)
        if (bus->pins.irq)
            return DMNN_OKAY;
    return DMNN_TIMEOUT;
}

dmnn_port dmnn_axi_master_get_port(dmnn_axi_master *bus) {
    return (dmnn_port){read_word, write_word, wait_for_irq, bus};
}
