#include "sim/os/cache_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/os/filesystem.h"

enum { KEY_DIGITS = 16, WRITABLE_BY_OTHERS = S_IWGRP | S_IWOTH };

bool dmnn_fail_cache_write(const char *path, int cause, dmnn_error *error) {
    return DMNN_FAIL(error,
                     "%s: cannot write the build cache: %s; set XDG_CACHE_HOME to a directory that you can write", path,
                     strerror(cause));
}

// Removes the files named KEY-*, and no others. Returns false if one remains.
static bool remove_entries(const char *path) {
    dmnn_error ignored;
    g_auto(GStrv) names = dmnn_list_files(path, "*-*", &ignored);
    bool removed = names;
    for (char **name = names; name && *name; name++)
        if (strspn(*name, "0123456789abcdef") == KEY_DIGITS && (*name)[KEY_DIGITS] == '-') {
            const dmnn_string_buffer entry = dmnn_string_format("%s/%s", path, *name);
            struct stat status;
            dmnn_remove_directory(entry.text);
            removed &= lstat(entry.text, &status) != 0;
        }
    return removed;
}

// Entries are removed before the change of mode in case this process is killed, and after it in case one was added.
static bool make_private(const char *path, int directory) {
    struct stat status;
    if (fstat(directory, &status) != 0 || (status.st_uid != geteuid() && status.st_uid != 0))
        return false;
    if (!(status.st_mode & WRITABLE_BY_OTHERS))
        return true;
    return status.st_uid == geteuid() && remove_entries(path) && fchmod(directory, 0700) == 0 && remove_entries(path) &&
           fstat(directory, &status) == 0 && !(status.st_mode & WRITABLE_BY_OTHERS);
}

bool dmnn_prepare_cache_directory(dmnn_string_buffer *path, dmnn_error *error) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && *base == '/') // the XDG specification says to ignore a relative path
        *path = dmnn_string_format("%s/dmnn", base);
    else if (home && *home == '/')
        *path = dmnn_string_format("%s/.cache/dmnn", home);
    else
        return DMNN_FAIL(error, "no directory for the build cache; set XDG_CACHE_HOME to an absolute path");
    const int directory =
        g_mkdir_with_parents(path->text, 0700) == 0 ? open(path->text, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (directory < 0)
        return dmnn_fail_cache_write(path->text, errno, error);
    flock(directory, LOCK_EX); // so that no run uses an entry while another removes them
    const bool is_private = make_private(path->text, directory);
    flock(directory, LOCK_UN);
    close(directory);
    return is_private || DMNN_FAIL(error,
                                   "%s: another user can write this build cache, whose code dmnn would load; set "
                                   "XDG_CACHE_HOME to a directory of your own",
                                   path->text);
}
