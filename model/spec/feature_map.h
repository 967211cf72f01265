// Pooling and patch extraction: how a layer reads the map before it (see dmnn_layer).
#ifndef DMNN_SPEC_FEATURE_MAP_H
#define DMNN_SPEC_FEATURE_MAP_H

#include "model/spec/neuron.h"

// Max pooling, from the layer's unpooled_map to its input_map. With a pool of 1 it copies.
void dmnn_pool_counts(const dmnn_layer *layer, const uint16_t *unpooled, uint16_t *pooled);
void dmnn_pool_values(const dmnn_layer *layer, const double *unpooled, double *pooled);
// An estimate, which takes the counts as independent and normal.
void dmnn_pool_moments(const dmnn_layer *layer, const dmnn_moments *unpooled, dmnn_moments *pooled);

// Copies the patches of `position_count` output positions, from `first_position`, out of the layer's input_map. Each is
// input_count elements of `element_size` bytes, by kernel row, kernel column and channel. Padding is zero bytes. A
// dense layer has one position, whose patch is the whole map.
void dmnn_gather_patches(const dmnn_layer *layer, const void *input_map, size_t element_size, size_t first_position,
                         size_t position_count, void *patches);

// The elements of scratch memory that a layer needs for its input_map followed by one patch, at most over the layers.
size_t dmnn_shape_get_patch_scratch_size(const dmnn_shape *shape);

#endif
