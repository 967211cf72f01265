// The C interface of a Verilated coprocessor. Each cached model is a shared object that exports one dmnn_shim.
#ifndef DMNN_VERILATOR_SHIM_H
#define DMNN_VERILATOR_SHIM_H

#include "sim/axi/pins.h"

typedef struct dmnn_verilated_model dmnn_verilated_model;

// A function that returns false has stopped the simulation, and `get_error` gives the cause.
typedef struct {
    // Every register starts at a random value drawn from `seed`. NULL if out of memory.
    dmnn_verilated_model *(*create)(uint32_t seed);
    void (*destroy)(dmnn_verilated_model *model);
    // Applies the input pins, samples the output pins as a flip-flop would, and gives one rising edge.
    bool (*clock)(dmnn_verilated_model *model, dmnn_axi_pins *pins);
    // The output pins after the last edge.
    void (*read_outputs)(dmnn_verilated_model *model, dmnn_axi_pins *pins);
    const char *(*get_error)(dmnn_verilated_model *model);
    // The storage of a probed signal, as little-endian bytes, and its width in bits; NULL if there is no such signal.
    // Only a testbench's own variables may be written.
    uint8_t *(*find_signal)(dmnn_verilated_model *model, const char *scope, const char *name, uint32_t *width);
    // Propagates such writes through the combinational logic, without an edge.
    bool (*settle)(dmnn_verilated_model *model);
    // NULL unless the model is traced. Between these calls, `clock` writes every signal to the VCD file `path`.
    // The first is numbered `next_clock`, and clock k starts with its rising edge at k ns.
    bool (*open_trace)(dmnn_verilated_model *model, const char *path, uint64_t next_clock);
    bool (*close_trace)(dmnn_verilated_model *model);
} dmnn_shim;

#endif
