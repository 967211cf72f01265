// Reads the parallel core's documented internal signals from a probed model. tile_probe.h serves the folded core.
#ifndef DMNN_VERILATOR_PROBE_H
#define DMNN_VERILATOR_PROBE_H

#include "model/spec/shape.h"
#include "sim/verilator/shim.h"

// Grouped by scope, and in causal order. To add a signal, add it here, to the table in probe.c, to
// sim/verify/reference_probe.c and sim/wave/signals.c.
typedef enum {
    // The controller's: layer 0, index 0.
    DMNN_NET_LOAD,
    DMNN_SELECT, // decoded: the index of the selected chain, or 2 layers + 1 once loaded
    DMNN_CLK_ENABLE,
    DMNN_NEW_ITER,
    DMNN_NET_ENABLE,
    // A synapse's: layers from 1, index neuron * fan-in + column.
    DMNN_SYNAPSE_LFSR,
    DMNN_WEIGHT, // the sign above the magnitude
    DMNN_WEIGHT_PULSE,
    DMNN_INPUT_PULSE,
    DMNN_PRODUCT,
    DMNN_EXCITE,
    DMNN_INHIBIT,
    // A neuron's: layers from 1.
    DMNN_EXCITATORY, // these two: the OR lines, or in a `sum` neuron the pulse counts
    DMNN_INHIBITORY,
    DMNN_FIRE,        // `or` only
    DMNN_ACCUMULATOR, // `sum` only; read as an int32_t
    DMNN_COUNTER,
    // An input's or a neuron's: layers from 0. The last layer has only the buffer.
    DMNN_BUFFER,
    DMNN_BODY_LFSR,
    DMNN_BODY_PULSE,
    DMNN_SIGNAL_COUNT
} dmnn_probe_signal;

// What has one instance of a signal.
typedef enum {
    DMNN_SCOPE_CONTROLLER,
    DMNN_SCOPE_SYNAPSE,
    DMNN_SCOPE_NEURON,
    DMNN_SCOPE_UNIT,         // an input or a neuron
    DMNN_SCOPE_PULSE_SOURCE, // a unit that is not an output
} dmnn_signal_scope;

// "instance.signal", as in the Verilog.
const char *dmnn_signal_get_name(dmnn_probe_signal signal);
// The Verilog files that drive the signal, for a message.
dmnn_string_buffer dmnn_signal_get_drivers(dmnn_probe_signal signal, const dmnn_shape *shape);
dmnn_signal_scope dmnn_signal_get_scope(dmnn_probe_signal signal);
// In bits; 0 if hardware with the shape's options has no such signal.
uint32_t dmnn_signal_get_width(dmnn_probe_signal signal, const dmnn_shape *shape, uint32_t layer);
// 0 if the layer has no such signal.
uint32_t dmnn_signal_get_instance_count(dmnn_probe_signal signal, const dmnn_shape *shape, uint32_t layer);
// Such as "layer 1, neuron 0, synapse 3".
dmnn_string_buffer dmnn_signal_describe_instance(dmnn_probe_signal signal, const dmnn_shape *shape, uint32_t layer,
                                                 uint32_t index);

// The Verilator configuration file that keeps the signals of `shape` readable; for NULL, an empty one.
dmnn_string_buffer dmnn_format_probe_config(const dmnn_shape *shape);

typedef struct dmnn_probe dmnn_probe;

// For free(). Fails, naming the signal, if the RTL lacks one.
dmnn_probe *dmnn_probe_new(const dmnn_shim *shim, dmnn_verilated_model *model, const dmnn_shape *shape,
                           dmnn_error *error);
uint32_t dmnn_probe_read(const dmnn_probe *probe, dmnn_probe_signal signal, uint32_t layer, uint32_t index);

// Every instance of a signal in a layer. A unit's is values[unit], a synapse's values[column * pitch + neuron].
typedef struct {
    const uint32_t *values; // valid until the probe's next call; NULL if the layer has no such signal
    uint32_t pitch;
} dmnn_probe_lanes;

// Many times faster than dmnn_probe_read on each instance. Not for the controller's signals.
dmnn_probe_lanes dmnn_probe_read_lanes(dmnn_probe *probe, dmnn_probe_signal signal, uint32_t layer);

#endif
