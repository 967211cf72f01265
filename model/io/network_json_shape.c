// The keys of a network file that give its shape, and the format version that each needs.
#include <string.h>

#include "model/io/network_json.h"
#include "model/spec/hardware_options.h"
#include "model/util/macros.h"

// The keys of an object, by the format version that introduced them, each list separated by ", ".
typedef struct {
    dmnn_string_buffer by_version[DMNN_FORMAT_VERSION];
} key_lists;

static dmnn_string_buffer join_keys(const key_lists *keys, uint32_t version) {
    dmnn_string_buffer list = keys->by_version[0];
    for (uint32_t i = 1; i < version; i++)
        dmnn_string_append(&list, ", %s", keys->by_version[i].text);
    return list;
}

static bool check_keys(json_t *object, const key_lists *keys, uint32_t version, dmnn_error *error) {
    for (void *iterator = json_object_iter(object); iterator; iterator = json_object_iter_next(object, iterator))
        for (uint32_t later = version + 1; later <= DMNN_FORMAT_VERSION; later++)
            if (dmnn_json_is_listed_key(json_object_iter_key(iterator), keys->by_version[later - 1].text))
                return DMNN_FAIL(error, "the key \"%s\" needs \"version\": %u, but this file has version %u",
                                 json_object_iter_key(iterator), later, version);
    return dmnn_json_check_keys(object, join_keys(keys, version).text, error);
}

// The version comes first, so that a newer file is refused for that and not for its new keys.
static bool read_version(json_t *root, uint32_t *version, dmnn_error *error) {
    const char *format = json_string_value(json_object_get(root, "format"));
    if (!format || strcmp(format, "dmnn") != 0)
        return DMNN_FAIL(error, "not a network file: it lacks \"format\": \"dmnn\"");
    if (!dmnn_json_read_integer(root, "version", version, error))
        return false;
    if (*version < 1 || *version > DMNN_FORMAT_VERSION)
        return DMNN_FAIL(error, "format version %u, but this dmnn reads versions 1 to %d%s", *version,
                         DMNN_FORMAT_VERSION, *version ? "; use a newer dmnn" : "");
    key_lists keys = {{{"format, version, activation, exact, columns, stages, class_column, class_after, clustered, "
                        "classes, targets, layers"},
                       {"input_shape"}}};
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++)
        dmnn_string_append(&keys.by_version[dmnn_hardware_options[i].format_version - 1], ", %s",
                           dmnn_hardware_options[i].key);
    return check_keys(root, &keys, *version, error);
}

// A number is required; a choice defaults to the first.
static bool read_option(const json_t *root, const dmnn_hardware_option *option, dmnn_shape *shape, dmnn_error *error) {
    const json_t *value = json_object_get(root, option->key);
    if (option->choices)
        return !value ||
               dmnn_option_parse_value(option, json_is_string(value) ? json_string_value(value) : "", shape, error);
    uint32_t number;
    if (!dmnn_json_read_integer(root, option->key, &number, error))
        return false;
    dmnn_option_set_value(option, shape, number);
    return true;
}

static bool read_input_shape(const json_t *list, dmnn_shape *shape, dmnn_error *error) {
    uint32_t sides[3];
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(sides); i++) {
        const json_t *side = json_array_get(list, i);
        if (json_array_size(list) != DMNN_ARRAY_SIZE(sides) || !dmnn_json_is_integer(side, UINT32_MAX) ||
            json_number_value(side) < 1)
            return DMNN_FAIL(error, "\"input_shape\" must be three positive integers: [height, width, channels]");
        sides[i] = (uint32_t)json_number_value(side);
    }
    shape->input_shape = (dmnn_map_shape){sides[0], sides[1], sides[2]};
    shape->size[0] = (uint32_t)dmnn_map_get_size(shape->input_shape);
    return true;
}

// Leaves `integer` unchanged if the key is missing.
static bool read_optional(const json_t *entry, const char *key, uint32_t *integer, dmnn_error *error) {
    return !json_object_get(entry, key) || dmnn_json_read_integer(entry, key, integer, error);
}

// `pool` is the product of the consecutive pools so far, or 0 for none.
static bool read_pool(json_t *entry, uint32_t *pool, dmnn_error *error) {
    uint32_t size;
    if (json_object_size(entry) > 1)
        return DMNN_FAIL(error, "\"pool\" must be the only key of its own element of \"layers\"");
    if (!dmnn_json_read_integer(entry, "pool", &size, error))
        return false;
    const uint64_t product = (uint64_t)size * DMNN_MAX(*pool, 1);
    if (product < 1 || product > DMNN_MAX_KERNEL)
        return DMNN_FAIL(error, "pool %.0f is outside 1 to %d", (double)product, DMNN_MAX_KERNEL);
    *pool = product > 1 ? (uint32_t)product : 0;
    return true;
}

static bool read_geometry(const json_t *entry, dmnn_layer_geometry *geometry, dmnn_error *error) {
    if (!json_object_get(entry, "kernel"))
        return (!json_object_get(entry, "stride") && !json_object_get(entry, "padding")) ||
               DMNN_FAIL(error, "\"stride\" and \"padding\" need a \"kernel\"");
    geometry->stride = 1;
    return dmnn_json_read_integer(entry, "kernel", &geometry->kernel, error) &&
           (geometry->kernel || DMNN_FAIL(error, "kernel 0 is outside 1 to %d", DMNN_MAX_KERNEL)) &&
           read_optional(entry, "stride", &geometry->stride, error) &&
           read_optional(entry, "padding", &geometry->padding, error);
}

static bool read_weighted_layer(const json_t *entry, uint32_t layer, dmnn_shape *shape, dmnn_error *error) {
    const json_t *weights = json_object_get(entry, "weights");
    const uint32_t column_count = (uint32_t)json_array_size(json_array_get(weights, 0));
    if (!column_count)
        return DMNN_FAIL(error, "\"weights\" must be a list of rows, one per neuron, bias last");
    shape->size[layer] = (uint32_t)json_array_size(weights);
    if (!shape->input_shape.channels && (layer == 1 ? column_count == 1 : column_count == shape->size[layer - 1]))
        return DMNN_FAIL(error, "a row of \"weights\" needs one for each input, then the bias (0 for none)");
    if (!shape->input_shape.channels && layer == 1)
        shape->size[0] = column_count - 1;
    return read_geometry(entry, &shape->geometry[layer], error) &&
           read_optional(entry, "shift", &shape->scale[layer].shift, error) &&
           read_optional(entry, "offset", &shape->scale[layer].offset, error);
}

static bool read_layers(const json_t *layers, uint32_t version, dmnn_shape *shape, const json_t **entries,
                        dmnn_error *error) {
    static const key_lists keys = {
        {{"weights, implanted, seeds, input_seeds"}, {"shift, offset, kernel, stride, padding, pool"}}};
    if (!json_is_array(layers))
        return DMNN_FAIL(error, "\"layers\" %s", layers ? "must be a list" : "is missing");
    bool is_pool = false;
    for (size_t i = 0; i < json_array_size(layers); i++) {
        json_t *entry = json_array_get(layers, i);
        const uint32_t layer = shape->layers + 1;
        if (layer > DMNN_MAX_LAYERS)
            return DMNN_FAIL(error, "more than %d layers; a network has 1 to %d", DMNN_MAX_LAYERS, DMNN_MAX_LAYERS);
        is_pool = json_object_get(entry, "pool");
        if (!check_keys(entry, &keys, version, error) ||
            !(is_pool ? read_pool(entry, &shape->geometry[layer].pool, error)
                      : read_weighted_layer(entry, layer, shape, error)))
            return DMNN_FAIL_WITH_PREFIX(error, "layer %u", layer);
        if (!is_pool)
            entries[++shape->layers] = entry;
    }
    return !is_pool || DMNN_FAIL(error, "layer %u: the last layer must be dense, not a pool", shape->layers + 1);
}

bool dmnn_json_read_shape(json_t *root, dmnn_shape *shape, const json_t *entries[static DMNN_MAX_LAYERS + 1],
                          dmnn_error *error) {
    uint32_t version;
    *shape = (dmnn_shape){0};
    bool ok = read_version(root, &version, error);
    for (size_t i = 0; ok && i < DMNN_OPTION_COUNT; i++)
        ok = read_option(root, &dmnn_hardware_options[i], shape, error);
    const json_t *input_shape = json_object_get(root, "input_shape");
    return ok && (!input_shape || read_input_shape(input_shape, shape, error)) &&
           read_layers(json_object_get(root, "layers"), version, shape, entries, error);
}

void dmnn_json_print_shape(FILE *file, const dmnn_shape *shape) {
    fprintf(file, " \"version\": %u,", dmnn_shape_get_format_version(shape));
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++) {
        const dmnn_hardware_option *option = &dmnn_hardware_options[i];
        if (dmnn_option_get_value(option, shape))
            fprintf(file, option->choices ? " \"%s\": \"%s\"," : " \"%s\": %s,", option->key,
                    dmnn_option_format_value(option, shape).text);
    }
    const dmnn_map_shape map = shape->input_shape;
    if (map.channels)
        fprintf(file, " \"input_shape\": [%u, %u, %u],", map.height, map.width, map.channels);
}

void dmnn_json_print_layer_start(FILE *file, const dmnn_layer *layer) {
    if (layer->pool > 1)
        fprintf(file, "\n    {\"pool\": %u},", layer->pool);
    fputs("\n    {", file);
    if (layer->kernel)
        fprintf(file, "\"kernel\": %u, \"stride\": %u, \"padding\": %u, ", layer->kernel, layer->stride,
                layer->padding);
    if (layer->neuron == DMNN_NEURON_SUM)
        fprintf(file, "\"shift\": %u, \"offset\": %u, ", layer->scale.shift, layer->scale.offset);
}
