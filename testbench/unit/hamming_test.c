#include "model/classifiers/hamming_maxnet.h"

#include "model/eval/evaluate.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

// Row r of the data is the bits of patterns[r], in class r % classes.
static dmnn_data *create_binary_data(const uint32_t *patterns, size_t rows, uint32_t inputs, uint32_t classes) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_new(rows, inputs, classes, true, &error);
    assert_ok(data);
    for (size_t row = 0; row < rows; row++) {
        data->labels[row] = (uint32_t)row % classes;
        for (uint32_t i = 0; i < inputs; i++)
            data->values[row * inputs + i] = patterns[row] >> i & 1;
    }
    return data;
}

static dmnn_hamming *create_hamming_network(const uint32_t *patterns, uint32_t rows, uint32_t inputs) {
    dmnn_error error;
    dmnn_data *data = create_binary_data(patterns, rows, inputs, rows);
    dmnn_hamming *network = dmnn_hamming_new(data, &error);
    assert_ok(network);
    dmnn_data_free(data);
    return network;
}

// The patterns of weights/signs_standin.csv, a row of pixels per octal digit.
static const uint32_t signs[] = {055752, 071117, 011317, 025444, 022227, 075555, 055255, 002720};

// Squared cosines compared as integers, so that a tie is exact.
static int32_t find_largest_cosine(uint32_t input) {
    int32_t winner = DMNN_MAXNET_TIE;
    int numerator = -1, denominator = 1;
    for (int32_t j = 0; j < 8; j++) {
        const int overlap = __builtin_popcount(input & signs[j]), ones = __builtin_popcount(signs[j]);
        const int difference = overlap * overlap * denominator - numerator * ones;
        if (difference >= 0) {
            winner = difference ? j : DMNN_MAXNET_TIE;
            numerator = overlap * overlap;
            denominator = ones;
        }
    }
    return winner;
}

TEST(test_the_maxnet_finds_the_largest_cosine_or_the_tie_on_every_input) {
    dmnn_hamming *network = create_hamming_network(signs, 8, 15);
    uint32_t ties = 0;
    for (uint32_t bits = 0; bits < 1 << 15; bits++) {
        double input[15];
        for (uint32_t i = 0; i < 15; i++)
            input[i] = bits >> i & 1;
        assert_int_equal(dmnn_hamming_classify(network, input, 1000), find_largest_cosine(bits));
        ties += find_largest_cosine(bits) == DMNN_MAXNET_TIE;
    }
    assert_true(ties > 100);
    dmnn_hamming_free(network);
}

TEST(test_a_cycle_follows_the_papers_weights) {
    dmnn_hamming *network = create_hamming_network((uint32_t[]){1, 2}, 2, 2);
    assert_int_equal(dmnn_hamming_load_input(network, (double[]){4, 3}), DMNN_MAXNET_UNDECIDED);
    assert_near(network->activity[0], 0.8, 1e-12);
    assert_int_equal(dmnn_maxnet_run_cycle(network), DMNN_MAXNET_UNDECIDED);
    assert_near(network->activity[0], (0.8 - 0.6 / 2) / sqrt(1.25), 1e-12);
    assert_near(network->activity[1], (0.6 - 0.8 / 2) / sqrt(1.25), 1e-12);
    assert_int_equal(dmnn_maxnet_run_cycle(network), 0);
    assert_int_equal(dmnn_hamming_classify(network, (double[]){4, 3}, 1), DMNN_MAXNET_UNDECIDED);
    dmnn_hamming_free(network);
}

TEST(test_noise_breaks_ties_evenly_and_keeps_clear_winners) {
    dmnn_hamming *network = create_hamming_network((uint32_t[]){1, 2}, 2, 2);
    network->noise = 0.05;
    int32_t second_wins = 0;
    for (int trial = 0; trial < 1000; trial++) {
        const int32_t winner = dmnn_hamming_classify(network, (double[]){1, 1}, 1000);
        assert_in_range(winner, 0, 1);
        second_wins += winner;
        assert_int_equal(dmnn_hamming_classify(network, (double[]){1, 2}, 1000), 1);
    }
    assert_in_range(second_wins, 420, 580);
    dmnn_hamming_free(network);
}

static void expect_exact_counts(const dmnn_data *stored, const dmnn_data *queries, uint32_t bits, bool shared) {
    dmnn_error error;
    dmnn_net *net = dmnn_hamming_compile(stored, bits, shared, &error);
    assert_ok(net);
    dmnn_image *image = dmnn_image_compile(net, bits, &error);
    assert_ok(image);
    dmnn_engine *engine = dmnn_fast_open(image, &error);
    assert_ok(engine);
    uint16_t *counts = dmnn_run_data(engine, net, queries, bits, &error);
    assert_ok(counts);
    for (size_t index = 0; index < queries->rows * stored->outputs; index++) {
        uint32_t min = UINT32_MAX;
        for (size_t row = index % stored->outputs; row < stored->rows; row += stored->outputs) {
            uint32_t distance = 0;
            for (uint32_t i = 0; i < stored->inputs; i++)
                distance += dmnn_data_input(stored, row, i) != dmnn_data_input(queries, index / stored->outputs, i);
            min = DMNN_MIN(min, distance);
        }
        assert_int_equal(counts[index], dmnn_get_window_length(bits) - min);
    }
    free(counts);
    dmnn_engine_close(engine);
    dmnn_image_free(image);
    dmnn_net_free(net);
}

TEST(test_a_count_is_the_window_less_the_distance_to_the_nearest_of_its_class) {
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t trial = 0; trial < 66; trial++) {
        const uint32_t bits = DMNN_MIN_BITS + trial % 11, max = DMNN_MIN(dmnn_get_window_length(bits), 31U);
        const uint32_t inputs = trial < 11 ? max : 1 + dmnn_random_below(&random, max);
        const uint32_t classes = 2 + dmnn_random_below(&random, 11), rows = classes + trial % 3 * 9;
        uint32_t patterns[64];
        for (size_t i = 0; i < DMNN_ARRAY_SIZE(patterns); i++)
            patterns[i] = (uint32_t)dmnn_random_next(&random);
        patterns[63] = ~patterns[0];
        dmnn_data *stored = create_binary_data(patterns, rows, inputs, classes);
        dmnn_data *queries = create_binary_data(patterns, DMNN_ARRAY_SIZE(patterns), inputs, classes);
        expect_exact_counts(stored, queries, bits, trial % 2);
        dmnn_data_free(stored);
        dmnn_data_free(queries);
    }
}

TEST(test_invalid_patterns_are_rejected) {
    dmnn_error error;
    dmnn_data *data = create_binary_data((uint32_t[]){5, 0, 3}, 3, 8, 3);
    assert_refused(dmnn_hamming_new(data, &error), "pattern 1 is all zeros");
    assert_refused(dmnn_hamming_compile(data, 4, false, &error), "use 5 bits or more");
    data->values[2 * 8 + 2] = 0.5;
    assert_refused(dmnn_hamming_compile(data, 9, false, &error), "pattern 2");
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_maxnet_finds_the_largest_cosine_or_the_tie_on_every_input),
        cmocka_unit_test(test_a_cycle_follows_the_papers_weights),
        cmocka_unit_test(test_noise_breaks_ties_evenly_and_keeps_clear_winners),
        cmocka_unit_test(test_a_count_is_the_window_less_the_distance_to_the_nearest_of_its_class),
        cmocka_unit_test(test_invalid_patterns_are_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
