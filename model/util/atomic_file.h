// Output files that appear complete or not at all.
#ifndef DMNN_UTIL_ATOMIC_FILE_H
#define DMNN_UTIL_ATOMIC_FILE_H

#include <stdio.h>
#include <string.h>

#include "model/util/output_kind.h"

typedef struct {
    FILE *file;                   // write here, unchecked: dmnn_atomic_file_commit reports any failure
    char path[4096];              // the destination, links followed
    char temporary[4112];         // holds the contents until the commit; empty if the destination is a device or a pipe
    bool unnamed;                 // the temporary file is linked to its name only at the commit
    const dmnn_output_kind *kind; // or NULL
} dmnn_atomic_file;

// Replaces whatever `path` holds: for files in the cache or in a temporary directory.
bool dmnn_atomic_file_open(dmnn_atomic_file *output, const char *path, dmnn_error *error);
// For a path that the user chose. Fails unless dmnn_check_replaceable passes; the commit appends the kind's checksum.
bool dmnn_atomic_file_open_as(dmnn_atomic_file *output, const char *path, const dmnn_output_kind *kind,
                              dmnn_error *error);
// Closes the file and renames it into place. On failure the destination is unchanged.
bool dmnn_atomic_file_commit(dmnn_atomic_file *output, dmnn_error *error);
void dmnn_atomic_file_discard(dmnn_atomic_file *output);

// Fails, with `cause` as an errno.
static inline bool dmnn_fail_write(const char *path, int cause, dmnn_error *error) {
    return DMNN_FAIL(error, "%s: cannot write: %s", path, strerror(cause));
}

// Fails if `path` could not be written, or is the same file as one of `inputs` (NULLs are skipped). Call before long
// work.
bool dmnn_check_output_path(const char *path, const char *const *inputs, size_t count, dmnn_error *error);

#endif
