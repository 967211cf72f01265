#include "sim/os/build_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "model/util/atomic_file.h"
#include "sim/os/cache_directory.h"
#include "sim/os/filesystem.h"
#include "sim/os/subprocess.h"

// FNV-1a over `size` bytes and their NUL terminator, so that "a" then "bc" differs from "ab" then "c".
static uint64_t hash_bytes(uint64_t key, const char *bytes, size_t size) {
    for (size_t i = 0; i <= size; i++)
        key = (key ^ (uint8_t)bytes[i]) * 0x100000001b3U + 1;
    return key;
}

uint64_t dmnn_hash_string(uint64_t key, const char *text) {
    return hash_bytes(key, text, strlen(text));
}

bool dmnn_hash_file(uint64_t *key, const char *path, dmnn_error *error) {
    g_autofree char *bytes = NULL;
    size_t size;
    GError *cause = NULL;
    if (!g_file_get_contents(path, &bytes, &size, &cause))
        return dmnn_fail_with_gerror(error, cause);
    *key = hash_bytes(*key, bytes, size);
    return true;
}

bool dmnn_hash_tool(uint64_t *key, const char *name, const char *package, dmnn_error *error) {
    dmnn_string_buffer path;
    struct stat status = {0};
    if (!dmnn_find_tool(name, package, &path, error))
        return false;
    stat(path.text, &status);
    *key = dmnn_hash_string(
        *key, dmnn_string_format("%s %jd %jd", path.text, (intmax_t)status.st_size, (intmax_t)status.st_mtime).text);
    return true;
}

uint64_t dmnn_hash_processor(uint64_t key) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[8192];
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "flags", 5) == 0 || strncmp(line, "Features", 8) == 0) {
            key = dmnn_hash_string(key, line);
            break;
        }
    if (file)
        fclose(file);
    return key;
}

// An entry ends with this checksum of the bytes before it.
static uint32_t compute_checksum(const char *bytes, size_t size) {
    return (uint32_t)crc32_z(1, (const Bytef *)bytes, size);
}

static bool has_valid_checksum(const char *entry) {
    g_autofree char *bytes = NULL;
    size_t size;
    uint32_t stored;
    if (!g_file_get_contents(entry, &bytes, &size, NULL) || size <= sizeof stored)
        return false;
    memcpy(&stored, bytes + size - sizeof stored, sizeof stored);
    return stored == compute_checksum(bytes, size - sizeof stored);
}

static bool append_checksum(const char *product, dmnn_error *error) {
    g_autofree char *bytes = NULL;
    size_t size;
    GError *cause = NULL;
    if (!g_file_get_contents(product, &bytes, &size, &cause))
        return dmnn_fail_with_gerror(error, cause);
    const uint32_t checksum = compute_checksum(bytes, size);
    FILE *file = fopen(product, "ae");
    const bool written = file && fwrite(&checksum, sizeof checksum, 1, file) == 1;
    return (file && fclose(file) == 0 && written) || dmnn_fail_write(product, errno, error);
}

static bool has_contents(const char *entry) {
    struct stat status;
    return stat(entry, &status) == 0 && status.st_size > 0;
}

static bool flush_to_disk(const char *product, dmnn_error *error) {
    const int file = open(product, O_RDONLY | O_CLOEXEC);
    const bool ok = (file >= 0 && fsync(file) == 0) || dmnn_fail_write(product, errno, error);
    if (file >= 0)
        close(file);
    return ok;
}

// How an entry is protected against a crash that leaves it incomplete.
typedef struct {
    bool (*finish)(const char *product, dmnn_error *error);
    bool (*is_valid)(const char *entry);
} integrity_check;

// The compiler of a killed run may still be writing, so each attempt gets a new subdirectory of ENTRY.work.
static bool build_entry(const char *entry, integrity_check integrity, dmnn_cache_builder *build, const void *context,
                        dmnn_error *error) {
    const dmnn_string_buffer work_directory = dmnn_string_format("%s.work", entry);
    dmnn_string_buffer directory = dmnn_string_format("%s/XXXXXX", work_directory.text);
    dmnn_remove_directory(work_directory.text);
    bool ok = dmnn_create_directory(work_directory.text, error) &&
              (mkdtemp(directory.text) || dmnn_fail_write(work_directory.text, errno, error));
    const dmnn_string_buffer product = dmnn_string_format("%s/product", directory.text);
    ok = ok && build(directory.text, context, error) && integrity.finish(product.text, error) &&
         (rename(product.text, entry) == 0 || dmnn_fail_write(entry, errno, error));
    dmnn_remove_directory(work_directory.text);
    return ok;
}

static bool get_entry(const char *name, uint64_t key, integrity_check integrity, dmnn_cache_builder *build,
                      const void *context, dmnn_string_buffer *entry, dmnn_error *error) {
    dmnn_string_buffer cache;
    if (!dmnn_prepare_cache_directory(&cache, error))
        return false;
    *entry = dmnn_string_format("%s/%016" PRIx64 "-%.100s", cache.text, key, name);
    if (integrity.is_valid(entry->text))
        return true;

    const int lock = open(dmnn_string_format("%s.lock", entry->text).text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return dmnn_fail_cache_write(cache.text, errno, error);
    flock(lock, LOCK_EX);
    const bool ok = integrity.is_valid(entry->text) || build_entry(entry->text, integrity, build, context, error);
    flock(lock, LOCK_UN); // a child that another thread is starting holds a copy of the descriptor
    close(lock);
    return ok;
}

bool dmnn_cache_get(const char *name, uint64_t key, dmnn_cache_builder *build, const void *context,
                    dmnn_string_buffer *entry, dmnn_error *error) {
    return get_entry(name, key, (integrity_check){append_checksum, has_valid_checksum}, build, context, entry, error);
}

bool dmnn_cache_get_large(const char *name, uint64_t key, dmnn_cache_builder *build, const void *context,
                          dmnn_string_buffer *entry, dmnn_error *error) {
    return get_entry(name, key, (integrity_check){flush_to_disk, has_contents}, build, context, entry, error);
}
