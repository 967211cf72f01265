// The fast engine against the clock-by-clock reference.
#include <omp.h>

#include "model/engine/fast/fast.h"
#include "model/network/random_network.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

static dmnn_error error;

// A network with patterns, and the counts that it should give: outputs, then hidden neurons.
typedef struct {
    dmnn_image *image;
    size_t patterns, counts;
    uint16_t *inputs, *expected;
    size_t budget;
} test_case;

// Runs the patterns in batches of `step`.
static uint16_t *run_all(dmnn_engine *engine, const test_case *t, size_t step) {
    const dmnn_shape *shape = &t->image->shape;
    uint16_t *counts = malloc(t->counts * sizeof *counts), *hidden = counts + t->patterns * dmnn_outputs(shape);
    assert_ok(engine && counts);
    memset(counts, 0xff, t->counts * sizeof *counts);
    for (size_t first = 0; first < t->patterns; first += step) {
        const dmnn_batch batch = {DMNN_MIN(step, t->patterns - first), t->inputs + first * shape->size[0],
                                  counts + first * dmnn_outputs(shape),
                                  hidden + first * dmnn_shape_get_hidden_count(shape)};
        assert_ok(engine->run(engine, &batch, &error));
    }
    assert_true(engine->seconds > 0);
    dmnn_engine_close(engine);
    return counts;
}

static test_case create_test_case(const dmnn_shape *shape, size_t patterns, dmnn_random *random) {
    dmnn_net *net = dmnn_create_random_network(shape, random, &error);
    assert_ok(net);
    test_case t = {dmnn_image_compile(net, shape->bits, &error),
                   patterns,
                   patterns * (dmnn_outputs(shape) + dmnn_shape_get_hidden_count(shape)),
                   dmnn_create_random_patterns(shape, patterns, random, &error),
                   NULL,
                   1 << 29};
    assert_ok(t.image && t.inputs);
    dmnn_net_free(net);
    return t;
}

static void release_test_case(test_case *t) {
    dmnn_image_free(t->image);
    free(t->inputs);
    free(t->expected);
}

static void expect_counts(const test_case *t, size_t step) {
    uint16_t *counts = run_all(dmnn_fast_open_within(t->image, t->budget, &error), t, step);
    if (memcmp(counts, t->expected, t->counts * sizeof *counts) != 0)
        fail_msg("%s, n = %u, batches of %zu, DMNN_SIMD=%s DMNN_METHOD=%s: counts differ from the expected ones",
                 dmnn_shape_to_string(&t->image->shape).text, t->image->shape.bits, step, getenv("DMNN_SIMD"),
                 getenv("DMNN_METHOD"));
    free(counts);
}

// Each method with each instruction set that this processor has, and then the engine's own choice.
static void expect_counts_every_way(const test_case *t, size_t step) {
    static const char *const sets[] = {"baseline", "avx2", "avx512"}, *const methods[] = {"streams", "pulses"};
    for (size_t s = 0; s < DMNN_ARRAY_SIZE(sets); s++) {
        setenv("DMNN_SIMD", sets[s], 1);
        dmnn_engine *engine = dmnn_fast_open(t->image, &error);
        assert_ok(engine || (s > 0 && strstr(error.message, "this processor lacks")));
        for (size_t m = 0; engine && m < DMNN_ARRAY_SIZE(methods); m++) {
            setenv("DMNN_METHOD", methods[m], 1);
            expect_counts(t, step);
        }
        dmnn_engine_close(engine);
    }
    setenv("DMNN_SIMD", "", 1);
    setenv("DMNN_METHOD", "", 1);
    expect_counts(t, step);
}

static void compare_with_reference(test_case t, size_t step) {
    t.expected = run_all(dmnn_reference_open(t.image, &error), &t, t.patterns);
    expect_counts_every_way(&t, step);
    release_test_case(&t);
}

TEST(test_random_networks_of_every_circuit_match_reference) {
    static const uint32_t widths[] = {1, 2, 3, 4, 5, 7, 9, 31, 32, 33, 63, 64, 65};
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t bits = DMNN_MIN_BITS; bits <= DMNN_MAX_BITS; bits++)
        for (uint32_t round = 0; round < (bits <= 9 ? 2U : 1U) * DMNN_SOURCE_COUNT * DMNN_NEURON_COUNT; round++) {
            dmnn_shape shape = {bits, dmnn_random_below(&random, 2), 1 + (round + bits) % 4,
                                .source = round / DMNN_NEURON_COUNT % DMNN_SOURCE_COUNT,
                                .neuron = round % DMNN_NEURON_COUNT};
            do // until the reference can afford it
                for (uint32_t layer = 0; layer <= shape.layers; layer++)
                    shape.size[layer] = widths[dmnn_random_below(&random, DMNN_ARRAY_SIZE(widths))];
            while (dmnn_shape_get_synapse_count(&shape) << bits > 1 << 21);
            compare_with_reference(create_test_case(&shape, 3, &random), 1 + (round + bits) % 3);
        }
}

TEST(test_batch_sizes_around_vector_width) {
    static const size_t steps[] = {1, 127, 128, 129, 256, 257, 511, 512, 513, 1100};
    dmnn_random random = dmnn_random_stream(2, 0);
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(steps); i++)
        compare_with_reference(
            create_test_case(&(dmnn_shape){6, false, 3, {9, 6, 3, 5}, .neuron = i % 3 == 0}, 1100, &random), steps[i]);
}

TEST(test_all_zero_and_full_scale_weights) {
    dmnn_random random = dmnn_random_stream(3, 0);
    for (int16_t code = -127; code <= 127; code += 127) {
        const test_case t = create_test_case(&(dmnn_shape){8, false, 2, {5, 4, 3}}, 5, &random);
        for (size_t i = 0; i < dmnn_shape_get_synapse_count(&t.image->shape); i++)
            t.image->codes[i] = code;
        compare_with_reference(t, 2);
    }
}

// Every product is at its extreme, with either sign in either byte of a packed table entry. The shift keeps the counts
// between the clamps.
TEST(test_sum_of_full_scale_products_does_not_overflow) {
    enum { INPUT_COUNT = 43, NEURON_COUNT = 97 };
    dmnn_random random = dmnn_random_stream(8, 0);
    for (uint32_t bits = DMNN_MIN_BITS; bits <= 12; bits += bits < 6 ? 1 : 6) {
        const test_case t = create_test_case(
            &(dmnn_shape){bits, false, 1, {INPUT_COUNT, NEURON_COUNT}, .neuron = DMNN_NEURON_SUM}, 1, &random);
        const int16_t period = (int16_t)dmnn_get_window_length(bits);
        t.image->shape.scale[1] = (dmnn_layer_scale){7, (uint32_t)period / 2};
        for (size_t i = 0; i < dmnn_shape_get_synapse_count(&t.image->shape); i++)
            t.image->codes[i] = (int16_t)(i / (INPUT_COUNT + 1) % 5 < 2 ? period : -period);
        for (size_t i = 0; i < INPUT_COUNT; i++)
            t.inputs[i] = (uint16_t)period;
        compare_with_reference(t, 1);
    }
}

TEST(test_maximum_layer_width) {
    dmnn_random random = dmnn_random_stream(4, 0);
    for (uint32_t inputs = DMNN_MAX_LAYER_WIDTH - 1; inputs <= DMNN_MAX_LAYER_WIDTH; inputs++) {
        test_case t = create_test_case(&(dmnn_shape){4, false, 1, {inputs, 1}}, 2, &random);
        t.image->codes[inputs - 1] = 5;
        t.image->codes[inputs] = -2;
        t.expected = run_all(dmnn_reference_open(t.image, &error), &t, t.patterns);
        expect_counts(&t, 2);
        setenv("DMNN_METHOD", "pulses", 1);
        if (inputs < DMNN_MAX_LAYER_WIDTH)
            expect_counts(&t, 2);
        else
            assert_refused(dmnn_fast_open(t.image, &error), "too wide");
        setenv("DMNN_METHOD", "", 1);
        release_test_case(&t);
    }
}

// From a budget for a neuron or two at a time, to one for the whole network.
TEST(test_counts_are_independent_of_memory_budget) {
    dmnn_random random = dmnn_random_stream(7, 0);
    test_case t = create_test_case(&(dmnn_shape){10, false, 3, {6, 13, 9, 5}}, 150, &random);
    t.expected = run_all(dmnn_reference_open(t.image, &error), &t, t.patterns);
    for (t.budget = 16000; t.budget < 500000; t.budget *= 3)
        expect_counts_every_way(&t, 140);
    release_test_case(&t);
}

TEST(test_counts_are_independent_of_thread_count) {
    dmnn_random random = dmnn_random_stream(5, 0);
    test_case t = create_test_case(&(dmnn_shape){9, false, 2, {35, 30, 10}}, 6000, &random);
    omp_set_num_threads(1);
    t.expected = run_all(dmnn_fast_open(t.image, &error), &t, t.patterns);
    omp_set_num_threads(3);
    expect_counts_every_way(&t, t.patterns);
#pragma omp parallel num_threads(2)
    expect_counts(&t, t.patterns);
    release_test_case(&t);
}

TEST(test_unknown_environment_settings_are_refused) {
    dmnn_random random = dmnn_random_stream(6, 0);
    test_case t = create_test_case(&(dmnn_shape){9, false, 1, {1, 1}}, 1, &random);
    setenv("DMNN_METHOD", "guess", 1);
    assert_refused(dmnn_fast_open(t.image, &error), "it can be streams or pulses");
    setenv("DMNN_SIMD", "mmx", 1);
    assert_refused(dmnn_fast_open(t.image, &error), "it can be baseline, avx2 or avx512");
    release_test_case(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_networks_of_every_circuit_match_reference),
        cmocka_unit_test(test_batch_sizes_around_vector_width),
        cmocka_unit_test(test_all_zero_and_full_scale_weights),
        cmocka_unit_test(test_sum_of_full_scale_products_does_not_overflow),
        cmocka_unit_test(test_maximum_layer_width),
        cmocka_unit_test(test_counts_are_independent_of_memory_budget),
        cmocka_unit_test(test_counts_are_independent_of_thread_count),
        cmocka_unit_test(test_unknown_environment_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
