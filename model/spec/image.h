// What a bit-true engine is given: an image of the network, and batches of patterns.
#ifndef DMNN_SPEC_IMAGE_H
#define DMNN_SPEC_IMAGE_H

#include "model/spec/shape.h"

// Everything that is downloaded to the coprocessor.
typedef struct {
    dmnn_shape shape;
    int16_t *codes;  // one per synapse, -P .. P
    uint16_t *seeds; // see dmnn_shape_get_seed_count
} dmnn_image;

// With zeroed codes and seeds.
dmnn_image *dmnn_image_new(const dmnn_shape *shape, dmnn_error *error);
// One layer as a dense network of its own, whose inputs are a patch. On `fast` and the reference it gives the counts
// that the layer gives in its network.
dmnn_image *dmnn_image_extract_layer(const dmnn_image *image, uint32_t index, dmnn_error *error);
void dmnn_image_free(dmnn_image *image);

typedef struct {
    size_t patterns;
    const uint16_t *inputs; // patterns x size[0], each 0 .. P
    uint16_t *counts;       // patterns x outputs
    uint16_t *hidden;       // patterns x dmnn_shape_get_hidden_count(), or NULL if not requested; maps before pooling
} dmnn_batch;

// Where a layer's counts for a pattern go; NULL if the batch has no such pattern or does not request them.
static inline uint16_t *dmnn_batch_get_counts(const dmnn_batch *batch, const dmnn_shape *shape, size_t pattern,
                                              uint32_t layer) {
    if (pattern >= batch->patterns)
        return NULL;
    if (layer == shape->layers)
        return batch->counts + pattern * dmnn_outputs(shape);
    if (!batch->hidden)
        return NULL;
    return batch->hidden + pattern * dmnn_shape_get_hidden_count(shape) + dmnn_shape_get_unit_offset(shape, layer) -
           shape->size[0];
}

// At most `max_count` of the patterns, from `first`.
dmnn_batch dmnn_batch_slice(const dmnn_batch *batch, const dmnn_shape *shape, size_t first, size_t max_count);
// Copies a hidden layer's counts, patterns x units, to batch->hidden, unless that is NULL.
void dmnn_batch_store_hidden(const dmnn_batch *batch, const dmnn_shape *shape, uint32_t layer, const uint16_t *counts);

#endif
