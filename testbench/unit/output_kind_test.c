// Which existing files an output may replace.
#include "model/util/output_kind.h"

#include <unistd.h>

#include "model/util/atomic_file.h"
#include "testbench/support/unit.h"

static dmnn_error error;
static const dmnn_output_kind page = {"a page", "<html>", "generator", "<!--", "-->"}, table = {"a table", "a,b\n"};

static void write_text(const char *path, const char *mode, const char *text) {
    FILE *file = fopen(path, mode);
    assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool write_output(const char *path, const dmnn_output_kind *kind, const char *text) {
    dmnn_atomic_file output;
    if (!dmnn_atomic_file_open_as(&output, path, kind, &error))
        return false;
    fputs(text, output.file);
    return dmnn_atomic_file_commit(&output, &error);
}

TEST(test_only_an_empty_file_or_the_same_kind_is_replaced) {
    write_text("table", "w", "");
    assert_ok(write_output("table", &table, "a,b\n1,2\n"));
    assert_ok(write_output("table", &table, "a,b\n3,4\n"));
    assert_refused(write_output("table", &page, ""), "table: exists and is not a page");
    write_text("table", "w", "<html>another program's page");
    assert_refused(write_output("table", &page, ""), "is not a page");
    assert_refused(write_output("table", &table, ""), "is not a table");
    assert_ok(write_output("/dev/null", &page, "<html>generator\n"));
    assert_int_equal(unlink("table"), 0);
}

TEST(test_an_edited_file_is_not_replaced) {
    const char *const edits[][2] = {{"r+", "<html>generator 9"}, {"a", "\n"}, {"w", "<html>generator 1\n"}};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(write_output("page", &page, "<html>generator 0\n"));
        assert_ok(write_output("page", &page, "<html>generator 1\n"));
        write_text("page", edits[i][0], edits[i][1]);
        assert_refused(write_output("page", &page, ""), "page: was edited");
        assert_int_equal(unlink("page"), 0);
    }
}

TEST(test_an_unused_path_keeps_the_extension) {
    assert_string_equal(dmnn_find_unused_path("./n.json", "new").text, "./n.json");
    const char *const paths[] = {"./n.json", "./n.new.json", "./n"};
    for (size_t i = 0; i < 3; i++)
        write_text(paths[i], "w", "");
    assert_string_equal(dmnn_find_unused_path("./n.json", "new").text, "./n.new-2.json");
    assert_string_equal(dmnn_find_unused_path("./n", "new").text, "./n.new");
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(unlink(paths[i]), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_an_empty_file_or_the_same_kind_is_replaced),
        cmocka_unit_test(test_an_edited_file_is_not_replaced),
        cmocka_unit_test(test_an_unused_path_keeps_the_extension),
    };
    char directory[] = "/tmp/dmnn-test-XXXXXX";
    if (!mkdtemp(directory) || chdir(directory) != 0)
        return EXIT_FAILURE;
    return cmocka_run_group_tests(tests, NULL, NULL) || rmdir(directory) != 0;
}
