#include "model/spec/shape.h"

#include "model/util/macros.h"

static dmnn_map_shape get_input_map(const dmnn_shape *shape) {
    return shape->input_shape.channels ? shape->input_shape : (dmnn_map_shape){1, 1, shape->size[0]};
}

static dmnn_map_shape get_pooled_map(dmnn_map_shape map, uint32_t pool) {
    return pool > 1 ? (dmnn_map_shape){map.height / pool, map.width / pool, map.channels} : map;
}

// What one layer makes of the map before it.
typedef struct {
    size_t input_count;
    dmnn_map_shape output_map;
} layer_extent;

static inline layer_extent get_layer_extent(const dmnn_shape *shape, uint32_t index, dmnn_map_shape unpooled_map) {
    const dmnn_layer_geometry *geometry = &shape->geometry[index];
    const dmnn_map_shape map = get_pooled_map(unpooled_map, geometry->pool);
    if (!geometry->kernel)
        return (layer_extent){dmnn_map_get_size(map), {1, 1, shape->size[index]}};
    return (layer_extent){(size_t)geometry->kernel * geometry->kernel * map.channels,
                          {(map.height + 2 * geometry->padding - geometry->kernel) / geometry->stride + 1,
                           (map.width + 2 * geometry->padding - geometry->kernel) / geometry->stride + 1,
                           shape->size[index]}};
}

// Totals over the layers from 1 that precede some layer.
typedef struct {
    size_t synapse_count, input_count;
    size_t unit_count;  // of the maps that those layers read
    dmnn_map_shape map; // that the last of them outputs
} layer_totals;

static inline layer_totals sum_layers_before(const dmnn_shape *shape, uint32_t end) {
    layer_totals totals = {.map = get_input_map(shape)};
    for (uint32_t index = 1; index < end; index++) {
        const layer_extent extent = get_layer_extent(shape, index, totals.map);
        totals.synapse_count += (extent.input_count + 1) * shape->size[index];
        totals.input_count += extent.input_count;
        totals.unit_count += dmnn_map_get_size(totals.map);
        totals.map = extent.output_map;
    }
    return totals;
}

// 0 if there is none.
static uint32_t find_convolutional_layer(const dmnn_shape *shape) {
    for (uint32_t index = 1; index <= shape->layers; index++)
        if (shape->geometry[index].kernel || shape->geometry[index].pool > 1)
            return index;
    return 0;
}

bool dmnn_shape_is_convolutional(const dmnn_shape *shape) {
    return find_convolutional_layer(shape) != 0;
}

bool dmnn_shape_require_dense(const dmnn_shape *shape, const char *consumer, const char *remedy, dmnn_error *error) {
    const uint32_t index = find_convolutional_layer(shape);
    return !index || DMNN_FAIL(error, "%s does not support convolution or pooling (layer %u %s)%s%s", consumer, index,
                               shape->geometry[index].kernel ? "is a convolution" : "pools its input",
                               remedy ? "; " : "", remedy ? remedy : "");
}

static bool check_map_size(dmnn_map_shape map, const char *name, dmnn_error *error) {
    const double size = (double)map.height * map.width * map.channels; // may exceed 64 bits
    return (size >= 1 && size <= DMNN_MAX_MAP_SIZE) ||
           DMNN_FAIL(error, "%s %ux%ux%u has %.0f values; a map has 1 to %d", name, map.height, map.width, map.channels,
                     size, DMNN_MAX_MAP_SIZE);
}

static bool check_input_shape(const dmnn_shape *shape, dmnn_error *error) {
    const dmnn_map_shape map = shape->input_shape;
    if (!map.height && !map.width && !map.channels)
        return !dmnn_shape_is_convolutional(shape) ||
               DMNN_FAIL(error, "layer %u: convolution and pooling need an input shape (height, width and channels)",
                         find_convolutional_layer(shape));
    return check_map_size(map, "the input shape", error) &&
           (dmnn_map_get_size(map) == shape->size[0] ||
            DMNN_FAIL(error, "the input shape %ux%ux%u has %zu values, but the network has %u inputs", map.height,
                      map.width, map.channels, dmnn_map_get_size(map), shape->size[0]));
}

static bool check_geometry(const dmnn_layer_geometry *geometry, dmnn_map_shape unpooled_map, dmnn_error *error) {
    if (geometry->pool > DMNN_MAX_KERNEL)
        return DMNN_FAIL(error, "pool %u is outside 1 to %d", geometry->pool, DMNN_MAX_KERNEL);
    const dmnn_map_shape map = get_pooled_map(unpooled_map, geometry->pool);
    if (!map.height || !map.width)
        return DMNN_FAIL(error, "pool %u is larger than its %ux%u input map", geometry->pool, unpooled_map.height,
                         unpooled_map.width);
    if (!geometry->kernel)
        return !(geometry->stride || geometry->padding) ||
               DMNN_FAIL(error, "only a convolution has a stride and padding");
    if (geometry->kernel > DMNN_MAX_KERNEL)
        return DMNN_FAIL(error, "kernel %u is outside 1 to %d", geometry->kernel, DMNN_MAX_KERNEL);
    if (geometry->stride < 1 || geometry->stride > DMNN_MAX_KERNEL)
        return DMNN_FAIL(error, "stride %u is outside 1 to %d", geometry->stride, DMNN_MAX_KERNEL);
    if (geometry->padding >= geometry->kernel)
        return DMNN_FAIL(error, "padding %u must be less than the kernel, %u", geometry->padding, geometry->kernel);
    if (geometry->kernel > DMNN_MIN(map.height, map.width) + 2 * geometry->padding)
        return DMNN_FAIL(error, "kernel %u is larger than its %ux%u input map with padding %u", geometry->kernel,
                         map.height, map.width, geometry->padding);
    return true;
}

// `map` is the layer's input before pooling, and becomes its output.
static bool check_layer_maps(const dmnn_shape *shape, uint32_t index, dmnn_map_shape *map, dmnn_error *error) {
    const dmnn_layer_geometry *geometry = &shape->geometry[index];
    if (index > 1 && !shape->geometry[index - 1].kernel && (geometry->kernel || geometry->pool > 1))
        return DMNN_FAIL(error, "a %s cannot follow a dense layer", geometry->pool > 1 ? "pool" : "convolution");
    if (!check_geometry(geometry, *map, error))
        return false;
    if (index == shape->layers && geometry->kernel)
        return DMNN_FAIL(error, "the last layer must be dense, not a convolution");
    const layer_extent extent = get_layer_extent(shape, index, *map);
    if (extent.input_count > DMNN_MAX_LAYER_WIDTH)
        return DMNN_FAIL(error, "each neuron has %zu inputs; the limit is %d", extent.input_count,
                         DMNN_MAX_LAYER_WIDTH);
    *map = extent.output_map;
    return check_map_size(*map, "the output map", error);
}

static bool check_maps(const dmnn_shape *shape, dmnn_error *error) {
    if (!check_input_shape(shape, error))
        return false;
    dmnn_map_shape map = get_input_map(shape);
    for (uint32_t index = 1; index <= shape->layers; index++)
        if (!check_layer_maps(shape, index, &map, error))
            return DMNN_FAIL_WITH_PREFIX(error, "layer %u", index);
    return true;
}

static bool check_scale(const dmnn_shape *shape, uint32_t layer, dmnn_error *error) {
    const dmnn_layer_scale scale = shape->scale[layer];
    if (shape->neuron != DMNN_NEURON_SUM && (scale.shift || scale.offset))
        return DMNN_FAIL(error, "layer %u: only sum neurons have a shift and an offset", layer);
    if (scale.shift > DMNN_MAX_SHIFT)
        return DMNN_FAIL(error, "layer %u: shift %u is outside 0 to %d", layer, scale.shift, DMNN_MAX_SHIFT);
    if (scale.offset > dmnn_get_window_length(shape->bits))
        return DMNN_FAIL(error, "layer %u: offset %u is outside 0 to %u, the window length", layer, scale.offset,
                         dmnn_get_window_length(shape->bits));
    return true;
}

bool dmnn_shape_check(const dmnn_shape *shape, dmnn_error *error) {
    if (shape->bits < DMNN_MIN_BITS || shape->bits > DMNN_MAX_BITS)
        return DMNN_FAIL(error, "%u bits; the register length is %d to %d", shape->bits, DMNN_MIN_BITS, DMNN_MAX_BITS);
    if (shape->layers < 1 || shape->layers > DMNN_MAX_LAYERS)
        return DMNN_FAIL(error, "%u layers; a network has 1 to %d", shape->layers, DMNN_MAX_LAYERS);
    for (uint32_t layer = shape->input_shape.channels ? 1 : 0; layer <= shape->layers; layer++)
        if (shape->size[layer] < 1 || shape->size[layer] > DMNN_MAX_LAYER_WIDTH)
            return DMNN_FAIL(error, "layer %u has %u %s; a layer has 1 to %d", layer, shape->size[layer],
                             layer ? "neurons" : "inputs", DMNN_MAX_LAYER_WIDTH);
    if (!check_maps(shape, error))
        return false;
    if (dmnn_shape_get_synapse_count(shape) > DMNN_MAX_SYNAPSES)
        return DMNN_FAIL(error, "%s has %zu synapses; the limit is %d", dmnn_shape_to_string(shape).text,
                         dmnn_shape_get_synapse_count(shape), DMNN_MAX_SYNAPSES);
    if (shape->shared > 1 || shape->source >= DMNN_SOURCE_COUNT || shape->neuron >= DMNN_NEURON_COUNT)
        return DMNN_FAIL(error, "invalid hardware options: shared %u, source %u, neuron %u", shape->shared,
                         shape->source, shape->neuron);
    for (uint32_t layer = 1; layer <= shape->layers; layer++)
        if (!check_scale(shape, layer, error))
            return false;
    return true;
}

dmnn_layer dmnn_shape_get_layer(const dmnn_shape *shape, uint32_t index) {
    const layer_totals before = sum_layers_before(shape, index);
    const layer_extent extent = get_layer_extent(shape, index, before.map);
    const dmnn_layer_geometry *geometry = &shape->geometry[index];
    return (dmnn_layer){.index = index,
                        .network_index = index + shape->preceding_layers,
                        .input_count = (uint32_t)extent.input_count,
                        .neuron_count = shape->size[index],
                        .fan_in = (uint32_t)extent.input_count + 1,
                        .window_length = dmnn_get_window_length(shape->bits),
                        .neuron = (dmnn_neuron_kind)shape->neuron,
                        .scale = shape->scale[index],
                        .kernel = geometry->kernel,
                        .stride = geometry->stride,
                        .padding = geometry->padding,
                        .pool = DMNN_MAX(geometry->pool, 1),
                        .unpooled_map = before.map,
                        .input_map = get_pooled_map(before.map, geometry->pool),
                        .output_map = extent.output_map,
                        .synapse_offset = before.synapse_count,
                        .input_offset = before.unit_count,
                        .input_seed_offset = dmnn_shape_get_synapse_count(shape) + before.input_count};
}

dmnn_shape dmnn_shape_with_bits(const dmnn_shape *shape, uint32_t bits) {
    dmnn_shape result = *shape;
    result.bits = bits;
    for (uint32_t layer = 1; layer <= shape->layers; layer++)
        if (shape->scale[layer].offset && bits >= DMNN_MIN_BITS && bits <= DMNN_MAX_BITS)
            result.scale[layer].offset =
                (uint32_t)dmnn_quantise(shape->scale[layer].offset / (double)dmnn_get_window_length(shape->bits), bits);
    return result;
}

static dmnn_string_buffer format_convolutional_shape(const dmnn_shape *shape) {
    const dmnn_map_shape map = shape->input_shape;
    dmnn_string_buffer name = dmnn_string_format("%ux%ux%u", map.height, map.width, map.channels);
    for (uint32_t layer = 1; layer <= shape->layers; layer++) {
        const dmnn_layer_geometry *geometry = &shape->geometry[layer];
        if (geometry->pool > 1)
            dmnn_string_append(&name, ",pool%u", geometry->pool);
        if (geometry->kernel)
            dmnn_string_append(&name, ",conv%ux%u", shape->size[layer], geometry->kernel);
        else
            dmnn_string_append(&name, ",%u", shape->size[layer]);
        if (geometry->stride > 1)
            dmnn_string_append(&name, "s%u", geometry->stride);
        if (geometry->padding != geometry->kernel / 2)
            dmnn_string_append(&name, "p%u", geometry->padding);
    }
    return name;
}

dmnn_string_buffer dmnn_shape_to_string(const dmnn_shape *shape) {
    if (dmnn_shape_is_convolutional(shape))
        return format_convolutional_shape(shape);
    dmnn_string_buffer name = dmnn_string_format("%u", shape->size[0] + 1);
    for (uint32_t layer = 1; layer <= shape->layers; layer++)
        dmnn_string_append(&name, "x%u", shape->size[layer]);
    return name;
}

size_t dmnn_shape_get_synapse_offset(const dmnn_shape *shape, uint32_t layer) {
    return sum_layers_before(shape, layer).synapse_count;
}

size_t dmnn_shape_get_unit_offset(const dmnn_shape *shape, uint32_t layer) {
    const layer_totals totals = sum_layers_before(shape, layer);
    return layer ? totals.unit_count + dmnn_map_get_size(totals.map) : 0;
}

size_t dmnn_shape_get_seed_count(const dmnn_shape *shape) {
    const layer_totals totals = sum_layers_before(shape, shape->layers + 1);
    return totals.synapse_count + totals.input_count;
}

size_t dmnn_shape_get_product_count(const dmnn_shape *shape) {
    size_t count = 0;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        count += dmnn_map_get_size(layer.output_map) * layer.fan_in;
    }
    return count;
}
