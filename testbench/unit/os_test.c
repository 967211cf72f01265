// sim/os: child processes, directory lists and the build cache.
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/os/build_cache.h"
#include "sim/os/filesystem.h"
#include "sim/os/subprocess.h"
#include "testbench/support/unit.h"

TEST(capture_separates_stdout_from_stderr) {
    dmnn_error error;
    g_autofree char *output =
        dmnn_capture_stdout((const char *[]){"sh", "-c", "echo warning >&2; echo data", NULL}, &error);
    assert_ok(output);
    assert_string_equal(output, "data");
    assert_refused(dmnn_capture_stdout((const char *[]){"sh", "-c", "echo cause >&2; exit 3", NULL}, &error),
                   "sh failed:\ncause");
}

TEST(a_child_inherits_an_ignored_sighup) {
    dmnn_error error;
    const char *const argv[] = {"sh", "-c", "kill -HUP $$", NULL};
    signal(SIGHUP, SIG_IGN);
    assert_ok(dmnn_run_process_in(".", argv, &error));
    signal(SIGHUP, SIG_DFL);
    assert_refused(dmnn_run_process_in(".", argv, &error), "sh failed: Hangup");
}

TEST(a_shell_reads_back_every_quoted_argument) {
    static const char *const arguments[] = {"", "a b", "it's", "$(echo x)", "*", "~", "a\"b\\", "a\nb", "rtl/x-1.v"};
    dmnn_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        g_autofree char *quoted = dmnn_quote_for_shell(arguments[i]);
        const dmnn_string_buffer command = dmnn_string_format("printf '<%%s>' %s end", quoted);
        g_autofree char *output = dmnn_capture_stdout((const char *[]){"sh", "-c", command.text, NULL}, &error);
        assert_ok(output);
        assert_string_equal(output, dmnn_string_format("<%s><end>", arguments[i]).text);
    }
}

TEST(a_file_list_is_filtered_and_sorted) {
    static const char *const paths[] = {"list/b.v", "list/a.vh", "list/.hidden.v", "list/c.txt"};
    dmnn_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        assert_ok(dmnn_create_directory(paths[i], &error));
    g_auto(GStrv) names = dmnn_list_files("list", "*.@(v|vh)", &error);
    assert_ok(names);
    g_autofree char *joined = g_strjoinv(" ", names);
    assert_string_equal(joined, "a.vh b.v");
    assert_refused(dmnn_list_files("absent", "*", &error), "absent: No such file");
}

static bool write_product(const char *directory, const void *text, dmnn_error *error) {
    GError *cause = NULL;
    return g_file_set_contents(dmnn_string_format("%s/product", directory).text, text, -1, &cause) ||
           dmnn_fail_with_gerror(error, cause);
}

// The first character of the entry, which is built from `text` if the cache lacks it.
static char read_entry(const char *text, bool large) {
    dmnn_error error;
    dmnn_string_buffer entry;
    assert_ok((large ? dmnn_cache_get_large : dmnn_cache_get)("entry", large, write_product, text, &entry, &error));
    g_autofree char *contents = NULL;
    assert_true(g_file_get_contents(entry.text, &contents, NULL, NULL));
    return *contents;
}

static void set_cache_home(const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    setenv("XDG_CACHE_HOME", path, true);
}

static mode_t get_permissions(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

TEST(a_new_cache_is_private_under_any_umask) {
    set_cache_home("new");
    const mode_t previous_mask = umask(0);
    assert_int_equal(read_entry("a", false), 'a');
    umask(previous_mask);
    assert_int_equal(get_permissions("new/dmnn"), 0700);
    assert_int_equal(read_entry("b", false), 'a');
}

TEST(entries_that_others_could_have_written_are_rebuilt) {
    static const mode_t modes[] = {0770, 0707, 01777};
    dmnn_error error;
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++)
        for (int large = 0; large < 2; large++) {
            dmnn_remove_directory("writable");
            set_cache_home("writable");
            assert_int_equal(read_entry("a", large), 'a');
            assert_ok(dmnn_create_directory("writable/dmnn/user-notes", &error));
            assert_int_equal(chmod("writable/dmnn", modes[i]), 0);
            assert_int_equal(read_entry("b", large), 'b');
            assert_int_equal(read_entry("c", large), 'b');
            assert_int_equal(get_permissions("writable/dmnn"), 0700);
            assert_int_equal(access("writable/dmnn/user-notes", F_OK), 0);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capture_separates_stdout_from_stderr),
        cmocka_unit_test(a_child_inherits_an_ignored_sighup),
        cmocka_unit_test(a_shell_reads_back_every_quoted_argument),
        cmocka_unit_test(a_file_list_is_filtered_and_sorted),
        cmocka_unit_test(a_new_cache_is_private_under_any_umask),
        cmocka_unit_test(entries_that_others_could_have_written_are_rebuilt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
