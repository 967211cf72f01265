#include "sim/verilator/tile_probe.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "sim/driver/driver.h"
#include "sim/driver/folded_core.h"
#include "sim/verilator/bit_planes.h"

enum { MAX_BANKS = 4, MAX_SYNAPSES = DMNN_MAX_TILE_SIDE * DMNN_MAX_TILE_SIDE };
enum { ALWAYS = 0, OR_ONLY = 1 << DMNN_NEURON_SUM, SUM_ONLY = 1 << DMNN_NEURON_OR };

#define NETWORK "dmnn_folded_network"
#define GENERATOR "dmnn_pulse_generator"
#define SOURCE_FILES "the random source, and the seeds and rotation in dmnn_folded_network.v and dmnn_tile.v"

// `name` is relative to the folded network or, for a synapse's signal, to a bank of the tile.
// clang-format off
static const struct {
    dmnn_tile_scope scope;
    uint32_t absent_for; // a bit per kind of neuron
    const char *name, *module, *drivers;
} signals[DMNN_TILE_SIGNAL_COUNT] = {
    [DMNN_TILE_STATE] = {DMNN_TILE_SCALAR, ALWAYS, "sequencer.state", "dmnn_sequencer", "dmnn_sequencer.v"},
    [DMNN_TILE_POOL] = {DMNN_TILE_SCALAR, ALWAYS, "pool", NETWORK, "dmnn_layer_table.v"},
    [DMNN_TILE_LAST_LAYER] = {DMNN_TILE_SCALAR, ALWAYS, "last_layer", NETWORK, "dmnn_layer_table.v"},
    [DMNN_TILE_LOAD_SYNAPSES] = {DMNN_TILE_SCALAR, ALWAYS, "load_synapses", NETWORK, "dmnn_sequencer.v"},
    [DMNN_TILE_INTAKE_VALID] = {DMNN_TILE_SCALAR, ALWAYS, "intake_valid", NETWORK,
        "dmnn_pattern_unpacker.v and dmnn_sequencer.v"},
    [DMNN_TILE_INTAKE_VALUE] = {DMNN_TILE_SCALAR, ALWAYS, "intake_value", NETWORK,
        "dmnn_pattern_unpacker.v and dmnn_memory.v"},
    [DMNN_TILE_NET_ENABLE] = {DMNN_TILE_SCALAR, ALWAYS, "net_enable", NETWORK,
        "dmnn_sequencer.v and dmnn_iteration_counter.v"},
    [DMNN_TILE_FIRST_TILE] = {DMNN_TILE_SCALAR, ALWAYS, "first_tile", NETWORK, "dmnn_sequencer.v"},
    [DMNN_TILE_LAST_TILE] = {DMNN_TILE_SCALAR, ALWAYS, "last_tile", NETWORK, "dmnn_sequencer.v"},
    [DMNN_TILE_BUFFER] = {DMNN_TILE_PER_COLUMN, ALWAYS, "tile.buffer", "dmnn_tile",
        "dmnn_patch_walker.v, and the activation memory in dmnn_folded_network.v"},
    [DMNN_TILE_BODY_LFSR] = {DMNN_TILE_PER_COLUMN, ALWAYS, "tile.rpg.state", GENERATOR, SOURCE_FILES},
    [DMNN_TILE_BODY_PULSE] = {DMNN_TILE_PER_COLUMN, ALWAYS, "tile.rpg.pulse", GENERATOR, "dmnn_comparator.v"},
    [DMNN_TILE_SYNAPSE_LFSR] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.rpg.state", GENERATOR, SOURCE_FILES},
    [DMNN_TILE_WEIGHT] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.weight", "dmnn_synapse",
        "the weight addresses in dmnn_folded_loader.v and dmnn_sequencer.v, and dmnn_ram.v"},
    [DMNN_TILE_WEIGHT_PULSE] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.rpg.pulse", GENERATOR, "dmnn_comparator.v"},
    [DMNN_TILE_INPUT_PULSE] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.v", "dmnn_synapse", "dmnn_interconnect.v"},
    [DMNN_TILE_PRODUCT] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.product", "dmnn_synapse", "dmnn_synapse.v"},
    [DMNN_TILE_EXCITE] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.excite", "dmnn_synapse", "dmnn_synapse.v"},
    [DMNN_TILE_INHIBIT] = {DMNN_TILE_PER_SYNAPSE, ALWAYS, "sam.inhibit", "dmnn_synapse", "dmnn_synapse.v"},
    [DMNN_TILE_EXCITATORY] = {DMNN_TILE_PER_ROW, ALWAYS, "tile.excitatory", "dmnn_tile", "dmnn_tile.v"},
    [DMNN_TILE_INHIBITORY] = {DMNN_TILE_PER_ROW, ALWAYS, "tile.inhibitory", "dmnn_tile", "dmnn_tile.v"},
    [DMNN_TILE_LINES] = {DMNN_TILE_PER_ROW, OR_ONLY, "bodies.neurons.lines", "dmnn_tile_neurons",
        "the line memory in dmnn_tile_neurons.v"},
    [DMNN_TILE_COUNTER] = {DMNN_TILE_PER_ROW, OR_ONLY, "bodies.neurons.rnam.count", "dmnn_neuron_body",
        "dmnn_neuron_body.v and its ports in dmnn_tile_neurons.v"},
    [DMNN_TILE_ACCUMULATOR] = {DMNN_TILE_PER_ROW, SUM_ONLY, "bodies.totals", "dmnn_tile_neurons",
        "dmnn_accumulator.v and its ports in dmnn_tile_neurons.v"},
    [DMNN_TILE_OUTPUT_VALID] = {DMNN_TILE_SCALAR, ALWAYS, "output_valid", NETWORK,
        "dmnn_sequencer.v and dmnn_folded_network.v"},
    [DMNN_TILE_OUTPUT_VALUE] = {DMNN_TILE_SCALAR, ALWAYS, "output_value", NETWORK,
        "`count` in dmnn_tile_neurons.v or, for pooling, dmnn_patch_walker.v and dmnn_folded_network.v"},
};
// clang-format on

struct dmnn_tile_probe {
    uint32_t row_count, column_count, bank_count;
    dmnn_bit_planes variables[DMNN_TILE_SIGNAL_COUNT][MAX_BANKS]; // only a synapse's signal has one per bank
    uint32_t lanes[MAX_SYNAPSES + DMNN_UNPACK_SLACK], values[MAX_SYNAPSES];
};

const char *dmnn_tile_signal_get_name(dmnn_tile_signal signal) {
    return signals[signal].name;
}

const char *dmnn_tile_signal_get_drivers(dmnn_tile_signal signal) {
    return signals[signal].drivers;
}

dmnn_tile_scope dmnn_tile_signal_get_scope(dmnn_tile_signal signal) {
    return signals[signal].scope;
}

uint32_t dmnn_tile_signal_get_instance_count(dmnn_tile_signal signal, const dmnn_shape *shape) {
    const uint32_t rows = shape->core.capacity[DMNN_CAPACITY_ROWS],
                   columns = shape->core.capacity[DMNN_CAPACITY_COLUMNS];
    const uint32_t counts[] = {[DMNN_TILE_SCALAR] = 1,
                               [DMNN_TILE_PER_COLUMN] = columns,
                               [DMNN_TILE_PER_SYNAPSE] = rows * columns,
                               [DMNN_TILE_PER_ROW] = rows};
    return signals[signal].absent_for >> shape->neuron & 1 ? 0 : counts[signals[signal].scope];
}

static const char *get_variable_name(dmnn_tile_signal signal) {
    const char *dot = strrchr(signals[signal].name, '.');
    return dot ? dot + 1 : signals[signal].name;
}

dmnn_string_buffer dmnn_format_tile_probe_config(const dmnn_shape *shape) {
    dmnn_string_buffer config = {"`verilator_config\n"};
    for (dmnn_tile_signal signal = 0; signal < DMNN_TILE_SIGNAL_COUNT; signal++)
        if (dmnn_tile_signal_get_instance_count(signal, shape))
            dmnn_string_append(&config, "public_flat_rd -module \"%s\" -var \"%s\"\n", signals[signal].module,
                               get_variable_name(signal));
    return config;
}

static bool attach_signal(dmnn_tile_probe *probe, const dmnn_shim *shim, dmnn_verilated_model *model,
                          dmnn_tile_signal signal, uint32_t instance_count, dmnn_error *error) {
    const bool is_banked = signals[signal].scope == DMNN_TILE_PER_SYNAPSE;
    const uint32_t bank_count = is_banked ? probe->bank_count : 1, lane_count = instance_count / bank_count;
    for (uint32_t bank = 0; instance_count && bank < bank_count; bank++) {
        const dmnn_string_buffer path = dmnn_string_format(
            ".network.%s%s", is_banked ? dmnn_string_format("tile.bank[%u].", bank).text : "", signals[signal].name);
        dmnn_string_buffer scope = path;
        *strrchr(scope.text, '.') = '\0';
        uint32_t width = 0;
        const uint8_t *bytes = shim->find_signal(model, scope.text, get_variable_name(signal), &width);
        if (!bytes || width < lane_count)
            return DMNN_FAIL(error, "%s.v: the probed signal dmnn_folded_coprocessor%s is %s", signals[signal].module,
                             path.text, bytes ? "too narrow" : "missing");
        probe->variables[signal][bank] =
            (dmnn_bit_planes){bytes, width / lane_count, lane_count, lane_count, signal == DMNN_TILE_ACCUMULATOR};
    }
    return true;
}

dmnn_tile_probe *dmnn_tile_probe_new(const dmnn_shim *shim, dmnn_verilated_model *model, const dmnn_shape *shape,
                                     dmnn_error *error) {
    dmnn_tile_probe *probe = dmnn_calloc(1, sizeof *probe, error);
    if (!probe)
        return NULL;
    probe->row_count = shape->core.capacity[DMNN_CAPACITY_ROWS];
    probe->column_count = shape->core.capacity[DMNN_CAPACITY_COLUMNS];
    probe->bank_count = dmnn_get_bank_count(probe->row_count);
    for (dmnn_tile_signal signal = 0; signal < DMNN_TILE_SIGNAL_COUNT; signal++)
        if (!attach_signal(probe, shim, model, signal, dmnn_tile_signal_get_instance_count(signal, shape), error)) {
            free(probe);
            return NULL;
        }
    return probe;
}

uint32_t dmnn_tile_probe_get_width(const dmnn_tile_probe *probe, dmnn_tile_signal signal) {
    return probe->variables[signal]->plane_count;
}

// Row i is row i / banks of bank i mod banks (dmnn_tile.v).
uint32_t dmnn_tile_probe_read(const dmnn_tile_probe *probe, dmnn_tile_signal signal, uint32_t index) {
    const dmnn_bit_planes *variables = probe->variables[signal];
    const dmnn_tile_scope scope = signals[signal].scope;
    if (scope == DMNN_TILE_SCALAR || scope == DMNN_TILE_PER_COLUMN)
        return dmnn_planes_read_lane(variables, index);
    const uint32_t bank_count = probe->bank_count, pitch = probe->row_count / bank_count;
    if (scope == DMNN_TILE_PER_ROW)
        return dmnn_planes_read_lane(variables, index % bank_count * pitch + index / bank_count);
    const uint32_t row = index / probe->column_count, column = index % probe->column_count;
    return dmnn_planes_read_lane(&variables[row % bank_count], column * pitch + row / bank_count);
}

const uint32_t *dmnn_tile_probe_read_all(dmnn_tile_probe *probe, dmnn_tile_signal signal) {
    const dmnn_tile_scope scope = signals[signal].scope;
    const uint32_t bank_count = probe->bank_count, pitch = probe->row_count / bank_count;
    const uint32_t column_count = scope == DMNN_TILE_PER_SYNAPSE ? probe->column_count : 1;
    if (scope != DMNN_TILE_PER_SYNAPSE)
        dmnn_planes_unpack(probe->variables[signal], probe->lanes);
    if (scope == DMNN_TILE_SCALAR || scope == DMNN_TILE_PER_COLUMN)
        return probe->lanes;
    for (uint32_t bank = 0; bank < bank_count; bank++) {
        const uint32_t *lanes = probe->lanes + (scope == DMNN_TILE_PER_ROW ? bank * pitch : 0);
        if (scope == DMNN_TILE_PER_SYNAPSE)
            dmnn_planes_unpack(&probe->variables[signal][bank], probe->lanes);
        for (uint32_t row = 0; row < pitch; row++) {
            uint32_t *values = probe->values + (row * bank_count + bank) * column_count;
            for (size_t column = 0; column < column_count; column++)
                values[column] = lanes[column * pitch + row];
        }
    }
    return probe->values;
}
