#include "model/spec/feature_map.h"

#include <string.h>

#include "model/util/macros.h"

// Of the larger of two independent normal counts (Clark, 1961), within what a count of 0 .. P can have.
static dmnn_moments get_maximum_moments(dmnn_moments a, dmnn_moments b, const dmnn_layer *layer) {
    const double period = layer->window_length, deviation = sqrt(a.variance + b.variance), gap = a.mean - b.mean;
    if (fabs(gap) >= 8 * deviation)
        return gap > 0 ? a : b;
    const double z = gap / deviation, a_probability = erfc(-z / M_SQRT2) / 2,
                 scaled_density = deviation * exp(-z * z / 2) / sqrt(2 * M_PI);
    // Both relative to b.mean.
    const double excess = gap * a_probability + scaled_density,
                 square =
                     (gap * gap + a.variance) * a_probability + b.variance * (1 - a_probability) + gap * scaled_density;
    const double mean = fmin(b.mean + excess, period);
    return (dmnn_moments){mean, fmin(fmax(square - excess * excess, 0), mean * (period - mean))};
}

// NOLINTBEGIN(bugprone-macro-parentheses): `type` cannot be parenthesised.
#define DEFINE_POOLING(name, type, maximum) \
    void name(const dmnn_layer *layer, const type *unpooled, type *pooled) { \
        const size_t channels = layer->input_map.channels, pool = layer->pool; \
        const size_t row_size = layer->unpooled_map.width * channels; \
        for (size_t row = 0; row < layer->input_map.height; row++) \
            for (size_t column = 0; column < layer->input_map.width; column++, pooled += channels) { \
                const type *window = unpooled + pool * (row * row_size + column * channels); \
                memcpy(pooled, window, channels * sizeof *pooled); \
                for (size_t y = 0; y < pool; y++) \
                    for (size_t x = y == 0; x < pool; x++) { \
                        const type *values = window + y * row_size + x * channels; \
                        _Pragma("omp simd") for (size_t c = 0; c < channels; c++) pooled[c] = \
                            maximum(pooled[c], values[c]); \
                    } \
            } \
    }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_POOLING(dmnn_pool_counts, uint16_t, DMNN_MAX)
DEFINE_POOLING(dmnn_pool_values, double, DMNN_MAX)
#define MAXIMUM_MOMENTS(a, b) get_maximum_moments(a, b, layer)
DEFINE_POOLING(dmnn_pool_moments, dmnn_moments, MAXIMUM_MOMENTS)

// `top` and `left` locate the patch in the map, and are negative in the padding.
static void gather_patch(const dmnn_layer *layer, const char *map, ptrdiff_t pixel_size, ptrdiff_t top, ptrdiff_t left,
                         char *patch) {
    const ptrdiff_t kernel = layer->kernel, height = layer->input_map.height, width = layer->input_map.width;
    const ptrdiff_t first_row = DMNN_MAX(top, 0), end_row = DMNN_MIN(top + kernel, height),
                    first_column = DMNN_MAX(left, 0), column_count = DMNN_MIN(left + kernel, width) - first_column;
    if (end_row - first_row < kernel || column_count < kernel)
        memset(patch, 0, (size_t)(kernel * kernel * pixel_size));
    for (ptrdiff_t row = first_row; row < end_row; row++)
        memcpy(patch + ((row - top) * kernel + first_column - left) * pixel_size,
               map + (row * width + first_column) * pixel_size, (size_t)(column_count * pixel_size));
}

void dmnn_gather_patches(const dmnn_layer *layer, const void *input_map, size_t element_size, size_t first_position,
                         size_t position_count, void *patches) {
    const size_t patch_size = layer->input_count * element_size;
    if (!layer->kernel) {
        memcpy(patches, input_map, position_count * patch_size);
        return;
    }
    const ptrdiff_t width = layer->output_map.width, stride = layer->stride, padding = layer->padding;
    ptrdiff_t row = (ptrdiff_t)first_position / width, column = (ptrdiff_t)first_position % width;
    for (size_t i = 0; i < position_count; i++) {
        gather_patch(layer, input_map, (ptrdiff_t)(layer->input_map.channels * element_size), row * stride - padding,
                     column * stride - padding, (char *)patches + i * patch_size);
        if (++column == width) {
            column = 0;
            row++;
        }
    }
}

size_t dmnn_shape_get_patch_scratch_size(const dmnn_shape *shape) {
    size_t size = 0;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        size = DMNN_MAX(size, dmnn_map_get_size(layer.input_map) + layer.input_count);
    }
    return size;
}
