// Which of the failures of a parallel loop is reported.
#include "model/util/parallel_error.h"
#include "testbench/support/unit.h"

TEST(the_lowest_failed_job_is_reported) {
    dmnn_error error;
    dmnn_parallel_error failure = DMNN_PARALLEL_ERROR_INIT(&error);
    assert_true(dmnn_parallel_error_is_clear(&failure));
    dmnn_parallel_error_record(&failure, 5, &(dmnn_error){.message = "five"});
    dmnn_parallel_error_record(&failure, 2, &(dmnn_error){.message = "two"});
    dmnn_parallel_error_record(&failure, 3, &(dmnn_error){.message = "three"});
    assert_false(dmnn_parallel_error_is_clear(&failure));
    assert_string_equal(error.message, "two");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lowest_failed_job_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
