// The build cache's directory. Code is loaded from it, so no other user may be able to write to it.
#ifndef DMNN_OS_CACHE_DIRECTORY_H
#define DMNN_OS_CACHE_DIRECTORY_H

#include "model/util/error.h"
#include "model/util/string.h"

// Finds $XDG_CACHE_HOME/dmnn, and creates it with mode 0700 if it is missing. If the group or others can write to it,
// removes its entries and sets that mode. Fails if another user, except root, owns it.
bool dmnn_prepare_cache_directory(dmnn_string_buffer *path, dmnn_error *error);
// Fails, with `cause` as an errno.
bool dmnn_fail_cache_write(const char *path, int cause, dmnn_error *error);

#endif
