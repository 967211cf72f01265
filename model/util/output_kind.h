// Protects existing files: an output replaces only an unedited file of its own kind.
#ifndef DMNN_UTIL_OUTPUT_KIND_H
#define DMNN_UTIL_OUTPUT_KIND_H

#include <stdio.h>

#include "model/util/error.h"
#include "model/util/string.h"

enum { DMNN_SIGNATURE_RANGE = 4096 };

typedef struct {
    const char *name;      // for messages, with its article: "a dmnn network"
    const char *prefix;    // text that every such file starts with, or NULL
    const char *signature; // text within the first DMNN_SIGNATURE_RANGE bytes of every such file, or NULL
    // The comment syntax of a kind that users edit, or NULL. Such a file ends with a comment line that holds its
    // checksum, and is replaced only while that matches. `comment_end` is NULL for line comments.
    const char *comment_start, *comment_end;
} dmnn_output_kind;

// Fails if `path` is a non-empty regular file that is not of this kind, or whose checksum is missing or wrong.
bool dmnn_check_replaceable(const char *path, const dmnn_output_kind *kind, dmnn_error *error);
// Appends the checksum line, if the kind has one, to a regular file that is open for reading and writing.
void dmnn_append_checksum(FILE *file, const dmnn_output_kind *kind);
// `path` if nothing has that name, else the first unused of STEM.LABEL.EXTENSION, STEM.LABEL-2.EXTENSION and so on.
dmnn_string_buffer dmnn_find_unused_path(const char *path, const char *label);

#endif
