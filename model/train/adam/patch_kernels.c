// The parts of the patch kernels that no kind of neuron changes.
#include "model/train/adam/patch_kernels.h"

// Where the value at (y, x) of the pooled map starts in the padded one.
static inline size_t get_padded_offset(const dmnn_layer *layer, size_t y, size_t x) {
    return (y + layer->padding) * dmnn_get_run_stride(layer) + (x + layer->padding) * layer->input_map.channels;
}

// Where element (row, column) of the pooling window at (y, x) starts in the unpooled map.
static inline size_t get_window_offset(const dmnn_layer *layer, size_t y, size_t x, size_t row, size_t column) {
    return ((y * layer->pool + row) * layer->unpooled_map.width + x * layer->pool + column) * layer->input_map.channels;
}

DMNN_VECTORISED static void pool_and_pad(const dmnn_layer *layer, const float *restrict unpooled,
                                         float *restrict padded) {
    const size_t channels = layer->input_map.channels, row_length = layer->input_map.width * channels;
    for (size_t y = 0; y < layer->input_map.height; y++) {
        if (layer->pool == 1) {
            memcpy(padded + get_padded_offset(layer, y, 0), unpooled + y * row_length, row_length * sizeof *padded);
            continue;
        }
        memset(padded + get_padded_offset(layer, y, 0), 0, row_length * sizeof *padded);
        for (size_t row = 0; row < layer->pool; row++)
            for (size_t column = 0; column < layer->pool; column++)
                for (size_t x = 0; x < layer->input_map.width; x++) {
                    const float *values = unpooled + get_window_offset(layer, y, x, row, column);
                    float *maxima = padded + get_padded_offset(layer, y, x);
                    for (size_t channel = 0; channel < channels; channel++)
                        maxima[channel] = values[channel] > maxima[channel] ? values[channel] : maxima[channel];
                }
    }
}

void dmnn_prepare_patches(dmnn_backprop_state *backprop, uint32_t index, uint32_t pattern) {
    const dmnn_backprop_layer *layer = &backprop->layer[index];
    pool_and_pad(&layer->descriptor,
                 backprop->values[index - 1] + dmnn_backprop_get_row_offset(backprop, index - 1, pattern),
                 layer->padded_inputs + pattern * layer->padded_size);
}

// Takes each gradient out of `padded_gradients` as it places it, so that a later equal value gets none.
DMNN_VECTORISED static void route_gradients(const dmnn_layer *layer, const float *restrict unpooled,
                                            const float *restrict padded, float *restrict padded_gradients,
                                            float *restrict gradients) {
    for (size_t y = 0; y < layer->input_map.height; y++)
        for (size_t row = 0; row < layer->pool; row++)
            for (size_t column = 0; column < layer->pool; column++)
                for (size_t x = 0; x < layer->input_map.width; x++) {
                    const size_t to = get_window_offset(layer, y, x, row, column),
                                 from = get_padded_offset(layer, y, x);
                    for (size_t channel = 0; channel < layer->input_map.channels; channel++) {
                        const float gradient = padded_gradients[from + channel];
                        const float taken = unpooled[to + channel] == padded[from + channel] ? gradient : 0;
                        gradients[to + channel] = taken;
                        padded_gradients[from + channel] = gradient - taken;
                    }
                }
}

void dmnn_unpool_gradients(dmnn_backprop_state *backprop, uint32_t index, uint32_t pattern, float *padded_gradients) {
    const dmnn_backprop_layer *layer = &backprop->layer[index];
    const size_t row = dmnn_backprop_get_row_offset(backprop, index - 1, pattern);
    route_gradients(&layer->descriptor, backprop->values[index - 1] + row,
                    layer->padded_inputs + pattern * layer->padded_size, padded_gradients,
                    backprop->gradients[index - 1] + row);
}

DMNN_VECTORISED static void update_column(const dmnn_backprop_layer *layer, uint32_t column, float rate, float period) {
    const size_t row_pitch = layer->row_pitch;
    const float *gradients =
        layer->weight_gradients +
        (column + 1 < layer->fan_in ? dmnn_backprop_get_padded_column(layer, column) : row_pitch - 1);
    for (size_t block = 0; block < layer->block_count; block++) {
        const size_t lane_count = DMNN_MIN(layer->neuron_count - block * DMNN_F32_LANES, (size_t)DMNN_F32_LANES);
        dmnn_f32x16 gradient = {0};
        for (size_t lane = 0; lane < lane_count; lane++)
            gradient.lane[lane] = gradients[(block * DMNN_F32_LANES + lane) * row_pitch];
        dmnn_adam_step(layer, block * layer->fan_in + column, &gradient, rate, period);
    }
}

void dmnn_update_patch_column(dmnn_backprop_state *backprop, uint32_t layer, uint32_t column, uint32_t count,
                              float rate) {
    (void)count;
    update_column(&backprop->layer[layer], column, rate, (float)dmnn_get_window_length(backprop->shape.bits));
}

DMNN_VECTORISED static void add_row(float *restrict sums, const float *restrict addends, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += addends[i];
}

void dmnn_sum_chunk_gradients(dmnn_backprop_state *backprop, uint32_t count) {
    for (const dmnn_backprop_layer *layer = backprop->layer + 1; layer <= backprop->layer + backprop->shape.layers;
         layer++) {
        const size_t row_pitch = layer->row_pitch, matrix_size = layer->neuron_count * row_pitch;
#pragma omp for schedule(static)
        for (size_t row = 0; row < matrix_size; row += row_pitch)
            for (size_t chunk = 1; chunk * DMNN_CHUNK_SIZE < count; chunk++)
                add_row(layer->weight_gradients + row, layer->weight_gradients + chunk * matrix_size + row, row_pitch);
    }
}
