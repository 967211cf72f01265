// Removes the units that are constant, or have no path to an output.
#include <stdlib.h>

#include "model/spec/neuron.h"
#include "model/transform/prune.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

size_t dmnn_count_live_synapses(const dmnn_net *net) {
    const size_t synapse_count = dmnn_shape_get_synapse_count(&net->shape);
    size_t live = 0;
    for (size_t s = 0; s < synapse_count; s++)
        live += dmnn_is_live(net, net->weights[s]);
    return live;
}

static bool is_constant(const dmnn_net *net, uint32_t layer, uint32_t neuron) {
    const double *row = dmnn_net_get_neuron_weights(net, layer, neuron);
    for (uint32_t column = 0; column < net->shape.size[layer - 1]; column++)
        if (row[column] != 0)
            return false;
    return true;
}

// Sets `*bias` to the bias that also stands for a constant `product`, if there is one.
static bool add_to_bias(const dmnn_net *net, double product, double *bias) {
    const bool is_additive = net->sigmoid || net->shape.neuron == DMNN_NEURON_SUM;
    // In an OR neuron, pulses of opposite signs travel on different lines.
    if (is_additive ? !net->sigmoid && fabs(*bias + product) > 1 : product * *bias < 0)
        return false;
    *bias += is_additive ? product : product * (1 - fabs(*bias));
    return true;
}

static void fold_constant(const dmnn_net *net, uint32_t layer, uint32_t constant) {
    dmnn_layer bias_only = dmnn_shape_get_layer(&net->shape, layer);
    const double *own_bias = dmnn_net_get_neuron_weights(net, layer, constant) + bias_only.input_count;
    bias_only.input_count = 0;
    const double value =
        (net->sigmoid ? dmnn_get_logistic_value
                      : dmnn_get_neuron_model(&bias_only)->get_expected_value)(&bias_only, own_bias, own_bias);
    for (uint32_t neuron = 0; neuron < net->shape.size[layer + 1]; neuron++) {
        double *row = dmnn_net_get_neuron_weights(net, layer + 1, neuron);
        if (!dmnn_net_is_implanted(net, layer + 1, neuron) &&
            add_to_bias(net, row[constant] * value, row + net->shape.size[layer]))
            row[constant] = 0;
    }
}

// Per layer, the units that stay, in order.
typedef struct {
    dmnn_shape shape;
    uint32_t *unit[DMNN_MAX_LAYERS + 1];
} live_units;

static bool has_live_fan_out(const dmnn_net *net, const live_units *kept, uint32_t layer, uint32_t unit) {
    if (layer == net->shape.layers)
        return true;
    for (uint32_t i = 0; i < kept->shape.size[layer + 1]; i++)
        if (dmnn_net_get_neuron_weights(net, layer + 1, kept->unit[layer + 1][i])[unit] != 0)
            return true;
    return false;
}

// `scratch` is a zeroed array over units.
static live_units find_live_units(const dmnn_net *net, uint32_t *scratch) {
    live_units kept = {.shape = net->shape};
    for (uint32_t depth = 0; depth <= net->shape.layers; depth++) {
        const uint32_t layer = net->shape.layers - depth;
        uint32_t count = 0;
        kept.unit[layer] = scratch + dmnn_shape_get_unit_offset(&net->shape, layer);
        for (uint32_t unit = 0; unit < net->shape.size[layer]; unit++)
            if (has_live_fan_out(net, &kept, layer, unit))
                kept.unit[layer][count++] = unit;
        kept.shape.size[layer] = DMNN_MAX(count, 1);
    }
    return kept;
}

static bool copy_live_units(const dmnn_net *net, const live_units *kept, dmnn_net *compacted, dmnn_error *error) {
    for (uint32_t layer = 1; layer <= net->shape.layers; layer++)
        for (uint32_t i = 0; i < kept->shape.size[layer]; i++) {
            const uint32_t neuron = kept->unit[layer][i], source_count = kept->shape.size[layer - 1];
            const double *from = dmnn_net_get_neuron_weights(net, layer, neuron);
            double *to = dmnn_net_get_neuron_weights(compacted, layer, i);
            for (uint32_t column = 0; column < source_count; column++)
                to[column] = from[kept->unit[layer - 1][column]];
            to[source_count] = from[net->shape.size[layer - 1]];
            if (dmnn_net_is_implanted(net, layer, neuron) && !dmnn_net_mark_implanted(compacted, layer, i, error))
                return false;
        }
    return true;
}

static dmnn_net *create_compacted_network(const dmnn_net *net, const live_units *kept, dmnn_error *error) {
    const bool fewer_inputs = kept->shape.size[0] < net->shape.size[0];
    dmnn_net *narrow = fewer_inputs ? dmnn_net_with_inputs(net, kept->unit[0], kept->shape.size[0], error) : NULL;
    dmnn_net *compacted =
        narrow || !fewer_inputs ? dmnn_net_new_with_shape(narrow ? narrow : net, &kept->shape, error) : NULL;
    dmnn_net_free(narrow);
    if (compacted && copy_live_units(net, kept, compacted, error))
        return compacted;
    dmnn_net_free(compacted);
    return NULL;
}

dmnn_net *dmnn_remove_dead_units(const dmnn_net *net, dmnn_error *error) {
    dmnn_net *folded = dmnn_net_copy(net, error), *compacted = NULL;
    uint32_t *scratch =
        dmnn_calloc(dmnn_shape_get_unit_offset(&net->shape, net->shape.layers + 1), sizeof *scratch, error);
    if (folded && scratch) {
        for (uint32_t layer = 1; layer < net->shape.layers; layer++)
            for (uint32_t neuron = 0; neuron < net->shape.size[layer]; neuron++)
                if (is_constant(folded, layer, neuron))
                    fold_constant(folded, layer, neuron);
        const live_units kept = find_live_units(folded, scratch);
        compacted = create_compacted_network(folded, &kept, error);
    }
    dmnn_net_free(folded);
    free(scratch);
    return compacted;
}
