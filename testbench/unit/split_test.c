#include "testbench/support/files.h"

// 90, 10 and 1 rows of three classes, whose input is their row number.
static dmnn_data *create_unbalanced_data(void) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_new(101, 1, 3, true, &error);
    for (uint32_t row = 0; row < data->rows; row++) {
        data->values[row] = row;
        data->labels[row] = row == 100 ? 2 : row % 10 == 0;
    }
    return data;
}

TEST(test_holdout_is_stratified) {
    dmnn_error error;
    dmnn_data *data = create_unbalanced_data(), *training, *test;
    double first_sum = 0;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        assert_ok(dmnn_data_split(data, (dmnn_holdout){0.6, seed, false}, &training, &test, &error));
        uint32_t class_counts[3] = {0}, seen[101] = {0};
        double sum = 0;
        for (size_t row = 0; row < test->rows; row++) {
            class_counts[test->labels[row]]++;
            seen[(size_t)test->values[row]]++;
            sum += test->values[row];
        }
        for (size_t row = 0; row < training->rows; row++)
            seen[(size_t)training->values[row]]++;
        for (size_t row = 0; row < data->rows; row++)
            assert_int_equal(seen[row], 1);
        assert_true(class_counts[0] == 54 && class_counts[1] == 6 && class_counts[2] == 0 && sum != first_sum);
        first_sum = sum;
        dmnn_data_free(training);
        dmnn_data_free(test);
    }
    assert_refused(dmnn_data_split(data, (dmnn_holdout){0.001, 1, false}, &training, &test, &error), "to test on");
    assert_refused(dmnn_data_split(data, (dmnn_holdout){1, 1, false}, &training, &test, &error), "between 0 and 1");
    dmnn_data_free(data);
}

TEST(test_folds_partition_rows_by_class) {
    dmnn_error error;
    dmnn_data *data = create_unbalanced_data(), *training, *test;
    uint32_t test_counts[101] = {0};
    for (uint32_t fold = 0; fold < 5; fold++) {
        assert_ok(dmnn_data_split_fold(data, 5, fold, 3, false, &training, &test, &error));
        assert_true(dmnn_data_count_class_rows(test, 0) == 18 && dmnn_data_count_class_rows(test, 1) == 2);
        assert_int_equal(training->rows + test->rows, data->rows);
        for (size_t row = 0; row < test->rows; row++)
            test_counts[(size_t)test->values[row]]++;
        dmnn_data_free(training);
        dmnn_data_free(test);
    }
    for (size_t row = 0; row < data->rows; row++)
        assert_int_equal(test_counts[row], 1);
    assert_ok(dmnn_data_split_fold(data, 3, 1, 3, true, &training, &test, &error));
    assert_true(training->rows == 51 && test->rows == 25 && test->values[0] == 51 && test->history->rows == 51);
    dmnn_data_free(training);
    dmnn_data_free(test);
    assert_refused(dmnn_data_split_fold(data, 102, 0, 3, false, &training, &test, &error), "allow 2 to 101 folds");
    dmnn_data_free(data);
}

TEST(test_held_out_rows_do_not_affect_schema) {
    dmnn_error error;
    const char *text = "x,colour,y\n1,red,10\n?,tan,30\n3,red,20\n90,blue,50\n?,tan,10\n";
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", text), (dmnn_data_options){.targets = 1}, NULL),
              *training, *test;
    assert_ok(dmnn_data_split(data, (dmnn_holdout){.fraction = 0.4, .series = true}, &training, &test, &error));
    assert_data(training, 3, 3, 1, (double[]){1, 1, 0, 0, 2, 0, 1, 1, 3, 1, 0, 0.5});
    assert_data(test, 2, 3, 1, (double[]){90, 0, 0, 2, 2, 0, 1, 0});
    assert_true(data->inputs == 4 && test->report.unknown_count == 1);
    dmnn_data_free(training);
    dmnn_data_free(test);
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_holdout_is_stratified),
        cmocka_unit_test(test_folds_partition_rows_by_class),
        cmocka_unit_test(test_held_out_rows_do_not_affect_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
