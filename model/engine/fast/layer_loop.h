// The loop over layers of the methods that keep counts as numbers.
#ifndef DMNN_ENGINE_FAST_LAYER_LOOP_H
#define DMNN_ENGINE_FAST_LAYER_LOOP_H

#include <string.h>

#include "model/engine/fast/vector.h"

// `block` has the layer's own inputs and counts.
typedef void fast_layer_kernel(const fast_plan *plan, const fast_layer *layer, const dmnn_batch *block, void *scratch);

// The hidden layers' counts alternate between two buffers at the start of `scratch`; `kernel` gets the rest.
static inline void run_layers(const fast_plan *plan, const dmnn_batch *block, fast_layer_kernel *kernel,
                              void *scratch) {
    const dmnn_shape *shape = &plan->shape;
    const size_t buffer_size = (block->patterns * plan->widest + 31) / 32 * 32; // keeps the rest aligned
    uint16_t *buffers = scratch;
    dmnn_batch layer = {.patterns = block->patterns, .inputs = block->inputs};
    for (uint32_t l = 1; l <= shape->layers; l++, layer.inputs = layer.counts) {
        const bool hidden = l < shape->layers;
        layer.counts = hidden ? buffers + l % 2 * buffer_size : block->counts;
        kernel(plan, &plan->layers[l - 1], &layer, buffers + 2 * buffer_size);
        if (hidden)
            dmnn_batch_store_hidden(block, shape, l, layer.counts);
    }
}

#endif
