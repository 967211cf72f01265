// File system operations, and the location of installed data files.
#ifndef DMNN_OS_FILESYSTEM_H
#define DMNN_OS_FILESYSTEM_H

#include <glib.h>

#include "model/util/error.h"
#include "model/util/string.h"

// Resolves `name` in $DMNN_SHARE. If that is unset, it tries the share/dmnn that libdmnn.a was installed with, then
// share/dmnn in each ancestor directory of libdmnn.so or, without it, of the executable.
bool dmnn_get_share_path(const char *name, dmnn_string_buffer *path, dmnn_error *error);

// The sorted names in `directory` that match a shell pattern such as "*.@(c|h)". NULL-terminated; for g_strfreev.
GStrv dmnn_list_files(const char *directory, const char *pattern, dmnn_error *error);
// mkdir -p, and rm -r without following symbolic links.
bool dmnn_create_directory(const char *path, dmnn_error *error);
void dmnn_remove_directory(const char *path);

// Frees `cause`, copies its message to `error` and returns false.
bool dmnn_fail_with_gerror(dmnn_error *error, GError *cause);

#endif
