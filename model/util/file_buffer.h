// Reads a whole file into memory.
#ifndef DMNN_UTIL_FILE_BUFFER_H
#define DMNN_UTIL_FILE_BUFFER_H

#include "model/util/error.h"

typedef struct {
    const char *path;
    char *bytes; // from malloc, and NUL-terminated
    size_t size;
} dmnn_file_buffer;

// Decompresses gzip and drops a UTF-8 byte order mark. Fails on an empty file. The allocation follows the bytes read,
// never a size that a header states.
bool dmnn_file_buffer_read(dmnn_file_buffer *buffer, const char *path, dmnn_error *error);
void dmnn_file_buffer_release(dmnn_file_buffer *buffer);

// `extension` includes its dot, and matches in any case.
bool dmnn_has_extension(const char *path, const char *extension);

#endif
