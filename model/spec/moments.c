#include "model/spec/moments.h"

#include <stdlib.h>
#include <string.h>

#include "model/spec/feature_map.h"
#include "model/util/alloc.h"

static double compute_log_binomial(uint32_t n, uint32_t k) {
    int sign; // lgamma() would write it to a global
    return lgamma_r(n + 1, &sign) - lgamma_r(k + 1, &sign) - lgamma_r(n - k + 1, &sign);
}

double dmnn_compute_hypergeometric_pmf(uint32_t slots, uint32_t a, uint32_t b, uint32_t overlap) {
    if (overlap > a || overlap > b || a + b - overlap > slots)
        return 0;
    return exp(compute_log_binomial(a, overlap) + compute_log_binomial(slots - a, b - overlap) -
               compute_log_binomial(slots, b));
}

dmnn_moments dmnn_predict_count(const dmnn_layer *layer, const int16_t *codes, const dmnn_moments *inputs) {
    const dmnn_neuron_model *model = dmnn_get_neuron_model(layer);
    const dmnn_moments unclamped = model->predict_unclamped(layer, codes, inputs).moments;
    return model->clamp_moments ? model->clamp_moments(layer, unclamped) : unclamped;
}

// `scratch` holds dmnn_shape_get_patch_scratch_size() moments.
static void predict_layer(const dmnn_image *image, uint32_t index, dmnn_moments *units, dmnn_moments *scratch) {
    const dmnn_layer layer = dmnn_shape_get_layer(&image->shape, index);
    dmnn_moments *unpooled = units + layer.input_offset, *outputs = unpooled + dmnn_map_get_size(layer.unpooled_map),
                 *patch = scratch + dmnn_map_get_size(layer.input_map);
    dmnn_pool_moments(&layer, unpooled, scratch);
    for (size_t position = 0; position < dmnn_layer_get_position_count(&layer); position++) {
        dmnn_gather_patches(&layer, scratch, sizeof *scratch, position, 1, patch);
        for (size_t neuron = 0; neuron < layer.neuron_count; neuron++)
            *outputs++ = dmnn_predict_count(&layer, image->codes + layer.synapse_offset + neuron * layer.fan_in, patch);
    }
}

bool dmnn_output_moments(const dmnn_image *image, const uint16_t *inputs, dmnn_moments *outputs, dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    const size_t unit_count = dmnn_shape_get_unit_offset(shape, shape->layers + 1);
    dmnn_moments *units = dmnn_calloc(unit_count + dmnn_shape_get_patch_scratch_size(shape), sizeof *units, error);
    if (!units)
        return false;
    for (uint32_t i = 0; i < shape->size[0]; i++)
        units[i].mean = inputs[i];
    for (uint32_t index = 1; index <= shape->layers; index++)
        predict_layer(image, index, units, units + unit_count);
    memcpy(outputs, units + unit_count - dmnn_outputs(shape), dmnn_outputs(shape) * sizeof *outputs);
    free(units);
    return true;
}
