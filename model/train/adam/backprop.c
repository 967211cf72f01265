#include "model/train/adam/backprop.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"

// An `or` neuron has many small weights and a few large ones, so its steps grow with the weight; that does not train
// convolutions well. A `sum` layer's shift lets its weights fill their range, so one step serves all.
static const float OR_BASE_STEP = 6.0F; // divided by the fan-in
static const float OR_STEP_GROWTH = 2.0F, OR_PATCH_STEP = 2.0F, SUM_STEP = 0.3F;

// Allocates aligned vectors from `memory`. While that is NULL, only counts them.
static void *arena_alloc(const dmnn_backprop_state *backprop, size_t *used, size_t vector_count) {
    const size_t padding = -(uintptr_t)backprop->memory % sizeof(dmnn_f32x16), offset = *used * sizeof(dmnn_f32x16);
    *used += vector_count;
    return backprop->memory ? (char *)backprop->memory + padding + offset : NULL;
}

static size_t count_vectors(size_t float_count) {
    return (float_count + DMNN_F32_LANES - 1) / DMNN_F32_LANES;
}

static void describe_layer(dmnn_backprop_state *backprop, uint32_t index) {
    dmnn_backprop_layer *layer = &backprop->layer[index];
    const dmnn_layer descriptor = layer->descriptor = dmnn_shape_get_layer(&backprop->shape, index);
    const float fan_in = (float)(layer->fan_in = descriptor.fan_in);
    layer->neuron_count = descriptor.neuron_count;
    layer->block_count = (uint32_t)count_vectors(layer->neuron_count);
    backprop->unit_counts[index] = dmnn_map_get_size(descriptor.output_map);
    const uint32_t run_count = DMNN_MAX(descriptor.kernel, 1U);
    layer->run_length = descriptor.input_count / run_count;
    if (backprop->kernels == &dmnn_or_kernels) {
        layer->base_step = fminf(1, OR_BASE_STEP / fan_in);
        layer->step_growth = OR_STEP_GROWTH;
        layer->run_pitch = layer->row_pitch = (uint32_t)dmnn_backprop_get_row_offset(backprop, index - 1, 1);
        return;
    }
    layer->base_step =
        descriptor.neuron == DMNN_NEURON_SUM ? SUM_STEP : fminf(SUM_STEP, OR_PATCH_STEP * powf(fan_in, -0.75F));
    layer->run_pitch = (layer->run_length + 7) / 8 * 8;
    layer->row_pitch = run_count * layer->run_pitch + 8;
    const dmnn_map_shape map = descriptor.input_map;
    const dmnn_map_shape padded = {map.height + 2 * descriptor.padding, map.width + 2 * descriptor.padding,
                                   map.channels};
    layer->padded_size = (count_vectors(dmnn_map_get_size(padded)) + 1) * DMNN_F32_LANES;
}

static size_t allocate_arrays(dmnn_backprop_state *backprop) {
    size_t used = 0;
    for (uint32_t l = 0; l <= backprop->shape.layers; l++) {
        const size_t vector_count = dmnn_backprop_get_row_offset(backprop, l, backprop->capacity) / DMNN_F32_LANES;
        backprop->values[l] = arena_alloc(backprop, &used, vector_count);
        if (l == 0)
            continue;
        backprop->gradients[l] = arena_alloc(backprop, &used, vector_count);
        dmnn_backprop_layer *layer = &backprop->layer[l];
        dmnn_f32x16 **arrays[] = {&layer->weights, &layer->trainable, &layer->quantised, &layer->mean, &layer->square};
        for (size_t i = 0; i < DMNN_ARRAY_SIZE(arrays); i++)
            *arrays[i] = arena_alloc(backprop, &used, (size_t)layer->block_count * layer->fan_in);
        const size_t matrix_size = (size_t)layer->neuron_count * layer->row_pitch;
        const size_t row_count = backprop->capacity * dmnn_layer_get_position_count(&layer->descriptor);
        layer->scratch[0] = arena_alloc(backprop, &used, layer->block_count * row_count);
        layer->scratch[1] = arena_alloc(backprop, &used, layer->block_count * row_count);
        if (l > 1 || backprop->kernels == &dmnn_or_patch_kernels)
            layer->transposed = arena_alloc(backprop, &used, count_vectors(matrix_size));
        if (backprop->kernels != &dmnn_or_kernels) {
            const size_t chunk_count = (backprop->capacity + DMNN_CHUNK_SIZE - 1) / DMNN_CHUNK_SIZE;
            layer->padded_inputs = arena_alloc(backprop, &used, count_vectors(backprop->capacity * layer->padded_size));
            layer->padded_gradients = arena_alloc(backprop, &used, count_vectors(chunk_count * layer->padded_size));
            layer->weight_gradients = arena_alloc(backprop, &used, count_vectors(chunk_count * matrix_size));
        }
    }
    return used;
}

dmnn_backprop_state *dmnn_backprop_new(const dmnn_shape *shape, uint32_t capacity, dmnn_error *error) {
    dmnn_backprop_state *backprop = dmnn_calloc(1, sizeof *backprop, error);
    if (!backprop)
        return NULL;
    backprop->shape = *shape;
    backprop->kernels = shape->neuron == DMNN_NEURON_SUM ? &dmnn_sum_kernels
                        : dmnn_uses_patch_kernels(shape) ? &dmnn_or_patch_kernels
                                                         : &dmnn_or_kernels;
    backprop->unit_counts[0] = shape->size[0];
    for (uint32_t index = 1; index <= shape->layers; index++)
        describe_layer(backprop, index);
    backprop->capacity = capacity;
    backprop->memory = dmnn_calloc(allocate_arrays(backprop) + 1, sizeof(dmnn_f32x16), error);
    if (!backprop->memory) {
        free(backprop);
        return NULL;
    }
    allocate_arrays(backprop);
    return backprop;
}

void dmnn_backprop_free(dmnn_backprop_state *backprop) {
    if (backprop)
        free(backprop->memory);
    free(backprop);
}

bool dmnn_backprop_is_threaded(const dmnn_backprop_state *backprop) {
    return dmnn_shape_get_product_count(&backprop->shape) * backprop->capacity > 500000;
}

void dmnn_backprop_transpose_column(const dmnn_backprop_state *backprop, uint32_t layer_index, uint32_t column) {
    const dmnn_backprop_layer *layer = &backprop->layer[layer_index];
    if (!layer->transposed || column + 1 == layer->fan_in)
        return;
    float *elements = layer->transposed + dmnn_backprop_get_padded_column(layer, column);
    for (uint32_t neuron = 0; neuron < layer->neuron_count; neuron++)
        elements[(size_t)neuron * layer->row_pitch] =
            *dmnn_backprop_get_element(layer, layer->quantised, neuron, column);
}

void dmnn_backprop_load_weights(dmnn_backprop_state *backprop, const double *weights, const bool *mask) {
    backprop->step_count = 0;
    const float period = (float)dmnn_get_window_length(backprop->shape.bits);
    size_t s = 0;
    for (const dmnn_backprop_layer *layer = backprop->layer + 1; layer <= backprop->layer + backprop->shape.layers;
         layer++)
        for (uint32_t neuron = 0; neuron < layer->neuron_count; neuron++)
            for (uint32_t column = 0; column < layer->fan_in; column++, s++) {
                *dmnn_backprop_get_element(layer, layer->weights, neuron, column) = (float)weights[s];
                *dmnn_backprop_get_element(layer, layer->quantised, neuron, column) =
                    dmnn_quantise_weight((float)weights[s], period);
                *dmnn_backprop_get_element(layer, layer->trainable, neuron, column) = (float)(!mask || mask[s]);
                *dmnn_backprop_get_element(layer, layer->mean, neuron, column) =
                    *dmnn_backprop_get_element(layer, layer->square, neuron, column) = 0;
            }
    for (uint32_t l = 1; l <= backprop->shape.layers; l++)
        for (uint32_t column = 0; column < backprop->layer[l].fan_in; column++)
            dmnn_backprop_transpose_column(backprop, l, column);
}

void dmnn_backprop_store_weights(const dmnn_backprop_state *backprop, double *weights) {
    for (const dmnn_backprop_layer *layer = backprop->layer + 1; layer <= backprop->layer + backprop->shape.layers;
         layer++)
        for (uint32_t neuron = 0; neuron < layer->neuron_count; neuron++)
            for (uint32_t column = 0; column < layer->fan_in; column++, weights++)
                if (*dmnn_backprop_get_element(layer, layer->trainable, neuron, column) > 0)
                    *weights = rint(*dmnn_backprop_get_element(layer, layer->weights, neuron, column) * 1e6) / 1e6 +
                               0.0; // six decimals, never -0
}

void dmnn_backprop_forward(dmnn_backprop_state *backprop, uint32_t layer, uint32_t first, uint32_t count) {
    const bool flushed = dmnn_set_flush_to_zero(true);
    for (uint32_t pattern = first; pattern < first + count; pattern++) {
        float *inputs = backprop->values[layer - 1] + dmnn_backprop_get_row_offset(backprop, layer - 1, pattern);
        inputs[backprop->unit_counts[layer - 1]] = 1; // the bias
    }
    backprop->kernels->forward(backprop, layer, first, count);
    dmnn_set_flush_to_zero(flushed);
}

void dmnn_backprop_backward(dmnn_backprop_state *backprop, uint32_t first, uint32_t count) {
    const bool flushed = dmnn_set_flush_to_zero(true);
    for (uint32_t layer = backprop->shape.layers; layer >= 1; layer--)
        backprop->kernels->backward(backprop, layer, first, count);
    dmnn_set_flush_to_zero(flushed);
}
