#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/files.h"

static dmnn_net *fit_encoded_network(const dmnn_data *data, const char *spec) {
    dmnn_error error;
    dmnn_net *plain = fit_network_or_fail(data), *net = dmnn_net_encode(plain, data, spec, &error);
    assert_ok(net);
    dmnn_net_free(plain);
    return net;
}

// `expected` has each row's values after the stages, then its target.
static void assert_staged_values(const char *table, const char *spec, size_t rows, uint32_t inputs,
                                 const double *expected) {
    dmnn_error error;
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", table),
                                        (dmnn_data_options){.targets = 1, .literal = true}, NULL),
              *staged;
    dmnn_net *net = spec ? fit_encoded_network(data, spec) : fit_network_or_fail(data);
    assert_ok(staged = dmnn_data_staged(net, data, &error));
    assert_data(staged, rows, inputs, 1, expected);
    dmnn_data_free(staged);
    dmnn_data_free(data);
    dmnn_net_free(net);
}

TEST(test_stage_formulas) {
    assert_staged_values("-2,1,0.25,7,0\n6,1,0.5,7,0\n0,1,0.5,7,0\n", NULL, 3, 4,
                         (double[]){0, 1, 0.25, 1, 0, 1, 1, 0.5, 1, 0, 0.25, 1, 0.5, 1, 0});
    const char *series = "0.25,0\n0.5,1\n0.9,0.5\n";
    assert_staged_values(series, "square", 3, 2, (double[]){0.25, 0.25, 0, 0.5, 0, 1, 0.9, 0.64, 0.5});
    assert_staged_values(series, "threshold:2", 3, 2, (double[]){0.5, 0, 0, 1, 0, 1, 1, 0.8, 0.5});
    assert_staged_values(series, "delay:2", 3, 3,
                         (double[]){0.25, 0.25, 0.25, 0, 0.5, 0.25, 0.25, 1, 0.9, 0.5, 0.25, 0.5});
    assert_staged_values(series, "lut:2", 3, 2, (double[]){0.25, 0, 0, 0.5, 0.75, 1, 0.9, 0.75, 0.5});
    assert_staged_values("0,0,0\n0,1,1\n1,0,1\n1,1,0\n", "lut:2:0+1", 4, 3,
                         (double[]){0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0, 0});
}

TEST(test_spec_errors_and_stage_descriptions) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_new(4, 2, 3, true, &error);
    dmnn_net *net = fit_encoded_network(data, "lut:4,threshold:3");
    assert_string_equal(dmnn_describe_stage(&net->stages[1]).text,
                        "lut: adds 6 look-up tables of 4 entries (2 in, 8 out)");
    assert_string_equal(dmnn_describe_stage(&net->stages[2]).text, "threshold: 3 ramps per input (8 in, 24 out)");
    static const char *const cases[][2] = {
        {"", "expected"},         {"square,", "expected"},     {"square:2", "expected"},
        {"scale", "expected"},    {"threshold", "expected"},   {"threshold:-1", "expected"},
        {"threshold:0", "0 out"}, {"delay:0", "at least 1"},   {"delay:999999999", "1 to 65535"},
        {"lut:1", "2 levels"},    {"lut:2:24", "no input 24"}, {"lut:4096:0+1", "the limit"},
    };
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++)
        assert_refused(dmnn_net_encode(net, data, cases[i][0], &error), cases[i][1]);
    dmnn_net_free(net);
    dmnn_data_free(data);
}

TEST(test_input_codes_round_as_weights) {
    for (uint32_t bits = DMNN_MIN_BITS; bits <= DMNN_MAX_BITS; bits++)
        for (uint32_t half = 0; half <= 2 * dmnn_get_window_length(bits); half++) {
            const double x = half / (2.0 * dmnn_get_window_length(bits));
            assert_int_equal(dmnn_input_code(x, bits), dmnn_quantise(x, bits));
            assert_int_equal(dmnn_input_code(nextafter(x, 0), bits), dmnn_quantise(nextafter(x, 0), bits));
        }
}

TEST(test_bytes_are_fractions_of_255) {
    dmnn_error error;
    uint8_t bytes[256];
    uint16_t codes[256];
    for (uint32_t i = 0; i < 256; i++)
        bytes[i] = (uint8_t)i;
    const dmnn_data data = {.rows = 128, .inputs = 2, .bytes = bytes};
    dmnn_net *net = dmnn_net_new(&(dmnn_shape){9, false, 1, {2, 1}}, &error), *odd;
    assert_ok(dmnn_encode_rows(net, &data, 1, 127, 7, codes, &error));
    for (uint32_t i = 2; i < 256; i++)
        assert_int_equal(codes[i - 2], (i * 2 * 63 + 255) / 510);
    assert_ok((odd = dmnn_net_with_inputs(net, (uint32_t[]){1}, 1, &error)) &&
              dmnn_encode_rows(odd, &data, 0, 128, 9, codes, &error));
    for (uint32_t i = 0; i < 128; i++)
        assert_int_equal(codes[i], 2 * i + 1);
    assert_refused(dmnn_encode_rows(net, &data, 1, 128, 9, codes, &error), "only 128 patterns");
    assert_refused(dmnn_encode_rows(net, &(dmnn_data){.rows = 1, .inputs = 2, .values = (double[]){0, NAN}}, 0, 1, 9,
                                    codes, &error),
                   "pattern 0, input 1");
    dmnn_net_free(odd);
    dmnn_net_free(net);
}

TEST(test_delay_history_is_independent_of_row_ranges) {
    enum { ROWS = 30000, WIDTH = 12, TEST_ROWS = 3000 };
    static double all_rows[ROWS][WIDTH], part[TEST_ROWS][WIDTH];
    dmnn_error error;
    dmnn_random random = dmnn_random_stream(2, 0);
    dmnn_data *data = dmnn_data_new(ROWS, 1, 1, false, &error), *training, *test, *reordered, *staged;
    for (size_t row = 0; row < ROWS; row++)
        data->values[row] = dmnn_random_unit(&random);
    data->literal = true;
    dmnn_net *net = fit_encoded_network(data, "delay:2,delay:3");
    assert_ok(dmnn_preprocess_rows(net, data, 0, ROWS, *all_rows, &error));
    for (size_t row = 5; row < ROWS; row++)
        assert_true(all_rows[row][WIDTH - 1] == data->values[row - 5]);

    assert_ok(dmnn_data_split(data, (dmnn_holdout){0.1, 1, true}, &training, &test, &error));
    assert_ok(dmnn_preprocess_rows(net, test, 0, TEST_ROWS, *part, &error));
    assert_memory_equal(part, all_rows[ROWS - TEST_ROWS], sizeof part);
    assert_ok(dmnn_preprocess_rows(net, training, 77, TEST_ROWS, *part, &error));
    assert_memory_equal(part, all_rows[77], sizeof part);

    assert_ok(reordered = dmnn_data_select(data, (uint32_t[]){9}, 1, &error));
    assert_refused(dmnn_preprocess_rows(net, reordered, 0, 1, *part, &error), "in their order");
    dmnn_data_free(reordered);
    assert_ok((staged = dmnn_data_staged(net, data, &error)) &&
              (reordered = dmnn_data_select(staged, (uint32_t[]){9}, 1, &error)) &&
              dmnn_preprocess_rows(net, reordered, 0, 1, *part, &error));
    assert_memory_equal(part, all_rows[9], sizeof *part);
    dmnn_data *const all[] = {data, training, test, reordered, staged};
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(all); i++)
        dmnn_data_free(all[i]);
    dmnn_net_free(net);
}

// The codes of a table stored by column come from a shortcut, which must agree with the stages.
TEST(test_category_indices_encode_as_expanded_rows) {
    dmnn_error error;
    dmnn_data *data =
        read_data_or_fail(write_text_file("d.csv", "c,x,k,class\nred,1,u,a\nblue,?,,b\n,4.5,v,a\n"), NO_OPTIONS, NULL);
    assert_int_equal(dmnn_data_get_row_width(data), 3);
    dmnn_net *net = fit_network_or_fail(data);
    uint16_t codes[15];
    double values[15];
    assert_ok(dmnn_encode_rows(net, data, 0, 3, 9, codes, &error) &&
              dmnn_preprocess_rows(net, data, 0, 3, values, &error));
    assert_memory_equal(codes, ((uint16_t[]){0, 255, 0, 255, 0, 255, 0, 128, 0, 0, 0, 0, 255, 0, 255}), sizeof codes);
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(codes); i++)
        assert_int_equal(codes[i], dmnn_input_code(values[i], 9));
    dmnn_net_free(net);
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_stage_formulas),
        cmocka_unit_test(test_spec_errors_and_stage_descriptions),
        cmocka_unit_test(test_input_codes_round_as_weights),
        cmocka_unit_test(test_bytes_are_fractions_of_255),
        cmocka_unit_test(test_delay_history_is_independent_of_row_ranges),
        cmocka_unit_test(test_category_indices_encode_as_expanded_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
