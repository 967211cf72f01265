// What the reader and the writer of network files share.
#ifndef DMNN_IO_NETWORK_JSON_H
#define DMNN_IO_NETWORK_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "model/network/network.h"

enum { DMNN_FORMAT_VERSION = 2 }; // the newest that can be read; a file is written in the oldest that can hold it

// Checks the format, its version and the keys. Reads the hardware options, "input_shape" and the dimensions of
// "layers". Sets entries[l] to the element of "layers" that holds the weights of layer l, from 1. Does not check the
// shape.
bool dmnn_json_read_shape(json_t *root, dmnn_shape *shape, const json_t *entries[static DMNN_MAX_LAYERS + 1],
                          dmnn_error *error);
// Prints the keys of the top-level object from "version" to "input_shape", each followed by a comma.
void dmnn_json_print_shape(FILE *file, const dmnn_shape *shape);
// Prints the element of "layers" for a layer's pool, if any, and then its own element as far as the key "weights".
void dmnn_json_print_layer_start(FILE *file, const dmnn_layer *layer);

// The keys "columns", "targets", "class_column", "class_after" and "clustered" of the top-level object.
dmnn_schema *dmnn_json_read_schema(const json_t *root, dmnn_error *error);
// The strings of a JSON array, for dmnn_names_free.
char **dmnn_json_read_names(const json_t *array, dmnn_error *error);
// Each prints whole lines of the top-level object: "columns", or the keys that describe the outputs.
// They fail on a name that is not UTF-8.
bool dmnn_json_print_columns(FILE *file, const dmnn_schema *schema, dmnn_error *error);
bool dmnn_json_print_outputs(FILE *file, const dmnn_net *net, dmnn_error *error);

// `list` is separated by ", ".
bool dmnn_json_is_listed_key(const char *key, const char *list);
// Fails unless `object` is an object whose keys are all in the list `known_keys`.
bool dmnn_json_check_keys(json_t *object, const char *known_keys, dmnn_error *error);
// Fails if the key is missing.
bool dmnn_json_read_integer(const json_t *object, const char *key, uint32_t *integer, dmnn_error *error);

static inline bool dmnn_json_is_integer(const json_t *value, double max) {
    const double x = json_number_value(value);
    return json_is_number(value) && x >= 0 && x <= max && x == floor(x);
}

// The key under which a kind of stage keeps its `size`, or NULL.
static inline const char *dmnn_stage_get_size_key(dmnn_stage_kind kind) {
    return kind == DMNN_STAGE_LUT         ? "levels"
           : kind == DMNN_STAGE_DELAY     ? "steps"
           : kind == DMNN_STAGE_THRESHOLD ? "units"
                                          : NULL;
}

#endif
