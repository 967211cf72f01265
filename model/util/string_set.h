// A hash set of strings, each with the index at which it was added.
#ifndef DMNN_UTIL_STRING_SET_H
#define DMNN_UTIL_STRING_SET_H

#include "model/util/error.h"

#define DMNN_NOT_FOUND UINT32_MAX

// A zeroed struct is the empty set.
typedef struct {
    char **strings; // owned copies, in order of insertion
    uint32_t count;
    uint32_t *slots; // open addressing: 1 + an index into `strings`, or 0
    uint32_t slot_count;
} dmnn_string_set;

// The index of `string`, or DMNN_NOT_FOUND.
uint32_t dmnn_string_set_find(const dmnn_string_set *set, const char *string);
// Adds `string` unless it is present, and sets `*index` either way.
bool dmnn_string_set_add(dmnn_string_set *set, const char *string, uint32_t *index, dmnn_error *error);
void dmnn_string_set_release(dmnn_string_set *set);

#endif
