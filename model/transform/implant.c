// Inserts implants into their host network.
#include "model/transform/implant.h"

#include <stdlib.h>

#include "model/dataset/encode.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/random.h"

enum { PROBE_ROW_COUNT = 256 };

static const dmnn_implant *get_end(const dmnn_implants *implants) {
    return implants->count ? implants->implant + implants->count : implants->implant;
}

static uint32_t count_implant_neurons(const dmnn_implants *implants, uint32_t layer) {
    uint32_t neurons = 0;
    for (const dmnn_implant *implant = implants->implant; implant != get_end(implants); implant++)
        neurons += layer <= implant->net->shape.layers ? implant->net->shape.size[layer] : 0;
    return neurons;
}

void dmnn_implants_grow_shape(const dmnn_implants *implants, uint32_t free_neuron_count, dmnn_shape *shape) {
    const uint32_t outputs = dmnn_outputs(shape);
    for (uint32_t layer = 1; layer < DMNN_MAX_LAYERS && count_implant_neurons(implants, layer); layer++) {
        shape->size[layer] = count_implant_neurons(implants, layer) + free_neuron_count;
        shape->layers = DMNN_MAX(shape->layers, layer + 1);
    }
    shape->size[shape->layers] = outputs;
}

void dmnn_implants_set_ranges(const dmnn_implants *implants, dmnn_net *host) {
    if (!dmnn_net_has_scale_stage(host))
        return;
    for (const dmnn_implant *implant = implants->implant; implant != get_end(implants); implant++)
        for (uint32_t i = 0; i < dmnn_net_get_raw_input_count(implant->net); i++)
            dmnn_net_set_input_range(host, implant->inputs[i], dmnn_net_get_input_range(implant->net, i));
}

// The outputs of a network's stages for random rows of the host's data, of which it takes `inputs` (NULL: all).
static dmnn_data *run_probe_rows(const dmnn_net *net, const uint32_t *inputs, const dmnn_net *host, dmnn_error *error) {
    dmnn_data *rows = dmnn_data_new(PROBE_ROW_COUNT, dmnn_net_get_raw_input_count(net), 1, false, error);
    for (uint32_t i = 0; rows && i < rows->inputs; i++) {
        const uint32_t input = inputs ? inputs[i] : i;
        const dmnn_range range = dmnn_net_get_input_range(host, input);
        dmnn_random random = dmnn_random_stream(0, input);
        for (size_t row = 0; row < PROBE_ROW_COUNT; row++)
            rows->values[row * rows->inputs + i] = range.low + (range.high - range.low) * dmnn_random_unit(&random);
    }
    dmnn_data *staged = rows ? dmnn_data_staged(net, rows, error) : NULL;
    dmnn_data_free(rows);
    return staged;
}

// The first of the host's inputs that always equals the implant's input `i`, or host_values->inputs.
static uint32_t find_input(const dmnn_data *implant_values, uint32_t i, const dmnn_data *host_values) {
    uint32_t input = 0;
    for (; input < host_values->inputs; input++) {
        size_t row = 0;
        while (row < PROBE_ROW_COUNT &&
               dmnn_data_input(implant_values, row, i) == dmnn_data_input(host_values, row, input))
            row++;
        if (row == PROBE_ROW_COUNT)
            break;
    }
    return input;
}

// Stages can be chained in many ways, so inputs are matched by what they compute.
static bool find_inputs(const dmnn_implant *implant, const dmnn_net *host, uint32_t *sources, dmnn_error *error) {
    dmnn_data *host_values = run_probe_rows(host, NULL, host, error),
              *implant_values = run_probe_rows(implant->net, implant->inputs, host, error);
    bool ok = host_values && implant_values;
    for (uint32_t i = 0; ok && i < implant_values->inputs; i++)
        if ((sources[i] = find_input(implant_values, i, host_values)) == host_values->inputs)
            ok = DMNN_FAIL(error,
                           "the host's stages do not give its input %u; use the encoding that it was trained with, and "
                           "implants that scale a shared column alike",
                           i);
    dmnn_data_free(host_values);
    dmnn_data_free(implant_values);
    return ok;
}

// `used_counts` counts the implanted neurons of each of the host's layers.
static bool copy_layers(const dmnn_net *net, const uint32_t *sources, uint32_t *used_counts, dmnn_net *host,
                        dmnn_error *error) {
    for (uint32_t layer = 1; layer <= net->shape.layers; layer++) {
        const uint32_t source_count = net->shape.size[layer - 1];
        for (uint32_t neuron = 0; neuron < net->shape.size[layer]; neuron++) {
            const double *from = dmnn_net_get_neuron_weights(net, layer, neuron);
            double *to = dmnn_net_get_neuron_weights(host, layer, used_counts[layer]);
            for (uint32_t column = 0; column < source_count; column++) {
                double *weight = &to[layer == 1 ? sources[column] : used_counts[layer - 1] - source_count + column];
                if (*weight != 0 && from[column] != 0)
                    return DMNN_FAIL(error, "two of its inputs are the same; a neuron has one synapse for each");
                *weight += from[column];
            }
            to[host->shape.size[layer - 1]] = from[source_count];
            if (!dmnn_net_mark_implanted(host, layer, used_counts[layer]++, error))
                return false;
        }
    }
    return true;
}

static bool check_compatibility(const dmnn_implants *implants, const dmnn_net *net, const dmnn_net *host,
                                dmnn_error *error) {
    if (net->exact)
        return DMNN_FAIL(error, "an exact network depends on its own seeds and taps, so it cannot be moved");
    if (!dmnn_shape_require_dense(&net->shape, "implanting", NULL, error) ||
        !dmnn_shape_require_dense(&host->shape, "implanting", NULL, error))
        return false;
    if (net->shape.neuron == DMNN_NEURON_SUM || host->shape.neuron == DMNN_NEURON_SUM)
        return DMNN_FAIL(error,
                         "implanting does not support sum neurons, whose shift and offset belong to the entire layer");
    if (net->sigmoid != host->sigmoid)
        return DMNN_FAIL(error, "its neurons are %s, but the host's are not", net->sigmoid ? "sigmoid" : "pulse-mode");
    if (net->shape.layers >= host->shape.layers)
        return DMNN_FAIL(error, "as %s it fills %u hidden layer%s, but the host has %u",
                         dmnn_shape_to_string(&net->shape).text, net->shape.layers, net->shape.layers == 1 ? "" : "s",
                         host->shape.layers - 1);
    for (uint32_t layer = 1; layer <= net->shape.layers; layer++)
        if (count_implant_neurons(implants, layer) > host->shape.size[layer])
            return DMNN_FAIL(error, "the implants need %u neurons in layer %u, but the host has %u",
                             count_implant_neurons(implants, layer), layer, host->shape.size[layer]);
    return true;
}

bool dmnn_implants_insert(const dmnn_implants *implants, dmnn_net *host, dmnn_error *error) {
    uint32_t used_counts[DMNN_MAX_LAYERS + 1] = {0};
    for (const dmnn_implant *implant = implants->implant; implant != get_end(implants); implant++) {
        uint32_t *sources = dmnn_calloc(implant->net->shape.size[0], sizeof *sources, error);
        const bool ok = sources && check_compatibility(implants, implant->net, host, error) &&
                        find_inputs(implant, host, sources, error) &&
                        copy_layers(implant->net, sources, used_counts, host, error);
        free(sources);
        if (!ok)
            return DMNN_FAIL_WITH_PREFIX(error, "implant %s", implant->name);
    }
    return true;
}
