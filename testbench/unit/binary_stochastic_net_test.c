// Mazumdar and Rawal's stochastic binary neurons.
#include "model/classifiers/binary_stochastic_net.h"

#include "testbench/support/unit.h"

// The forward characteristic is a ramp across the range, and the reverse one a triangle.
TEST(test_firing_rates_match_the_characteristics) {
    enum { RANGE = 100, SAMPLE_COUNT = 20000 };
    dmnn_random random = dmnn_random_stream(1, 0);
    for (int32_t x = -150; x <= 150; x += 25) {
        double forward = 0, reverse = 0;
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            forward += dmnn_stochastic_forward(x, RANGE, &random);
            reverse += dmnn_stochastic_reverse(x, RANGE, &random);
        }
        assert_near(forward / SAMPLE_COUNT, fmin(1, fmax(0, (x + RANGE) / (2.0 * RANGE))), 0.025);
        assert_near(reverse / SAMPLE_COUNT, fmax(0, 1 - fabs((double)x) / RANGE), 0.025);
    }
}

static uint32_t count_converged_xor_runs(uint32_t hidden, uint32_t seeds) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_new(4, 2, 1, false, &error);
    assert_ok(data);
    memcpy(data->values, (double[]){0, 0, 0, 1, 1, 0, 1, 1}, 8 * sizeof(double));
    data->targets[1] = data->targets[2] = 1;
    dmnn_stochastic_options options = {.hidden = hidden, .range = 1024, .step = 64, .epochs = 10000, .widest = 4};
    uint32_t learnt = 0;
    for (options.seed = 0; options.seed < seeds; options.seed++) {
        dmnn_stochastic_result result;
        assert_ok(dmnn_stochastic_train(data, &options, &result, &error));
        learnt += result.learnt;
    }
    dmnn_data_free(data);
    return learnt;
}

TEST(test_xor_needs_more_than_one_hidden_neuron) {
    assert_in_range(count_converged_xor_runs(4, 20), 18, 20);
    assert_int_equal(count_converged_xor_runs(1, 2), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_firing_rates_match_the_characteristics),
        cmocka_unit_test(test_xor_needs_more_than_one_hidden_neuron),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
