#include "sim/verilator/probe.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/verilator/bit_planes.h"

typedef enum { ABSENT, ONE_BIT, MAGNITUDE_BITS, WEIGHT_BITS, PULSE_COUNT_BITS, ACCUMULATOR_BITS } signal_width;

typedef struct {
    signal_width width;
    const char *module;  // that declares the signal
    const char *drivers; // the files of its logic; NULL for that module's
} signal_declaration;

#define SAME_FOR_ALL_NEURONS(...) \
    { \
        [DMNN_NEURON_OR] = {__VA_ARGS__}, [DMNN_NEURON_SUM] = { __VA_ARGS__ } \
    }
#define NEURON_LINE \
    { \
        [DMNN_NEURON_OR] = {ONE_BIT, "dmnn_layer"}, [DMNN_NEURON_SUM] = { \
            PULSE_COUNT_BITS, \
            "dmnn_sum_layer", \
            "dmnn_parallel_counter.v" \
        } \
    }

// `name` is relative to the coprocessor for the controller's signals, to the layer for a synapse's or a neuron's, and
// to the input body for the rest.
// clang-format off
static const struct {
    const char *name;
    dmnn_signal_scope scope;
    signal_declaration declarations[DMNN_NEURON_COUNT];
} signals[DMNN_SIGNAL_COUNT] = {
    [DMNN_NET_LOAD] = {"network.net_load", DMNN_SCOPE_CONTROLLER, SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_network")},
    [DMNN_SELECT] = {"network.select", DMNN_SCOPE_CONTROLLER, SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_network")},
    [DMNN_CLK_ENABLE] = {"controller.clk_enable", DMNN_SCOPE_CONTROLLER,
        SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_controller")},
    [DMNN_NEW_ITER] = {"controller.new_iter", DMNN_SCOPE_CONTROLLER, SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_controller")},
    [DMNN_NET_ENABLE] = {"iteration.net_enable", DMNN_SCOPE_CONTROLLER,
        SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_iteration_counter")},
    [DMNN_SYNAPSE_LFSR] = {"sam.rpg.state", DMNN_SCOPE_SYNAPSE,
        SAME_FOR_ALL_NEURONS(MAGNITUDE_BITS, "dmnn_pulse_generator")},
    [DMNN_WEIGHT] = {"sam.weight", DMNN_SCOPE_SYNAPSE, SAME_FOR_ALL_NEURONS(WEIGHT_BITS, "dmnn_synapse")},
    [DMNN_WEIGHT_PULSE] = {"sam.rpg.pulse", DMNN_SCOPE_SYNAPSE,
        SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_pulse_generator", "dmnn_comparator.v")},
    [DMNN_INPUT_PULSE] = {"sam.v", DMNN_SCOPE_SYNAPSE,
        SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_synapse", "dmnn_interconnect.v")},
    [DMNN_PRODUCT] = {"sam.product", DMNN_SCOPE_SYNAPSE, SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_synapse")},
    [DMNN_EXCITE] = {"sam.excite", DMNN_SCOPE_SYNAPSE, SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_synapse")},
    [DMNN_INHIBIT] = {"sam.inhibit", DMNN_SCOPE_SYNAPSE, SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_synapse")},
    [DMNN_EXCITATORY] = {"excitatory", DMNN_SCOPE_NEURON, NEURON_LINE},
    [DMNN_INHIBITORY] = {"inhibitory", DMNN_SCOPE_NEURON, NEURON_LINE},
    [DMNN_FIRE] = {"rnam.fire", DMNN_SCOPE_NEURON,
        {[DMNN_NEURON_OR] = {ONE_BIT, "dmnn_neuron_body", "dmnn_neuron_body.v and its ports in dmnn_layer.v"}}},
    [DMNN_ACCUMULATOR] = {"rnam.accumulator", DMNN_SCOPE_NEURON,
        {[DMNN_NEURON_SUM] = {ACCUMULATOR_BITS, "dmnn_sum_body", "dmnn_accumulator.v"}}},
    [DMNN_COUNTER] = {"rnam.count", DMNN_SCOPE_NEURON,
        {[DMNN_NEURON_OR] = {MAGNITUDE_BITS, "dmnn_neuron_body"},
         [DMNN_NEURON_SUM] = {MAGNITUDE_BITS, "dmnn_sum_body", "dmnn_scaler.v and dmnn_sum_layer.v"}}},
    [DMNN_BUFFER] = {"buffer", DMNN_SCOPE_UNIT,
        {[DMNN_NEURON_OR] = {MAGNITUDE_BITS, "dmnn_input_body", "dmnn_input_body.v and dmnn_neuron_body.v"},
         [DMNN_NEURON_SUM] = {MAGNITUDE_BITS, "dmnn_input_body", "dmnn_input_body.v and dmnn_sum_body.v"}}},
    [DMNN_BODY_LFSR] = {"rpg.state", DMNN_SCOPE_PULSE_SOURCE,
        SAME_FOR_ALL_NEURONS(MAGNITUDE_BITS, "dmnn_pulse_generator")},
    [DMNN_BODY_PULSE] = {"rpg.pulse", DMNN_SCOPE_PULSE_SOURCE,
        SAME_FOR_ALL_NEURONS(ONE_BIT, "dmnn_pulse_generator", "dmnn_comparator.v")},
};
// clang-format on

// The drivers of a pulse generator's `state`.
static const char *const source_files[DMNN_SOURCE_COUNT] = {
    [DMNN_SOURCE_LFSR] = "dmnn_lfsr.v and dmnn_taps.vh",
    [DMNN_SOURCE_SINGLE_LFSR] = "dmnn_single_lfsr.v and dmnn_taps.vh",
    [DMNN_SOURCE_SOBOL] = "dmnn_sobol.v",
};

struct dmnn_probe {
    dmnn_shape shape;
    dmnn_bit_planes variables[DMNN_MAX_LAYERS + 1][DMNN_SIGNAL_COUNT]; // without bytes if the layer has no such signal
    uint32_t pitches[DMNN_MAX_LAYERS + 1];                             // lanes per column of synapses
    uint32_t unpacked[];
};

const char *dmnn_signal_get_name(dmnn_probe_signal signal) {
    return signals[signal].name;
}

static const signal_declaration *get_declaration(dmnn_probe_signal signal, const dmnn_shape *shape) {
    return &signals[signal].declarations[shape->neuron];
}

dmnn_string_buffer dmnn_signal_get_drivers(dmnn_probe_signal signal, const dmnn_shape *shape) {
    const signal_declaration *declaration = get_declaration(signal, shape);
    const char *drivers =
        signal == DMNN_SYNAPSE_LFSR || signal == DMNN_BODY_LFSR ? source_files[shape->source] : declaration->drivers;
    return drivers ? dmnn_string_format("%s", drivers) : dmnn_string_format("%s.v", declaration->module);
}

dmnn_signal_scope dmnn_signal_get_scope(dmnn_probe_signal signal) {
    return signals[signal].scope;
}

uint32_t dmnn_signal_get_width(dmnn_probe_signal signal, const dmnn_shape *shape, uint32_t layer) {
    const uint32_t pulse_count_bits = layer ? g_bit_storage(shape->size[layer - 1]) + 1 : 0; // $clog2(fan-in) + 1
    const uint32_t widths[] = {[ABSENT] = 0,
                               [ONE_BIT] = 1,
                               [MAGNITUDE_BITS] = shape->bits - 1,
                               [WEIGHT_BITS] = shape->bits,
                               [PULSE_COUNT_BITS] = pulse_count_bits,
                               [ACCUMULATOR_BITS] = pulse_count_bits + shape->bits};
    return widths[get_declaration(signal, shape)->width];
}

uint32_t dmnn_signal_get_instance_count(dmnn_probe_signal signal, const dmnn_shape *shape, uint32_t layer) {
    const uint32_t size = shape->size[layer];
    const uint32_t counts[] = {[DMNN_SCOPE_CONTROLLER] = layer == 0,
                               [DMNN_SCOPE_SYNAPSE] = layer ? size * dmnn_shape_get_fan_in(shape, layer) : 0,
                               [DMNN_SCOPE_NEURON] = layer ? size : 0,
                               [DMNN_SCOPE_UNIT] = size,
                               [DMNN_SCOPE_PULSE_SOURCE] = layer < shape->layers ? size : 0};
    const uint32_t count = counts[signals[signal].scope];
    return count && dmnn_signal_get_width(signal, shape, layer) ? count : 0;
}

dmnn_string_buffer dmnn_signal_describe_instance(dmnn_probe_signal signal, const dmnn_shape *shape, uint32_t layer,
                                                 uint32_t index) {
    if (signals[signal].scope == DMNN_SCOPE_CONTROLLER)
        return dmnn_string_format("controller");
    if (signals[signal].scope != DMNN_SCOPE_SYNAPSE)
        return dmnn_string_format("layer %u, neuron %u", layer, index);
    const uint32_t fan_in = dmnn_shape_get_fan_in(shape, layer);
    return dmnn_string_format("layer %u, neuron %u, synapse %u", layer, index / fan_in, index % fan_in);
}

static const char *get_variable_name(dmnn_probe_signal signal) {
    const char *dot = strrchr(signals[signal].name, '.');
    return dot ? dot + 1 : signals[signal].name;
}

dmnn_string_buffer dmnn_format_probe_config(const dmnn_shape *shape) {
    dmnn_string_buffer config = {"`verilator_config\n"};
    for (dmnn_probe_signal signal = 0; shape && signal < DMNN_SIGNAL_COUNT; signal++)
        if (get_declaration(signal, shape)->width != ABSENT)
            dmnn_string_append(&config, "public_flat_rd -module \"%s\" -var \"%s\"\n",
                               get_declaration(signal, shape)->module, get_variable_name(signal));
    return config;
}

// The hierarchical name below the coprocessor, with a leading dot.
static dmnn_string_buffer get_path(dmnn_probe_signal signal, uint32_t layer) {
    const char *name = signals[signal].name;
    if (signals[signal].scope == DMNN_SCOPE_CONTROLLER)
        return dmnn_string_format(".%s", name);
    if (layer == 0)
        return dmnn_string_format(".network.layer[0].inputs.ilm.%s", name);
    return dmnn_string_format(".network.layer[%u].neurons.body.%s%s", layer,
                              signals[signal].scope < DMNN_SCOPE_UNIT ? "" : "rnam.source.", name);
}

// Synapses are stored column by column.
static uint32_t get_lane(const dmnn_probe *probe, dmnn_probe_signal signal, uint32_t layer, uint32_t index) {
    if (signals[signal].scope != DMNN_SCOPE_SYNAPSE)
        return index;
    const uint32_t fan_in = dmnn_shape_get_fan_in(&probe->shape, layer);
    return index % fan_in * probe->pitches[layer] + index / fan_in;
}

static bool attach_signal(dmnn_probe *probe, const dmnn_shim *shim, dmnn_verilated_model *model,
                          dmnn_probe_signal signal, uint32_t layer, dmnn_error *error) {
    const uint32_t instance_count = dmnn_signal_get_instance_count(signal, &probe->shape, layer);
    if (!instance_count)
        return true;
    dmnn_bit_planes *variable = &probe->variables[layer][signal];
    const dmnn_string_buffer path = get_path(signal, layer);
    dmnn_string_buffer scope = path;
    *strrchr(scope.text, '.') = '\0';
    uint32_t width = 0;
    variable->bytes = shim->find_signal(model, scope.text, get_variable_name(signal), &width);
    variable->plane_count = dmnn_signal_get_width(signal, &probe->shape, layer);
    variable->is_signed = signal == DMNN_ACCUMULATOR;
    variable->lane_count = width / variable->plane_count;
    variable->used_lane_count = get_lane(probe, signal, layer, instance_count - 1) + 1;
    if (signal == DMNN_EXCITATORY) // a column of synapses has as many lanes as the lines that it drives
        probe->pitches[layer] = variable->lane_count;
    return (variable->bytes && variable->lane_count >= variable->used_lane_count) ||
           DMNN_FAIL(error, "%s.v: the probed signal dmnn_coprocessor%s is %s",
                     get_declaration(signal, &probe->shape)->module, path.text,
                     variable->bytes ? "too narrow" : "missing");
}

dmnn_probe *dmnn_probe_new(const dmnn_shim *shim, dmnn_verilated_model *model, const dmnn_shape *shape,
                           dmnn_error *error) {
    dmnn_probe attached = {.shape = *shape};
    uint32_t max_lane_count = 0;
    for (uint32_t layer = 0; layer <= shape->layers; layer++)
        for (dmnn_probe_signal signal = DMNN_SIGNAL_COUNT; signal--;) { // backwards: the synapses need the pitch
            if (!attach_signal(&attached, shim, model, signal, layer, error))
                return NULL;
            max_lane_count = DMNN_MAX(max_lane_count, attached.variables[layer][signal].used_lane_count);
        }
    dmnn_probe *probe = dmnn_calloc(1, sizeof *probe + (max_lane_count + DMNN_UNPACK_SLACK) * sizeof(uint32_t), error);
    if (probe)
        *probe = attached;
    return probe;
}

uint32_t dmnn_probe_read(const dmnn_probe *probe, dmnn_probe_signal signal, uint32_t layer, uint32_t index) {
    const dmnn_bit_planes *variable = &probe->variables[layer][signal];
    if (signal != DMNN_SELECT)
        return dmnn_planes_read_lane(variable, get_lane(probe, signal, layer, index));
    uint32_t chain = 0;
    while (chain < variable->lane_count && !dmnn_planes_read_lane(variable, chain))
        chain++;
    return chain;
}

dmnn_probe_lanes dmnn_probe_read_lanes(dmnn_probe *probe, dmnn_probe_signal signal, uint32_t layer) {
    const dmnn_bit_planes *variable = &probe->variables[layer][signal];
    if (!variable->bytes)
        return (dmnn_probe_lanes){0};
    dmnn_planes_unpack(variable, probe->unpacked);
    return (dmnn_probe_lanes){probe->unpacked, probe->pitches[layer]};
}
