#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/files.h"

enum { MAX_ROWS = 300 };

// One input whose value is `values[row]`, and three classes.
static dmnn_data *create_data(const double *values, const uint32_t *labels, size_t rows) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_new(rows, 1, 3, labels, &error);
    assert_ok(data);
    memcpy(data->values, values, rows * sizeof *values);
    if (labels)
        memcpy(data->labels, labels, rows * sizeof *labels);
    return data;
}

// Fits a network, and frees the data.
static void compute_codes(dmnn_data *data, uint16_t *codes) {
    dmnn_error error;
    dmnn_net *net = dmnn_net_for_data(data, &(dmnn_shape){.bits = 9, .layers = 1}, &error);
    assert_ok(net && dmnn_encode_rows(net, data, 0, data->rows, 9, codes, &error));
    dmnn_net_free(net);
    dmnn_data_free(data);
}

// The values lie on a grid, so that many fall halfway between two codes. Some columns have an outlier.
TEST(test_codes_and_targets_do_not_depend_on_unit_or_offset) {
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t trial = 0; trial < 120; trial++) {
        const size_t rows = 2 + dmnn_random_below(&random, trial % 2 ? 10 : MAX_ROWS - 1);
        const double unit = pow(10, 18 * dmnn_random_unit(&random) - 9);
        const double offset = trial % 3 ? unit * 2000 * (dmnn_random_unit(&random) - 0.5) : 0;
        double values[MAX_ROWS];
        for (size_t row = 0; row < rows; row++)
            values[row] = row == 0 ? 2 : row == 1 ? (trial % 5 ? 32 : 1e5) : 2 + dmnn_random_below(&random, 31);
        uint16_t codes[2][MAX_ROWS];
        double targets[MAX_ROWS];
        for (int converted = 0; converted < 2; converted++) {
            FILE *file = fopen("d.csv", "w");
            fputs("x,y\n", file);
            for (size_t row = 0; row < rows; row++) {
                const double x = converted ? values[row] * unit + offset : values[row];
                fprintf(file, "%.17e,%.17e\n", x, trial % 4 < 2 ? x : (double)(row % 2));
            }
            fclose(file);
            dmnn_data *data = read_data_or_fail("d.csv", (dmnn_data_options){.targets = trial % 4 < 2}, NULL);
            for (size_t row = 0; row < rows; row++) {
                if (converted)
                    assert_near(dmnn_data_target(data, row, 0), targets[row], 1e-9);
                targets[row] = dmnn_data_target(data, row, 0);
            }
            compute_codes(data, codes[converted]);
        }
        assert_memory_equal(codes[0], codes[1], rows * sizeof **codes);
    }
}

TEST(test_literal_columns_are_not_scaled) {
    uint16_t codes[6];
    const char *text = "0,1,0.2,0.45\n0,1,0.6,0.55\n";
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", text), (dmnn_data_options){.targets = 1}, NULL);
    assert_true(data->targets[0] == 0.45 && data->targets[1] == 0.55);
    compute_codes(data, codes);
    assert_memory_equal(codes, ((uint16_t[]){0, 255, 0, 0, 255, 255}), sizeof codes);
    compute_codes(read_data_or_fail("d.csv", (dmnn_data_options){.targets = 1, .literal = true}, NULL), codes);
    assert_memory_equal(codes, ((uint16_t[]){0, 255, 51, 0, 255, 153}), sizeof codes);
}

// Classes lie in three bands, of which the upper two are rare. No two classes may share a code.
TEST(test_outlier_handling_keeps_classes_apart) {
    dmnn_random random = dmnn_random_stream(2, 0);
    for (uint32_t trial = 0; trial < 60; trial++) {
        const double centres[] = {0, 5 + 50 * dmnn_random_unit(&random), 60 * pow(10, trial % 6)};
        const size_t rows = 30 + dmnn_random_below(&random, MAX_ROWS - 30), period = 5 + dmnn_random_below(&random, 25);
        double values[MAX_ROWS];
        uint32_t labels[MAX_ROWS], class_of_code[256] = {0};
        uint16_t codes[MAX_ROWS];
        for (size_t row = 0; row < rows; row++) {
            labels[row] = row % period < 2 ? 1 + (uint32_t)(row % period) : 0;
            values[row] = (trial % 2 ? 1 : -1) * (centres[labels[row]] + dmnn_random_unit(&random));
        }
        compute_codes(create_data(values, labels, rows), codes);
        for (size_t row = 0; row < rows; row++) {
            assert_true(!class_of_code[codes[row]] || class_of_code[codes[row]] == labels[row] + 1);
            class_of_code[codes[row]] = labels[row] + 1;
        }
    }
}

TEST(test_outliers_leave_resolution_to_other_rows) {
    double values[MAX_ROWS];
    uint32_t labels[MAX_ROWS];
    uint16_t codes[MAX_ROWS];
    for (size_t rows = 12; rows <= MAX_ROWS; rows *= 5)
        for (int has_labels = 0; has_labels < 2; has_labels++) {
            for (size_t row = 0; row < rows; row++) {
                values[row] = row == 3 ? 1e7 : row == 4 ? -1e5 : (double)row;
                labels[row] = (uint32_t)(3 * row / rows);
            }
            compute_codes(create_data(values, has_labels ? labels : NULL, rows), codes);
            assert_true(codes[3] == 255 && codes[4] == 0 && codes[rows - 1] - codes[0] >= 40);
        }
}

TEST(test_outlier_does_not_move_fill_or_target_range) {
    const char *text = "x,y\n1,10\n2,20\n3,30\n4,40\n5,50\n?,30\n6,20\n7,10\n9e6,9e6\n";
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", text), (dmnn_data_options){.targets = 1}, NULL);
    assert_true(dmnn_data_input(data, 5, 0) == 4 && data->schema->targets->high == 50 && data->targets[8] == 1);
    assert_non_null(strstr(dmnn_data_get_warnings(data, NULL).text, "1 outlying target"));
    dmnn_data_free(data);
}

TEST(test_image_has_one_scale) {
    enum { PIXELS = 16 };
    dmnn_error error;
    uint8_t bytes[2 * PIXELS] = {0};
    uint16_t codes[2 * PIXELS];
    for (uint8_t max = 1; max <= 51; max += 50) {
        dmnn_data *table = dmnn_data_new(2, PIXELS, 2, true, &error);
        for (size_t i = 0; i < PIXELS; i++)
            table->values[i] = bytes[i] = i ? max : max / 5;
        const dmnn_data image = {
            .rows = 2, .inputs = PIXELS, .outputs = 2, .bytes = bytes, .labels = (uint32_t[]){0, 1}};
        for (int is_table = 0; is_table < 2; is_table++) {
            compute_codes(is_table ? table : dmnn_data_select(&image, NULL, 2, &error), codes);
            assert_true(codes[0] == (max == 1 ? 0 : 50) && codes[1] == 255 && codes[PIXELS] == 0);
        }
    }
}

TEST(test_indicators_beside_a_small_column_are_no_image) {
    enum { INPUTS = 20 };
    dmnn_error error;
    dmnn_data *table = dmnn_data_new(2, INPUTS, 2, true, &error);
    assert_ok(table);
    for (size_t i = 0; i < INPUTS; i++)
        table->values[i] = i ? 1 : 0.001;
    uint16_t codes[2 * INPUTS];
    compute_codes(table, codes);
    assert_true(codes[0] == 255 && codes[1] == 255 && codes[INPUTS] == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_codes_and_targets_do_not_depend_on_unit_or_offset),
        cmocka_unit_test(test_literal_columns_are_not_scaled),
        cmocka_unit_test(test_outlier_handling_keeps_classes_apart),
        cmocka_unit_test(test_outliers_leave_resolution_to_other_rows),
        cmocka_unit_test(test_outlier_does_not_move_fill_or_target_range),
        cmocka_unit_test(test_image_has_one_scale),
        cmocka_unit_test(test_indicators_beside_a_small_column_are_no_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
