// Register accesses, and their reconstruction from the AXI4-Lite pins.
#ifndef DMNN_AXI_TRANSACTION_H
#define DMNN_AXI_TRANSACTION_H

#include "sim/axi/pins.h"

enum { DMNN_FULL_STROBE = 0xf };

typedef struct {
    uint64_t clock; // the rising edge at which the host accepted the response; the first edge is 0
    uint32_t address, value;
    uint8_t strobes; // of a write
    bool write, refused;
} dmnn_axi_transaction;

// Start from {0}. Like the coprocessor, it handles one write and one read at a time.
typedef struct {
    uint64_t edge_count;
    dmnn_axi_transaction write, read; // in progress
} dmnn_axi_decoder;

// Takes the pins at every rising edge, and returns the number of transactions that complete there.
uint32_t dmnn_axi_decode(dmnn_axi_decoder *decoder, const dmnn_axi_pins *pins, dmnn_axi_transaction completed[2]);

#endif
