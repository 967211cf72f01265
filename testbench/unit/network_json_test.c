#include <locale.h>
#include <unistd.h>

#include "model/network/random_network.h"
#include "model/spec/lfsr.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/files.h"

static void assert_same_file(const char *path, const char *other) {
    char text[2][4096] = {"", ""};
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(i ? other : path, "r");
        assert_non_null(file);
        assert_true(fread(text[i], 1, sizeof text[i] - 1, file) > 0);
        fclose(file);
    }
    assert_string_equal(text[0], text[1]);
}

// A copy must write the very text that was read.
static dmnn_net *read_pinned(const char *text) {
    dmnn_error error;
    dmnn_net *net = dmnn_net_read(write_text_file("in.json", text), &error), *copy;
    assert_ok(net && (copy = dmnn_net_copy(net, &error)) && dmnn_net_write(copy, "out.json", &error));
    assert_same_file("out.json", "in.json");
    dmnn_net_free(copy);
    return net;
}

TEST(test_version_1_classifier_round_trip) {
    dmnn_error error;
    dmnn_net *net = read_pinned(PINNED_CLASSIFIER);
    assert_string_equal(dmnn_shape_to_string(&net->shape).text, "3x1x2");
    assert_true(net->shape.bits == 6 && net->exact && !net->sigmoid && !net->shape.shared);
    assert_memory_equal(net->weights, ((double[]){1, -1, 0.1, 0.1 + 0.2, 0, -1e-9, 0.5}), 7 * sizeof(double));
    assert_memory_equal(net->seeds, ((uint16_t[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 31}), 10 * sizeof(uint16_t));
    assert_string_equal(net->classes[0], "a \"b\"");
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", "\xc3\xa9,1,red\n\xc3\xa9,?,blue\n\xc3\xa9,7,blue\n"),
                                        NO_OPTIONS, net);
    assert_data(data, 3, 3, 2, (double[]){1, 0, 1, 0, 1, 2.5, 1, 0, 0, 1, 7, 1, 0, 0, 1});
    // The first ramps of the table's entry, and of the row before's (2x - 1)^2, where x is 1/4, 7/16 and 1.
    double values[6];
    assert_refused(dmnn_preprocess_rows(net, data, 0, 3, values, &error), "an exact network takes only 0 and 1");
    net->exact = false;
    assert_ok(dmnn_preprocess_rows(net, data, 0, 3, values, &error));
    assert_memory_equal(values, ((double[]){0.5, 0.5, 0, 0.5, 1, 1 / 32.0}), sizeof values);
    dmnn_data_free(data);
    dmnn_net_free(net);
}

TEST(test_version_1_regressor_round_trip) {
    dmnn_net *net = read_pinned(PINNED_REGRESSOR);
    assert_true(net->sigmoid && net->shape.shared && net->weights[1] == -20);
    assert_memory_equal(net->seeds, ((uint16_t[]){10, 255, 10, 255, 3}), 5 * sizeof(uint16_t));
    const dmnn_target y = dmnn_net_get_target(net, 0), z = dmnn_net_get_target(net, 1);
    assert_string_equal(y.name, "y");
    assert_true(y.low == -5 && y.high == 15 && z.low == 0 && z.high == 1);
    dmnn_net_free(net);
}

TEST(test_random_networks_round_trip) {
    dmnn_error error;
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t bits = DMNN_MIN_BITS; bits <= DMNN_MAX_BITS; bits++) {
        const dmnn_shape shape = {bits, bits % 2, 1 + bits % 3, {bits, 7, 1, 4}};
        dmnn_net *net = dmnn_create_random_network(&shape, &random, &error), *reread;
        assert_ok(net && dmnn_net_write(net, "n.json", &error) && (reread = dmnn_net_read("n.json", &error)));
        assert_string_equal(dmnn_shape_to_string(&reread->shape).text, dmnn_shape_to_string(&shape).text);
        assert_memory_equal(reread->weights, net->weights, dmnn_shape_get_synapse_count(&shape) * sizeof *net->weights);
        assert_memory_equal(reread->seeds, net->seeds, dmnn_shape_get_seed_count(&shape) * sizeof *net->seeds);
        dmnn_net_free(reread);
        dmnn_net_free(net);
    }
}

#define HEAD "{`format`: `dmnn`, `version`: 1, `bits`: 9, "
#define WITH(keys) HEAD keys ", `layers`: [{`weights`: [[1, 0, 0]]}]}"
#define LAYERS(layers) HEAD "`layers`: [" layers "]}"

TEST(test_errors_name_cause) {
    static const char *const cases[][2] = {
        {"", "n.json: the file is empty"},
        {"[1]", "not a network file"},
        {HEAD "\n`layers`: [{", "n.json:2: "},
        {"{`format`: `dmnn`, `version`: 3, `new`: 1}", "format version 3"},
        {"{`format`: `dmnn`, `version`: 1, `bits`: 8.5}", "\"bits\" must be a non-negative integer"},
        {"{`format`: `dmnn`, `version`: 1, `bits`: 17, `layers`: [{`weights`: [[0, 0]]}]}", "17 bits"},
        {WITH("`bits`: 9"), "duplicate"},
        {WITH("`bit`: 9"), "unknown key \"bit\""},
        {WITH("`lfsr`: true"), "\"own\" or \"shared\""},
        {WITH("`exact`: true"), "with seeds"},
        {WITH("`classes`: [`a`, `b`]"), "a name per output"},
        {WITH("`classes`: [1]"), "text in quotes"},
        {WITH("`classes`: [`a`], `targets`: [{}]"), "not both"},
        {WITH("`classes`: [`a\\nb`]"), "control character"},
        {WITH("`class_after`: 3"), "class_after"},
        {WITH("`clustered`: true"), "needs \"classes\""},
        {WITH("`clustered`: 1, `classes`: [`a`]"), "true or false"},
        {WITH("`targets`: [{`low`: 2}]"), "must be below"},
        {WITH("`columns`: [{}]"), "makes 2 values, not 1"},
        {WITH("`columns`: [{`name`: `a`}, {`name`: `a`}]"), "appears twice"},
        {WITH("`columns`: [{`name`: `a`}, {}]"), "all entries or none"},
        {WITH("`stages`: [{`kind`: `cube`}]"), "stage 0: 'cube'"},
        {WITH("`stages`: [{`kind`: `square`, `inputs`: 2}]"), "gives 4 values, but layer 1 takes 2"},
        {WITH("`stages`: [{`kind`: `scale`, `inputs`: 2, `low`: [0, 1], `high`: [1, 1]}]"), "input 1: cannot scale"},
        {WITH("`stages`: [{`kind`: `select`, `inputs`: 2, `keep`: [0, 2]}]"), "no input 2"},
        {WITH("`stages`: [{`kind`: `delay`, `inputs`: 2, `steps`: 4000000000}]"), "1 to 65535"},
        {WITH("`stages`: [{`kind`: `lut`, `inputs`: 1, `levels`: 9999, `from`: [[0, 0, 0]]}]"), "the limit is"},
        {LAYERS(""), "0 layers"},
        {LAYERS("{`weights`: [[1.7, 0]]}"), "n.json: layer 1, neuron 0: weight 1.7 is outside [-1, 1]"},
        {LAYERS("{`weights`: [[NaN, 0]]}"), "n.json:1: "},
        {LAYERS("{`weights`: [[1, `0`]]}"), "entry 1 is not a number"},
        {LAYERS("{`weights`: [[1, 0]]}, {`weights`: [[1, 0], [1]]}"), "layer 2: neuron 1"},
        {LAYERS("{`weights`: [[1, 0]], `seeds`: [[1, 1]]}"), "give both"},
        {LAYERS("{`weights`: [[1, 0]], `seeds`: [[1, 0]], `input_seeds`: [1]}"), "seed 0 is outside 1 to 255"},
        {LAYERS("{`weights`: [[1, 0]], `seeds`: [[1, 1]], `input_seeds`: [256]}"), "input 0: seed 256"},
    };
    dmnn_error error;
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++)
        assert_refused(dmnn_net_read(write_text_file("n.json", cases[i][0]), &error), cases[i][1]);
}

TEST(test_writer_validates_network) {
    dmnn_error error;
    dmnn_net *net = read_pinned(PINNED_REGRESSOR);
    net->weights[2] = NAN;
    assert_refused(dmnn_net_write(net, "out.json", &error), "layer 1, neuron 1");
    net->weights[2] = 0;
    net->seeds[2] = 11;
    assert_refused(dmnn_net_write(net, "out.json", &error), "the same seeds");
    assert_same_file("out.json", "in.json");
    dmnn_net_free(net);
    net = read_pinned(PINNED_CLASSIFIER);
    net->classes[1][1] = '\0';
    assert_refused(dmnn_net_write(net, "out.json", &error), "UTF-8");
    dmnn_net_free(net);
}

TEST(test_derived_network_keeps_applicable_metadata) {
    dmnn_error error;
    dmnn_net *net = read_pinned(PINNED_CLASSIFIER), *wider, *narrower;
    assert_refused(dmnn_net_new_with_shape(net, &(dmnn_shape){9, false, 1, {3, 2}}, &error), "3 inputs");
    assert_ok(wider = dmnn_net_new_with_shape(net, &(dmnn_shape){9, false, 1, {2, 5}}, &error));
    assert_true(!wider->classes && !wider->seeds && wider->stage_count == 6);
    assert_ok(narrower = dmnn_net_with_inputs(net, (uint32_t[]){1}, 1, &error));
    assert_true(narrower->shape.size[0] == 1 && narrower->stage_count == 6 && narrower->stages[5].indices[0] == 24);
    assert_string_equal(narrower->classes[1], net->classes[1]);
    assert_refused(dmnn_net_with_inputs(net, (uint32_t[]){2}, 1, &error), "no input");
    dmnn_net_free(net);
    assert_ok(dmnn_net_write(wider, "out.json", &error) && dmnn_net_write(narrower, "out.json", &error));
    dmnn_net_free(wider);
    dmnn_net_free(narrower);
}

TEST(test_decimal_comma_locale_has_no_effect) {
    write_text_file("comma", "LC_NUMERIC\ndecimal_point `,`\nthousands_sep ``\ngrouping -1\nEND LC_NUMERIC\n");
    write_text_file("ascii", "<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
    char directory[4096];
    assert_int_not_equal(system("localedef -c --quiet -f ./ascii -i ./comma ./comma_locale"), -1);
    assert_int_equal(setenv("LOCPATH", getcwd(directory, sizeof directory), 1), 0);
    assert_non_null(setlocale(LC_NUMERIC, "comma_locale"));
    unsetenv("LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
    dmnn_net_free(read_pinned(PINNED_CLASSIFIER));
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", "-1.5,a\n2.5e-1,b\n"), NO_OPTIONS, NULL);
    assert_data(data, 2, 1, 2, (double[]){-1.5, 1, 0, 0.25, 0, 1});
    dmnn_data_free(data);
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_version_1_classifier_round_trip),
        cmocka_unit_test(test_version_1_regressor_round_trip),
        cmocka_unit_test(test_random_networks_round_trip),
        cmocka_unit_test(test_errors_name_cause),
        cmocka_unit_test(test_writer_validates_network),
        cmocka_unit_test(test_derived_network_keeps_applicable_metadata),
        cmocka_unit_test(test_decimal_comma_locale_has_no_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
