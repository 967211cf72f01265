// The coprocessor's AXI4-Lite and interrupt pins.
#ifndef DMNN_AXI_PINS_H
#define DMNN_AXI_PINS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    // Driven by the host.
    bool aresetn, awvalid, wvalid, bready, arvalid, rready;
    uint8_t wstrb;
    uint16_t awaddr, araddr;
    uint32_t wdata;
    // Driven by the coprocessor.
    uint32_t rdata;
    bool awready, wready, bvalid, arready, rvalid, irq;
    uint8_t bresp, rresp;
} dmnn_axi_pins;

#endif
