#include "model/util/output_kind.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "model/util/macros.h"

static dmnn_string_buffer format_checksum_line(const dmnn_output_kind *kind, unsigned long checksum) {
    return dmnn_string_format("%s dmnn checksum %08lx%s%s\n", kind->comment_start, checksum,
                              kind->comment_end ? " " : "", kind->comment_end ? kind->comment_end : "");
}

// The CRC-32 of the first `length` bytes, which leaves the file positioned after them.
static unsigned long compute_checksum(FILE *file, size_t length) {
    unsigned char block[1 << 14];
    unsigned long checksum = 0;
    fseek(file, 0, SEEK_SET);
    for (size_t count; length && (count = fread(block, 1, DMNN_MIN(length, sizeof block), file)); length -= count)
        checksum = crc32_z(checksum, block, count);
    return checksum;
}

void dmnn_append_checksum(FILE *file, const dmnn_output_kind *kind) {
    if (!kind->comment_start)
        return;
    const unsigned long checksum = compute_checksum(file, SIZE_MAX);
    fseek(file, 0, SEEK_END);
    fputs(format_checksum_line(kind, checksum).text, file);
}

static bool has_valid_checksum(FILE *file, size_t size, const dmnn_output_kind *kind) {
    const size_t line_length = strlen(format_checksum_line(kind, 0).text);
    if (size < line_length)
        return false;
    const dmnn_string_buffer expected = format_checksum_line(kind, compute_checksum(file, size - line_length));
    dmnn_string_buffer actual;
    return fread(actual.text, 1, line_length, file) == line_length && !memcmp(actual.text, expected.text, line_length);
}

static bool has_signature(FILE *file, const dmnn_output_kind *kind) {
    char head[DMNN_SIGNATURE_RANGE + 1] = "";
    const size_t length = fread(head, 1, DMNN_SIGNATURE_RANGE, file);
    return (!kind->prefix || !strncmp(head, kind->prefix, strlen(kind->prefix))) &&
           (!kind->signature || memmem(head, length, kind->signature, strlen(kind->signature)));
}

bool dmnn_check_replaceable(const char *path, const dmnn_output_kind *kind, dmnn_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    FILE *file = fopen(path, "re");
    if (!file)
        return DMNN_FAIL(error, "%s: cannot check that it is %s: %s", path, kind->name, strerror(errno));
    const bool same_kind = has_signature(file, kind),
               unedited = !kind->comment_start || has_valid_checksum(file, (size_t)status.st_size, kind);
    fclose(file);
    if (!same_kind)
        return DMNN_FAIL(error, "%s: exists and is not %s; choose another name, or remove it", path, kind->name);
    return unedited ||
           DMNN_FAIL(error, "%s: was edited, or not written by this dmnn; choose another name, or remove it", path);
}

dmnn_string_buffer dmnn_find_unused_path(const char *path, const char *label) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    const char *extension = dot && dot != name ? dot : strchr(name, '\0');
    dmnn_string_buffer candidate = dmnn_string_format("%s", path);
    struct stat status;
    for (unsigned number = 1; lstat(candidate.text, &status) == 0; number++)
        candidate = dmnn_string_format("%.*s.%s%s%s", (int)(extension - path), path, label,
                                       number > 1 ? dmnn_string_format("-%u", number).text : "", extension);
    return candidate;
}
