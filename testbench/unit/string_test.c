// Strings by value.
#include <errno.h>
#include <unistd.h>

#include "model/util/macros.h"
#include "model/util/string.h"
#include "testbench/support/unit.h"

enum { MAX_LENGTH = sizeof((dmnn_string_buffer){0}.text) - 1 };

TEST(overflow_truncates_with_an_ellipsis) {
    assert_string_equal(dmnn_string_format("%*s", MAX_LENGTH, "a").text + MAX_LENGTH - 2, " a");
    assert_string_equal(dmnn_string_format("%*s", MAX_LENGTH + 1, "a").text + MAX_LENGTH - 4, " ...");
    dmnn_string_buffer buffer = dmnn_string_format("%*s", MAX_LENGTH - 4, "a");
    dmnn_string_append(&buffer, "%s", "€€");
    assert_string_equal(buffer.text + MAX_LENGTH - 5, "a...");
}

TEST(a_truncated_path_names_no_file) {
    dmnn_string_buffer path = {""};
    for (size_t i = 0; i < MAX_LENGTH; i++)
        dmnn_string_append(&path, "/.");
    assert_true(access(path.text, F_OK) != 0 && errno == ENAMETOOLONG);
}

TEST(a_copy_keeps_every_complete_character_that_fits) {
    static const char *const expected[] = {"", "", "é", "é", "é", "é€", "é€x", "é€x"};
    for (size_t size = 1; size <= DMNN_ARRAY_SIZE(expected); size++) {
        char copy[DMNN_ARRAY_SIZE(expected)];
        dmnn_string_copy(copy, size, "é€x");
        assert_string_equal(copy, expected[size - 1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overflow_truncates_with_an_ellipsis),
        cmocka_unit_test(a_truncated_path_names_no_file),
        cmocka_unit_test(a_copy_keeps_every_complete_character_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
