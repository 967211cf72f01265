// The random tests: each draws a shape, and runs random networks and patterns on it in lockstep.
#include "model/util/macros.h"
#include "sim/regress/test_case.h"

// The shapes repeat their kinds in rounds. In each, Kim's machine takes every register length, and then come the other
// pairs of source and neuron.
enum { LENGTH_COUNT = DMNN_MAX_BITS - DMNN_MIN_BITS + 1 };
enum { ROUND_LENGTH = LENGTH_COUNT + DMNN_SOURCE_COUNT * DMNN_NEURON_COUNT - 1 };

// Register length, depth, sharing and the widest layer cycle with `index`, so that a few tests reach every value of
// each. The widest layer lies at the boundary of a machine word. The others are narrower where simulation is slow.
static dmnn_shape draw_shape(uint32_t index, const regress_options *options, dmnn_random *random) {
    static const uint32_t boundary_widths[] = {33, 64, 31, 65, 32, 63};
    const uint32_t cycle = index / DMNN_ARRAY_SIZE(boundary_widths), position = index % ROUND_LENGTH;
    const uint32_t pair = position < LENGTH_COUNT ? 0 : position + 1 - LENGTH_COUNT;
    // Compile time grows with the layers, so the first round, which is the default, has few deep shapes.
    const uint32_t max_layers = index < 4 || index >= ROUND_LENGTH ? 4 : (pair && index + 1 < ROUND_LENGTH ? 1 : 2);
    dmnn_shape shape = {.bits = DMNN_MIN_BITS + index % LENGTH_COUNT,
                        .shared = (index + cycle) % 3 == 2,
                        .layers = 1 + index % max_layers,
                        .source = pair % DMNN_SOURCE_COUNT,
                        .neuron = pair % DMNN_NEURON_COUNT};
    for (uint32_t layer = 0; layer <= shape.layers; layer++)
        shape.size[layer] = 1 + dmnn_random_below(random, shape.bits <= 6 && !pair ? 40 : shape.bits <= 11 ? 10 : 2);
    const uint32_t widest_layers[] = {shape.layers, 0, 1 + dmnn_random_below(random, DMNN_MAX(shape.layers - 1, 1U))};
    const uint32_t widest = widest_layers[cycle % 3];
    shape.size[widest] = boundary_widths[index % DMNN_ARRAY_SIZE(boundary_widths)];
    // Some layers have more than 4,096 synapses, so that they load by rows behind gated clocks (dmnn_large_grid.vh).
    if ((position == 0 || position == 5) && shape.bits <= 9 && widest > 0)
        shape.size[widest - 1] = 4096 / shape.size[widest];
    regress_clear_unsupported_options(&shape, options);
    return shape;
}

static bool describe_test(regress_test *test, const regress_options *options) {
    snprintf(test->name, sizeof test->name, "random.%u", test->index);
    dmnn_random random = regress_get_random_stream(test, options);
    const dmnn_shape shape = draw_shape(test->index, options, &random);
    dmnn_string_copy(test->summary, sizeof test->summary, regress_describe_shape(&shape).text);
    return true;
}

static bool run_cases(const regress_test *test, const regress_options *options, test_case *failure, dmnn_error *error) {
    dmnn_random random = regress_get_random_stream(test, options);
    const dmnn_shape shape = draw_shape(test->index, options, &random);
    return test_case_run_random(&shape, options->rtl_directory, random, failure, error);
}

static bool run_test(const regress_test *test, const regress_options *options, dmnn_error *error) {
    test_case failure;
    const bool passed = run_cases(test, options, &failure, error);
    test_case_release(&failure);
    return passed;
}

static bool save_failure(const regress_test *test, const regress_options *options, regress_saved_failure *saved,
                         dmnn_error *error) {
    test_case failure;
    return !run_cases(test, options, &failure, error) && test_case_save_failure(failure, test, options, saved, error);
}

const regress_group regress_random_group = {"random", false, describe_test, run_test, save_failure};
