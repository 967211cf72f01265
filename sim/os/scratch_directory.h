// A temporary directory that is removed even if this process is killed.
#ifndef DMNN_OS_SCRATCH_DIRECTORY_H
#define DMNN_OS_SCRATCH_DIRECTORY_H

#include <sys/types.h>

#include "model/util/error.h"
#include "model/util/string.h"

typedef struct {
    dmnn_string_buffer path;
    pid_t cleaner; // a child process that removes the directory when `pipe` is closed
    int pipe;
} dmnn_scratch_directory;

// Creates a directory in $TMPDIR or /tmp.
bool dmnn_scratch_directory_init(dmnn_scratch_directory *directory, dmnn_error *error);
// Returns once the directory and its contents are removed.
void dmnn_scratch_directory_release(dmnn_scratch_directory *directory);

static inline dmnn_string_buffer dmnn_get_scratch_path(const dmnn_scratch_directory *directory, const char *name) {
    return dmnn_string_format("%s/%s", directory->path.text, name);
}

#endif
