#include "model/util/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/util/string.h"

// Substitutes an O_TMPFILE, where the file system supports one, so that a killed process leaves no temporary file.
static void unlink_temporary(dmnn_atomic_file *output) {
    char directory[sizeof output->path];
    const int file =
        open(dirname(memcpy(directory, output->path, sizeof directory)), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (file < 0)
        return;
    output->unnamed = access("/proc/self/fd", X_OK) == 0 && dup3(file, fileno(output->file), O_CLOEXEC) >= 0;
    if (output->unnamed)
        unlink(output->temporary);
    close(file);
}

static bool link_temporary(const dmnn_atomic_file *output) {
    const dmnn_string_buffer link = dmnn_string_format("/proc/self/fd/%d", fileno(output->file));
    return !output->unnamed || linkat(AT_FDCWD, link.text, AT_FDCWD, output->temporary, AT_SYMLINK_FOLLOW) == 0;
}

bool dmnn_atomic_file_open(dmnn_atomic_file *output, const char *path, dmnn_error *error) {
    *output = (dmnn_atomic_file){0};
    if (!*path)
        return DMNN_FAIL(error, "the output's name is empty");
    if (strlen(path) >= sizeof output->path)
        return dmnn_fail_write(path, ENAMETOOLONG, error);
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (!exists || !realpath(path, output->path))
        snprintf(output->path, sizeof output->path, "%s", path);
    if (exists && access(path, W_OK) != 0)
        return dmnn_fail_write(path, errno, error);
    if (!exists || S_ISREG(existing.st_mode))
        snprintf(output->temporary, sizeof output->temporary, "%s.%d~", output->path, gettid());
    output->file = fopen(*output->temporary ? output->temporary : path, *output->temporary ? "w+e" : "we");
    if (!output->file)
        return dmnn_fail_write(path, errno, error);
    if (*output->temporary)
        unlink_temporary(output);
    if (exists && *output->temporary)
        fchmod(fileno(output->file), existing.st_mode & 0777);
    return true;
}

bool dmnn_atomic_file_open_as(dmnn_atomic_file *output, const char *path, const dmnn_output_kind *kind,
                              dmnn_error *error) {
    *output = (dmnn_atomic_file){0};
    if (!dmnn_check_replaceable(path, kind, error) || !dmnn_atomic_file_open(output, path, error))
        return false;
    output->kind = kind;
    return true;
}

bool dmnn_atomic_file_commit(dmnn_atomic_file *output, dmnn_error *error) {
    const bool renaming = *output->temporary;
    if (renaming && output->kind && fflush(output->file) == 0)
        dmnn_append_checksum(output->file, output->kind);
    bool ok = fflush(output->file) == 0 && !ferror(output->file) &&
              (!renaming || (fsync(fileno(output->file)) == 0 && link_temporary(output)));
    ok = fclose(output->file) == 0 && ok;
    output->file = NULL;
    if (ok && (!renaming || rename(output->temporary, output->path) == 0))
        return true;
    const int cause = errno;
    if (renaming)
        unlink(output->temporary);
    return dmnn_fail_write(output->path, cause, error);
}

void dmnn_atomic_file_discard(dmnn_atomic_file *output) {
    if (!output->file)
        return;
    fclose(output->file);
    output->file = NULL;
    if (*output->temporary)
        unlink(output->temporary);
}

bool dmnn_check_output_path(const char *path, const char *const *inputs, size_t count, dmnn_error *error) {
    struct stat target, input;
    if (stat(path, &target) == 0) {
        if (S_ISFIFO(target.st_mode)) // opening and closing a pipe would end it for its reader
            return true;
        for (size_t i = 0; i < count; i++)
            if (inputs[i] && stat(inputs[i], &input) == 0 && S_ISREG(input.st_mode) && input.st_dev == target.st_dev &&
                input.st_ino == target.st_ino)
                return DMNN_FAIL(error, "%s: this is also an input; choose another name for the output", path);
    }
    dmnn_atomic_file output;
    const bool ok = dmnn_atomic_file_open(&output, path, error);
    dmnn_atomic_file_discard(&output);
    return ok;
}
