// Allocation that reports failure through a dmnn_error.
#ifndef DMNN_UTIL_ALLOC_H
#define DMNN_UTIL_ALLOC_H

#include "model/util/error.h"

// Zeroed memory for free(). A `count` of 0 succeeds.
void *dmnn_calloc(size_t count, size_t size, dmnn_error *error) __attribute__((malloc));
char *dmnn_strdup(const char *string, dmnn_error *error);
// Reallocates `*pointer_to_array` for at least `count` elements of `size` bytes, at least doubling `*capacity`.
bool dmnn_grow_array(void *pointer_to_array, size_t *capacity, size_t count, size_t size, dmnn_error *error);

#endif
