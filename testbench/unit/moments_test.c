// The hypergeometric model against GSL, against streams that are really shuffled, and against a worked example.
#include <gsl/gsl_randist.h>

#include "model/spec/moments.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

enum { BITS = 6, PERIOD = 31, TRIALS = 20000 };

// A stream of `pulses` pulses in PERIOD slots, a bit a slot.
static uint32_t shuffled(uint32_t pulses, dmnn_random *random) {
    uint32_t order[PERIOD], stream = 0;
    dmnn_random_fill_permutation(random, order, PERIOD);
    for (uint32_t i = 0; i < pulses; i++)
        stream |= 1U << order[i];
    return stream;
}

static uint16_t shuffled_neuron(const int16_t *codes, const uint16_t *inputs, uint32_t count, dmnn_random *random) {
    uint32_t lines[2] = {0};
    for (uint32_t c = 0; c <= count; c++) {
        const uint32_t input = shuffled(c < count ? inputs[c] : PERIOD, random);
        lines[codes[c] < 0] |= input & shuffled((uint32_t)abs(codes[c]), random);
    }
    return (uint16_t)__builtin_popcount(lines[0] & ~lines[1]);
}

// Within five standard errors; that of a variance is about sqrt(2 / TRIALS) of it.
static void expect_moments(const uint16_t *counts, dmnn_moments model) {
    double mean = 0, variance = 0;
    for (size_t i = 0; i < TRIALS; i++)
        mean += counts[i] / (double)TRIALS;
    for (size_t i = 0; i < TRIALS; i++)
        variance += pow(counts[i] - mean, 2) / (TRIALS - 1);
    assert_near(mean, model.mean, 5 * sqrt(model.variance / TRIALS) + 1e-6);
    assert_near(variance, model.variance, 5 * sqrt(2.0 / TRIALS) * model.variance + 0.01);
}

TEST(distribution_agrees_with_gsl) {
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t round = 0; round < 65; round++) {
        const uint32_t slots = dmnn_get_window_length(DMNN_MIN_BITS + round % 13);
        const uint32_t a = dmnn_random_below(&random, slots + 1), b = dmnn_random_below(&random, slots + 1);
        for (uint32_t overlap = 0; overlap <= slots + 1; overlap += 1 + slots / 512) {
            const double expected = gsl_ran_hypergeometric_pdf(overlap, a, slots - a, b);
            assert_near(dmnn_compute_hypergeometric_pmf(slots, a, b, overlap), expected, 1e-8 * expected + 1e-300);
        }
    }
}

TEST(one_synapse_has_the_moments_of_the_distribution) {
    for (int16_t weight = 0; weight <= (int16_t)PERIOD; weight++)
        for (uint16_t input = 0; input <= (uint16_t)PERIOD; input++) {
            double mean = 0, square = 0;
            for (uint32_t k = 0; k <= PERIOD; k++) {
                const double chance = dmnn_compute_hypergeometric_pmf(PERIOD, (uint32_t)weight, input, k);
                mean += k * chance;
                square += k * k * chance;
            }
            const dmnn_moments moments = dmnn_neuron_moments(BITS, (int16_t[]){weight, 0}, &input, 1);
            assert_near(moments.mean, mean, 1e-9);
            assert_near(moments.variance, square - mean * mean, 1e-9);
        }
}

TEST(the_worked_example) {
    const dmnn_moments moments =
        dmnn_neuron_moments(9, (int16_t[]){120, 60, 200, -40, -30, 0}, (uint16_t[]){200, 128, 255, 90, 170}, 5);
    assert_near(moments.mean, 195.35, 0.005);
    assert_near(moments.variance, 21.72, 0.005);
}

TEST(neurons_agree_with_shuffled_streams) {
    dmnn_random random = dmnn_random_stream(2, 0);
    for (uint32_t count = 1; count <= 6; count++) {
        int16_t codes[7];
        uint16_t inputs[7], counts[TRIALS];
        for (uint32_t c = 0; c <= count; c++) {
            codes[c] = (int16_t)((c % 3 == 1 ? -1 : 1) * (int32_t)dmnn_random_below(&random, 20));
            inputs[c] = (uint16_t)dmnn_random_below(&random, PERIOD + 1);
        }
        for (size_t i = 0; i < TRIALS; i++)
            counts[i] = shuffled_neuron(codes, inputs, count, &random);
        expect_moments(counts, dmnn_neuron_moments(BITS, codes, inputs, count));
    }
}

TEST(outputs_include_the_hidden_noise) {
    dmnn_error error;
    dmnn_random random = dmnn_random_stream(3, 0);
    int16_t codes[] = {20, -12, 5, -9, 25, 3, 30, -24, 2};
    const uint16_t inputs[] = {17, 14};
    uint16_t counts[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        const uint16_t hidden[] = {shuffled_neuron(codes, inputs, 2, &random),
                                   shuffled_neuron(codes + 3, inputs, 2, &random)};
        counts[i] = shuffled_neuron(codes + 6, hidden, 2, &random);
    }
    dmnn_moments output;
    assert_ok(dmnn_output_moments(&(dmnn_image){{BITS, false, 2, {2, 2, 1}}, codes, NULL}, inputs, &output, &error));
    expect_moments(counts, output);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distribution_agrees_with_gsl),
        cmocka_unit_test(one_synapse_has_the_moments_of_the_distribution),
        cmocka_unit_test(the_worked_example),
        cmocka_unit_test(neurons_agree_with_shuffled_streams),
        cmocka_unit_test(outputs_include_the_hidden_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
