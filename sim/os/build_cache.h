// Cache of build products in $XDG_CACHE_HOME/dmnn, safe under concurrent and killed runs.
// An entry is built in a temporary directory under a file lock, gets a checksum, and is published by rename.
// An entry with a wrong checksum is rebuilt.
#ifndef DMNN_OS_BUILD_CACHE_H
#define DMNN_OS_BUILD_CACHE_H

#include "model/util/error.h"
#include "model/util/string.h"

// Incremental hashing: each call updates `key`, whose initial value is 0.
uint64_t dmnn_hash_string(uint64_t key, const char *text);
bool dmnn_hash_file(uint64_t *key, const char *path, dmnn_error *error);
// Hashes the tool's path, size and modification time, because running `name --version` takes longer than a small run.
bool dmnn_hash_tool(uint64_t *key, const char *name, const char *package, dmnn_error *error);
uint64_t dmnn_hash_processor(uint64_t key);

// Creates the file `product` in the empty `directory`. Its format must allow four trailing bytes, as ELF does.
typedef bool dmnn_cache_builder(const char *directory, const void *context, dmnn_error *error);

// Stores the path of the entry for `name` and `key` in `entry`, after calling `build` if it is missing.
bool dmnn_cache_get(const char *name, uint64_t key, dmnn_cache_builder *build, const void *context,
                    dmnn_string_buffer *entry, dmnn_error *error);
// The same for a product that is too large to read on each use: it is flushed to disk, and has no checksum.
bool dmnn_cache_get_large(const char *name, uint64_t key, dmnn_cache_builder *build, const void *context,
                          dmnn_string_buffer *entry, dmnn_error *error);

#endif
