#include "sim/os/filesystem.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/os/install_prefix.h"

// The file that holds this code: the shared library, or the executable that is linked with the static one.
// Unlike realpath, readlink still gives the executable's directory after a rebuild has replaced the file.
static bool find_object_path(dmnn_string_buffer *path) {
    Dl_info symbol;
    struct link_map *object;
    if (dladdr1(dmnn_installed_share, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name)
        return realpath(object->l_name, path->text);
    return readlink("/proc/self/exe", path->text, sizeof path->text - 1) > 0;
}

bool dmnn_get_share_path(const char *name, dmnn_string_buffer *path, dmnn_error *error) {
    const char *override = getenv("DMNN_SHARE"), *preferred = override ? override : dmnn_installed_share;
    dmnn_string_buffer directory = {""};
    if (*preferred && realpath(dmnn_string_format("%s/%s", preferred, name).text, path->text))
        return true;
    if (!override && find_object_path(&directory))
        for (char *slash; (slash = strrchr(directory.text, '/'));) {
            *slash = '\0';
            if (realpath(dmnn_string_format("%s/share/dmnn/%s", directory.text, name).text, path->text))
                return true;
        }
    return DMNN_FAIL(error, "cannot find share/dmnn/%s; set DMNN_SHARE to the installed share/dmnn directory", name);
}

GStrv dmnn_list_files(const char *directory, const char *pattern, dmnn_error *error) {
    struct dirent **entries;
    const int entry_count = scandir(directory, &entries, NULL, alphasort);
    if (entry_count < 0) {
        dmnn_error_set(error, "%s: %s", directory, strerror(errno));
        return NULL;
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (int i = 0; i < entry_count; free(entries[i++]))
        if (fnmatch(pattern, entries[i]->d_name, FNM_EXTMATCH | FNM_PERIOD) == 0)
            g_strv_builder_add(names, entries[i]->d_name);
    free(entries);
    return g_strv_builder_end(names);
}

bool dmnn_create_directory(const char *path, dmnn_error *error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           DMNN_FAIL(error, "%s: cannot make this directory: %s", path, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status, (void)type, (void)position;
    remove(path);
    return 0;
}

void dmnn_remove_directory(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool dmnn_fail_with_gerror(dmnn_error *error, GError *cause) {
    dmnn_error_set(error, "%s", cause->message);
    g_error_free(cause);
    return false;
}
