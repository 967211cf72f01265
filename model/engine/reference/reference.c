#include "model/engine/reference/reference.h"

#include <stdlib.h>

#include "model/spec/neuron.h"
#include "model/util/alloc.h"

static inline bool update_generator(dmnn_generator *generator, uint32_t window_clock) {
    generator->state = generator->numbers[window_clock];
    return generator->pulse = generator->value >= generator->state;
}

static void settle_layer(dmnn_reference *network, const dmnn_layer *layer) {
    const dmnn_neuron_model *model = dmnn_get_neuron_model(layer);
    const uint32_t bias = layer->input_count, window_clock = network->window_clock;
    dmnn_synapse *synapse = network->synapses + layer->synapse_offset;
    dmnn_body *inputs = network->units + layer->input_offset, *neurons = inputs + bias;
    for (uint32_t column = 0; column < bias; column++)
        update_generator(&inputs[column].buffer, window_clock);
    for (dmnn_body *neuron = neurons; neuron < neurons + layer->neuron_count; neuron++) {
        uint32_t products = 0, inhibitory = 0;
        for (uint32_t column = 0; column <= bias; column++, synapse++) {
            const bool input = column == bias || inputs[column].buffer.pulse;
            const bool product = synapse->product = update_generator(&synapse->weight, window_clock) & input;
            products += product;
            inhibitory += product & synapse->negative;
        }
        neuron->excitatory = products - inhibitory;
        neuron->inhibitory = inhibitory;
        neuron->fire = model->get_increment(neuron->excitatory, inhibitory) != 0;
        neuron->count = model->get_count(layer, neuron->accumulator);
    }
}

// Makes every wire agree with the registers.
static void settle_network(dmnn_reference *network) {
    for (uint32_t i = 0; i < network->shape.layers; i++)
        settle_layer(network, &network->layers[i]);
}

void dmnn_reference_step(dmnn_reference *network) {
    const dmnn_neuron_model *model = dmnn_get_neuron_model(network->layers);
    const dmnn_body *end = network->units + network->unit_count;
    for (dmnn_body *neuron = network->units + network->shape.size[0]; neuron < end; neuron++)
        neuron->accumulator += model->get_increment(neuron->excitatory, neuron->inhibitory);
    network->window_clock = (network->window_clock + 1) % network->layers->window_length;
    settle_network(network);
}

void dmnn_reference_new_iter(dmnn_reference *network, const uint16_t *pattern) {
    for (size_t i = 0; i < network->unit_count; i++) {
        dmnn_body *unit = &network->units[i];
        unit->buffer.value = i < network->shape.size[0] ? pattern[i] : unit->count;
        unit->accumulator = 0;
    }
    settle_network(network);
}

static dmnn_generator seed_generator(const dmnn_reference *network, uint32_t slot, uint16_t seed, int value) {
    const dmnn_source_cycle *cycle = &network->sources->slots[slot];
    return (dmnn_generator){.numbers = cycle->numbers + cycle->seed_phases[seed], .value = (uint16_t)value};
}

static void load_layer(dmnn_reference *network, const dmnn_image *image, const dmnn_layer *layer) {
    for (uint32_t unit = 0; unit < layer->input_count; unit++)
        network->units[layer->input_offset + unit].buffer =
            seed_generator(network, dmnn_get_body_slot(layer->network_index - 1, unit),
                           image->seeds[layer->input_seed_offset + unit], 0);
    size_t index = layer->synapse_offset;
    for (uint32_t neuron = 0; neuron < layer->neuron_count; neuron++)
        for (uint32_t column = 0; column < layer->fan_in; column++, index++)
            network->synapses[index] =
                (dmnn_synapse){.negative = image->codes[index] < 0,
                               .weight = seed_generator(network, dmnn_get_synapse_slot(layer->network_index, column),
                                                        image->seeds[index], abs(image->codes[index]))};
}

dmnn_reference *dmnn_reference_new(const dmnn_image *image, dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    dmnn_reference *network = dmnn_shape_require_dense(shape, "the parallel core's reference", NULL, error)
                                  ? dmnn_calloc(1, sizeof *network, error)
                                  : NULL;
    if (!network)
        return NULL;
    network->shape = *shape;
    network->synapses = dmnn_calloc(dmnn_shape_get_synapse_count(shape), sizeof *network->synapses, error);
    network->unit_count = dmnn_shape_get_unit_offset(shape, shape->layers + 1);
    network->units = dmnn_calloc(network->unit_count, sizeof *network->units, error);
    network->sources = dmnn_source_table_new(shape, error);
    if (!network->synapses || !network->units || !network->sources) {
        dmnn_reference_free(network);
        return NULL;
    }
    for (uint32_t i = 0; i < shape->layers; i++) {
        network->layers[i] = dmnn_shape_get_layer(shape, i + 1);
        load_layer(network, image, &network->layers[i]);
    }
    settle_network(network);
    return network;
}

void dmnn_reference_free(dmnn_reference *network) {
    if (!network)
        return;
    free(network->synapses);
    free(network->units);
    free(network->sources);
    free(network);
}
