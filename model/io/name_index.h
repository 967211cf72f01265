// Looks up a name by its exact spelling, or else by a looser key that only one name has.
#ifndef DMNN_IO_NAME_INDEX_H
#define DMNN_IO_NAME_INDEX_H

#include "model/util/string.h"
#include "model/util/string_set.h"

typedef dmnn_string_buffer dmnn_key_function(const char *name);

typedef struct {
    dmnn_key_function *get_key;
    dmnn_string_set names, keys;
    uint32_t *name_indices, *key_indices; // per entry of each set: an index into the original list, or DMNN_NOT_FOUND
} dmnn_name_index;

// A name that the list repeats is never found.
bool dmnn_name_index_init(dmnn_name_index *index, char *const *names, uint32_t count, dmnn_key_function *get_key,
                          dmnn_error *error);
// The position of `name` (or NULL) in the list, or DMNN_NOT_FOUND.
uint32_t dmnn_name_index_find(const dmnn_name_index *index, const char *name);
void dmnn_name_index_release(dmnn_name_index *index);

#endif
