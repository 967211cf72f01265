#include "model/pipeline/topology_spec.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DIGITS = 9 };

// Consumes `prefix` and the decimal integer after it, or else nothing.
static bool consume_number(const char **text, const char *prefix, uint32_t *number) {
    const size_t length = strlen(prefix);
    const size_t digit_count = strncmp(*text, prefix, length) ? 0 : strspn(*text + length, "0123456789");
    if (digit_count < 1 || digit_count > MAX_DIGITS)
        return false;
    *number = (uint32_t)strtoul(*text + length, NULL, 10);
    *text += length + digit_count;
    return true;
}

// Consumes one item. A pool belongs to the layer after it, so it adds no layer.
static bool consume_item(const char **text, dmnn_shape *shape) {
    dmnn_layer_geometry *geometry = &shape->geometry[shape->layers];
    uint32_t *size = &shape->size[shape->layers];
    if (!geometry->pool && consume_number(text, "pool", &geometry->pool))
        return geometry->pool > 0;
    shape->layers++;
    if (!consume_number(text, "conv", size))
        return consume_number(text, "", size) && *size;
    if (!consume_number(text, "x", &geometry->kernel))
        return false;
    if (!consume_number(text, "s", &geometry->stride))
        geometry->stride = 1;
    if (!consume_number(text, "p", &geometry->padding))
        geometry->padding = geometry->kernel / 2;
    return *size && geometry->kernel;
}

bool dmnn_parse_hidden_layers(const char *text, dmnn_shape *shape, dmnn_error *error) {
    memset(shape->geometry, 0, sizeof shape->geometry);
    shape->layers = 1;
    if (!strcmp(text, "0"))
        return true;
    do {
        const char *item = text;
        if (!consume_item(&text, shape) || (*text && *text != ','))
            return DMNN_FAIL(error,
                             "'%.*s' is not a layer; give sizes, as in 30,20, convolutions each with at most one pool, "
                             "as in conv16x3,pool2,64, or 0 for no hidden layer",
                             (int)strcspn(item, ","), item);
        if (shape->layers > DMNN_MAX_LAYERS)
            return DMNN_FAIL(error, "the limit is %d hidden layers", DMNN_MAX_LAYERS - 1);
    } while (*text++);
    return true;
}

bool dmnn_parse_map_shape(const char *text, dmnn_map_shape *map, dmnn_error *error) {
    *map = (dmnn_map_shape){.channels = 1};
    const bool has_sides = consume_number(&text, "", &map->height) && consume_number(&text, "x", &map->width);
    consume_number(&text, "x", &map->channels);
    return (has_sides && !*text && map->height && map->width && map->channels) ||
           DMNN_FAIL(error, "expected HEIGHTxWIDTH or HEIGHTxWIDTHxCHANNELS, as in 28x28 or 32x32x3");
}
