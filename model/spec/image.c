#include "model/spec/image.h"

#include <stdlib.h>
#include <string.h>

#include "model/spec/hardware_options.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

dmnn_image *dmnn_image_new(const dmnn_shape *shape, dmnn_error *error) {
    dmnn_image *image = dmnn_shape_check(shape, error) ? dmnn_calloc(1, sizeof *image, error) : NULL;
    if (!image)
        return NULL;
    image->shape = *shape;
    image->codes = dmnn_calloc(dmnn_shape_get_synapse_count(shape), sizeof *image->codes, error);
    image->seeds = dmnn_calloc(dmnn_shape_get_seed_count(shape), sizeof *image->seeds, error);
    if (image->codes && image->seeds)
        return image;
    dmnn_image_free(image);
    return NULL;
}

dmnn_image *dmnn_image_extract_layer(const dmnn_image *image, uint32_t index, dmnn_error *error) {
    const dmnn_layer layer = dmnn_shape_get_layer(&image->shape, index);
    dmnn_shape shape = {.layers = 1,
                        .size = {layer.input_count, layer.neuron_count},
                        .scale[1] = layer.scale,
                        .preceding_layers = layer.network_index - 1};
    dmnn_copy_hardware_options(&shape, &image->shape);
    dmnn_image *result = dmnn_image_new(&shape, error);
    if (!result)
        return NULL;
    const size_t synapse_count = dmnn_shape_get_synapse_count(&shape);
    memcpy(result->codes, image->codes + layer.synapse_offset, synapse_count * sizeof *image->codes);
    memcpy(result->seeds, image->seeds + layer.synapse_offset, synapse_count * sizeof *image->seeds);
    memcpy(result->seeds + synapse_count, image->seeds + layer.input_seed_offset,
           layer.input_count * sizeof *image->seeds);
    return result;
}

void dmnn_image_free(dmnn_image *image) {
    if (!image)
        return;
    free(image->codes);
    free(image->seeds);
    free(image);
}

dmnn_batch dmnn_batch_slice(const dmnn_batch *batch, const dmnn_shape *shape, size_t first, size_t max_count) {
    return (dmnn_batch){DMNN_MIN(max_count, batch->patterns - first), batch->inputs + first * shape->size[0],
                        batch->counts + first * dmnn_outputs(shape),
                        batch->hidden ? batch->hidden + first * dmnn_shape_get_hidden_count(shape) : NULL};
}

void dmnn_batch_store_hidden(const dmnn_batch *batch, const dmnn_shape *shape, uint32_t layer, const uint16_t *counts) {
    if (!batch->hidden)
        return;
    uint16_t *rows = dmnn_batch_get_counts(batch, shape, 0, layer);
    const size_t stride = dmnn_shape_get_hidden_count(shape), unit_count = dmnn_shape_get_unit_count(shape, layer);
    for (size_t pattern = 0; pattern < batch->patterns; pattern++)
        memcpy(rows + pattern * stride, counts + pattern * unit_count, unit_count * sizeof *counts);
}
