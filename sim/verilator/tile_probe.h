// Reads the folded core's documented internal signals from a probed model.
#ifndef DMNN_VERILATOR_TILE_PROBE_H
#define DMNN_VERILATOR_TILE_PROBE_H

#include "model/spec/shape.h"
#include "sim/verilator/shim.h"

// Grouped by scope, and in causal order. A row is a neuron of the tile, and a column one of its inputs.
typedef enum {
    // One instance.
    DMNN_TILE_STATE, // the sequencer's
    DMNN_TILE_POOL,  // these two are fields of the current descriptor
    DMNN_TILE_LAST_LAYER,
    DMNN_TILE_LOAD_SYNAPSES,
    DMNN_TILE_INTAKE_VALID, // a value of the pattern enters the activation memory
    DMNN_TILE_INTAKE_VALUE,
    DMNN_TILE_NET_ENABLE,
    DMNN_TILE_FIRST_TILE, // of a group of neurons
    DMNN_TILE_LAST_TILE,
    // Index: column.
    DMNN_TILE_BUFFER,
    DMNN_TILE_BODY_LFSR,
    DMNN_TILE_BODY_PULSE,
    // Index: row * columns + column.
    DMNN_TILE_SYNAPSE_LFSR,
    DMNN_TILE_WEIGHT, // the sign above the magnitude
    DMNN_TILE_WEIGHT_PULSE,
    DMNN_TILE_INPUT_PULSE,
    DMNN_TILE_PRODUCT,
    DMNN_TILE_EXCITE,
    DMNN_TILE_INHIBIT,
    // Index: row. These lag the synapses by one clock,
    DMNN_TILE_EXCITATORY, // the tile's own OR lines, or for `sum` its pulse counts
    DMNN_TILE_INHIBITORY,
    DMNN_TILE_LINES, // `or` only: with the earlier tiles' from the line memory; bit 0 excitatory, bit 1 inhibitory
    // and these by two.
    DMNN_TILE_COUNTER,     // `or` only
    DMNN_TILE_ACCUMULATOR, // `sum` only; read as an int32_t
    // One instance: a count or a pooled maximum leaves, in the order of the layer's output map.
    DMNN_TILE_OUTPUT_VALID,
    DMNN_TILE_OUTPUT_VALUE,
    DMNN_TILE_SIGNAL_COUNT
} dmnn_tile_signal;

typedef enum { DMNN_TILE_SCALAR, DMNN_TILE_PER_COLUMN, DMNN_TILE_PER_SYNAPSE, DMNN_TILE_PER_ROW } dmnn_tile_scope;

// As in the Verilog, such as "sam.product".
const char *dmnn_tile_signal_get_name(dmnn_tile_signal signal);
// The Verilog files that drive the signal, for a message.
const char *dmnn_tile_signal_get_drivers(dmnn_tile_signal signal);
dmnn_tile_scope dmnn_tile_signal_get_scope(dmnn_tile_signal signal);
// 0 if hardware with the shape's options has no such signal.
uint32_t dmnn_tile_signal_get_instance_count(dmnn_tile_signal signal, const dmnn_shape *shape);

// The Verilator configuration file that keeps the signals readable.
dmnn_string_buffer dmnn_format_tile_probe_config(const dmnn_shape *shape);

typedef struct dmnn_tile_probe dmnn_tile_probe;

// For free(). Fails, naming the signal, if the RTL lacks one.
dmnn_tile_probe *dmnn_tile_probe_new(const dmnn_shim *shim, dmnn_verilated_model *model, const dmnn_shape *shape,
                                     dmnn_error *error);
// In bits.
uint32_t dmnn_tile_probe_get_width(const dmnn_tile_probe *probe, dmnn_tile_signal signal);
uint32_t dmnn_tile_probe_read(const dmnn_tile_probe *probe, dmnn_tile_signal signal, uint32_t index);
// Every instance, by index. The result is valid until the probe's next call.
const uint32_t *dmnn_tile_probe_read_all(dmnn_tile_probe *probe, dmnn_tile_signal signal);

#endif
