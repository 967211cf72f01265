// Convolution and pooling in every engine, against a direct implementation of docs/model.md that shares no indexing
// with the library.
#include <omp.h>

#include "model/eval/evaluate.h"
#include "model/eval/statistical_check.h"
#include "model/network/random_network.h"
#include "model/spec/feature_map.h"
#include "model/spec/random_source.h"
#include "testbench/support/fault_injection.h"
#include "testbench/support/unit.h"

static dmnn_error error;

enum { MAX_VALUES = 1 << 14 };

typedef struct {
    int height, width, channels;
    double values[MAX_VALUES];
} direct_map;

// One neuron's inputs, and where its weights and seeds start.
typedef struct {
    uint32_t layer, input_count;
    double inputs[MAX_VALUES];
    size_t synapse, input_seed;
} direct_neuron;

typedef struct {
    dmnn_net *net;
    dmnn_image *image;
    dmnn_source_table *sources;
    size_t pattern_count;
    uint16_t *inputs;
} test_case;

typedef double neuron_function(const test_case *test, const direct_neuron *neuron);

static bool is_pulse(const test_case *test, uint32_t slot, uint16_t seed, uint32_t clock, double value) {
    const dmnn_source_cycle *cycle = &test->sources->slots[slot];
    return value >= cycle->numbers[cycle->seed_phases[seed] + clock];
}

static double compute_count(const test_case *test, const direct_neuron *neuron) {
    const dmnn_shape *shape = &test->image->shape;
    const uint16_t *seeds = test->image->seeds;
    const uint32_t period = dmnn_get_window_length(shape->bits);
    double sum = 0;
    for (uint32_t clock = 0; clock < period; clock++) {
        int pulses[2] = {0};
        for (uint32_t column = 0; column <= neuron->input_count; column++) {
            const int code = test->image->codes[neuron->synapse + column];
            pulses[code < 0] +=
                is_pulse(test, 2 * ((neuron->layer + column) % 8), seeds[neuron->synapse + column], clock, abs(code)) &&
                (column == neuron->input_count ||
                 is_pulse(test, 2 * ((neuron->layer - 1 + column) % 8) + 1, seeds[neuron->input_seed + column], clock,
                          neuron->inputs[column]));
        }
        sum += shape->neuron == DMNN_NEURON_SUM ? pulses[0] - pulses[1] : pulses[0] && !pulses[1];
    }
    const dmnn_layer_scale scale = shape->scale[neuron->layer];
    return fmin(fmax(floor(ldexp(sum, -(int)scale.shift)) + scale.offset, 0), period);
}

static double compute_expected_value(const test_case *test, const direct_neuron *neuron) {
    const dmnn_shape *shape = &test->net->shape;
    double sum = 0, low_probability[2] = {1, 1};
    for (uint32_t column = 0; column <= neuron->input_count; column++) {
        const double product =
            test->net->weights[neuron->synapse + column] * (column < neuron->input_count ? neuron->inputs[column] : 1);
        sum += product;
        low_probability[product < 0] *= 1 - fabs(product);
    }
    const dmnn_layer_scale scale = shape->scale[neuron->layer];
    if (shape->neuron == DMNN_NEURON_OR)
        return (1 - low_probability[0]) * low_probability[1];
    return fmin(fmax(ldexp(sum, -(int)scale.shift) + scale.offset / (double)dmnn_get_window_length(shape->bits), 0), 1);
}

// An element of `map` after pooling, or 0 in the padding.
static double get_pooled_value(const direct_map *map, int pool, int row, int column, int channel) {
    double maximum = 0;
    if (row < 0 || column < 0 || row >= map->height / pool || column >= map->width / pool)
        return 0;
    for (int y = row * pool; y < (row + 1) * pool; y++)
        for (int x = column * pool; x < (column + 1) * pool; x++)
            maximum = fmax(maximum, map->values[(y * map->width + x) * map->channels + channel]);
    return maximum;
}

// Replaces `map` with the output of neuron->layer, and advances `neuron` to the next layer.
static void run_direct_layer(const test_case *test, neuron_function *compute, direct_map *map, direct_neuron *neuron) {
    static direct_map output;
    const dmnn_layer_geometry geometry = test->net->shape.geometry[neuron->layer];
    const int pool = geometry.pool ? (int)geometry.pool : 1, stride = geometry.kernel ? (int)geometry.stride : 1,
              padding = (int)geometry.padding, height = map->height / pool, width = map->width / pool;
    const int patch_height = geometry.kernel ? (int)geometry.kernel : height,
              patch_width = geometry.kernel ? (int)geometry.kernel : width;
    const size_t first_synapse = neuron->synapse;
    size_t count = 0;
    output.height = 0;
    output.channels = (int)test->net->shape.size[neuron->layer];
    for (int top = -padding; top + patch_height <= height + padding; top += stride, output.height++) {
        output.width = 0;
        for (int left = -padding; left + patch_width <= width + padding; left += stride, output.width++) {
            neuron->input_count = 0;
            for (int y = top; y < top + patch_height; y++)
                for (int x = left; x < left + patch_width; x++)
                    for (int channel = 0; channel < map->channels; channel++)
                        neuron->inputs[neuron->input_count++] = get_pooled_value(map, pool, y, x, channel);
            neuron->synapse = first_synapse;
            for (int filter = 0; filter < output.channels; filter++, neuron->synapse += neuron->input_count + 1)
                output.values[count++] = compute(test, neuron);
        }
    }
    neuron->input_seed += neuron->input_count;
    neuron->layer++;
    *map = output;
}

// Fills an array over units, whose inputs are already in it.
static void run_direct(const test_case *test, neuron_function *compute, double *units) {
    static direct_map map;
    static direct_neuron neuron;
    const dmnn_shape *shape = &test->net->shape;
    map = (direct_map){(int)shape->input_shape.height, (int)shape->input_shape.width, (int)shape->input_shape.channels};
    neuron = (direct_neuron){.layer = 1, .input_seed = dmnn_shape_get_synapse_count(shape)};
    memcpy(map.values, units, shape->size[0] * sizeof *units);
    for (units += shape->size[0]; neuron.layer <= shape->layers;) {
        run_direct_layer(test, compute, &map, &neuron);
        for (int i = 0; i < map.height * map.width * map.channels; i++)
            *units++ = map.values[i];
    }
    assert_int_equal(neuron.synapse, dmnn_shape_get_synapse_count(shape));
    assert_int_equal(neuron.input_seed, dmnn_shape_get_seed_count(shape));
}

static test_case create_test_case(const dmnn_shape *shape, size_t pattern_count, dmnn_random *random) {
    test_case test = {.net = dmnn_create_random_network(shape, random, &error), .pattern_count = pattern_count};
    assert_ok(test.net);
    test.image = dmnn_image_compile(test.net, shape->bits, &error);
    test.sources = dmnn_source_table_new(shape, &error);
    test.inputs = dmnn_create_random_patterns(shape, pattern_count, random, &error);
    assert_ok(test.image && test.sources && test.inputs);
    return test;
}

// `round` selects the hardware options.
static test_case draw_test_case(uint32_t round, uint32_t min_bits, size_t pattern_count, dmnn_random *random) {
    dmnn_shape shape = {.bits = min_bits + round / 12 % 3,
                        .shared = round / 6 % 2,
                        .source = round / DMNN_NEURON_COUNT % DMNN_SOURCE_COUNT,
                        .neuron = round % DMNN_NEURON_COUNT};
    dmnn_draw_convolutional_shape(&shape, 9, random);
    return create_test_case(&shape, pattern_count, random);
}

static void release_test_case(test_case *test) {
    dmnn_net_free(test->net);
    dmnn_image_free(test->image);
    free(test->sources);
    free(test->inputs);
}

// Runs all the patterns, and compares every `step`th. Closes the engine.
static void expect_direct_counts(const test_case *test, dmnn_engine *engine, size_t step) {
    const dmnn_shape *shape = &test->image->shape;
    const size_t hidden_count = dmnn_shape_get_hidden_count(shape), output_count = dmnn_outputs(shape);
    uint16_t *counts = malloc(test->pattern_count * output_count * sizeof *counts),
             *hidden = malloc((test->pattern_count * hidden_count + 1) * sizeof *hidden);
    double *units = calloc(dmnn_get_ideal_buffer_size(shape), sizeof *units), *expected = units + shape->size[0];
    assert_ok(engine && engine->run(engine, &(dmnn_batch){1, test->inputs, counts, NULL}, &error) &&
              engine->run(engine, &(dmnn_batch){test->pattern_count, test->inputs, counts, hidden}, &error));
    for (size_t pattern = 0; pattern < test->pattern_count; pattern += step) {
        for (size_t i = 0; i < shape->size[0]; i++)
            units[i] = test->inputs[pattern * shape->size[0] + i];
        run_direct(test, compute_count, units);
        for (size_t i = 0; i < hidden_count + output_count; i++) {
            const uint16_t actual = i < hidden_count ? hidden[pattern * hidden_count + i]
                                                     : counts[pattern * output_count + i - hidden_count];
            if (actual != expected[i])
                fail_msg("%s, pattern %zu, neuron %zu: expected %g, actual %u", dmnn_shape_to_string(shape).text,
                         pattern, i, expected[i], actual);
        }
    }
    dmnn_engine_close(engine);
    free(counts);
    free(hidden);
    free(units);
}

TEST(test_bit_true_engines_match_direct_implementation) {
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t round = 0; round < 144; round++) {
        test_case test = draw_test_case(round, DMNN_MIN_BITS, 2, &random);
        expect_direct_counts(&test, dmnn_reference_open(test.image, &error), 1);
        setenv("DMNN_METHOD", round / 36 % 2 ? "streams" : "pulses", 1);
        expect_direct_counts(&test, dmnn_fast_open(test.image, &error), 1);
        release_test_case(&test);
    }
    unsetenv("DMNN_METHOD");
}

// Slots repeat after 8 layers.
TEST(test_deep_network_keeps_each_layer_slot) {
    dmnn_random random = dmnn_random_stream(2, 0);
    dmnn_shape shape = {.bits = 8, .layers = 11, .size = {12}, .neuron = DMNN_NEURON_SUM, .input_shape = {2, 3, 2}};
    for (uint32_t layer = 1; layer <= shape.layers; layer++) {
        shape.size[layer] = 3;
        if (layer < shape.layers)
            shape.geometry[layer] = (dmnn_layer_geometry){3, 1, 1, 0};
    }
    test_case test = create_test_case(&shape, 2, &random);
    expect_direct_counts(&test, dmnn_reference_open(test.image, &error), 1);
    expect_direct_counts(&test, dmnn_fast_open(test.image, &error), 1);
    release_test_case(&test);
}

// 700 patterns take two blocks, and each convolution takes several chunks of patches, which end inside a map.
TEST(test_large_batch_on_threads) {
    dmnn_random random = dmnn_random_stream(3, 0);
    omp_set_num_threads(3);
    for (uint32_t neuron = 0; neuron < DMNN_NEURON_COUNT; neuron++) {
        const dmnn_shape shape = {.bits = 4,
                                  .layers = 3,
                                  .size = {784, 16, 2, 3},
                                  .neuron = neuron,
                                  .input_shape = {28, 28, 1},
                                  .geometry = {[1] = {3, 1, 1, 0}, {2, 1, 0, 2}, {.pool = 2}}};
        test_case test = create_test_case(&shape, 700, &random);
        expect_direct_counts(&test, dmnn_fast_open(test.image, &error), 99);
        release_test_case(&test);
    }
}

TEST(test_ideal_matches_direct_implementation) {
    dmnn_random random = dmnn_random_stream(4, 0);
    for (uint32_t round = 0; round < 100; round++) {
        test_case test = draw_test_case(round, 7, 1, &random);
        const dmnn_shape *shape = &test.net->shape;
        const size_t buffer_size = dmnn_get_ideal_buffer_size(shape);
        double *actual = calloc(buffer_size, sizeof *actual), *expected = calloc(buffer_size, sizeof *expected);
        for (size_t i = 0; i < shape->size[0]; i++)
            actual[i] = expected[i] = dmnn_random_unit(&random);
        dmnn_run_ideal_pattern(test.net, actual);
        run_direct(&test, compute_expected_value, expected);
        for (size_t i = 0; i < dmnn_shape_get_unit_offset(shape, shape->layers + 1); i++)
            assert_near(actual[i], expected[i], 1e-12);
        free(actual);
        free(expected);
        release_test_case(&test);
    }
}

// With weights and inputs of 0 or 1 in magnitude every stream is constant, so the counts have no variance.
TEST(test_moments_equal_counts_of_constant_streams) {
    dmnn_random random = dmnn_random_stream(5, 0);
    for (uint32_t round = 0; round < 60; round++) {
        test_case test = draw_test_case(round, DMNN_MIN_BITS, 1, &random);
        dmnn_shape *shape = &test.image->shape;
        const int period = (int)dmnn_get_window_length(shape->bits);
        memset(shape->scale, 0, sizeof shape->scale);
        for (size_t i = 0; i < dmnn_shape_get_synapse_count(shape); i++)
            test.image->codes[i] = (int16_t)(dmnn_random_below(&random, 3)   ? 0
                                             : dmnn_random_below(&random, 4) ? period
                                                                             : -period);
        for (size_t i = 0; i < shape->size[0]; i++)
            test.inputs[i] = (uint16_t)(dmnn_random_below(&random, 4) ? 0 : period);
        uint16_t counts[20];
        dmnn_moments moments[20];
        dmnn_engine *engine = dmnn_fast_open(test.image, &error);
        assert_ok(engine && engine->run(engine, &(dmnn_batch){1, test.inputs, counts}, &error) &&
                  dmnn_output_moments(test.image, test.inputs, moments, &error));
        for (size_t i = 0; i < dmnn_outputs(shape); i++) {
            assert_near(moments[i].mean, counts[i], 1e-4);
            assert_near(moments[i].variance, 0, 1e-4);
        }
        dmnn_engine_close(engine);
        release_test_case(&test);
    }
}

// The largest of four independent standard normal variables has mean 1.0294 and variance 0.4917.
TEST(test_pooled_moments_approximate_the_maximum) {
    const dmnn_shape shape = {.bits = 9, .layers = 1, .size = {4, 1}, .input_shape = {2, 2, 1}, .geometry[1].pool = 2};
    const dmnn_layer layer = dmnn_shape_get_layer(&shape, 1);
    dmnn_moments pooled;
    dmnn_pool_moments(&layer, (dmnn_moments[]){{100, 1}, {100, 1}, {100, 1}, {100, 1}}, &pooled);
    assert_near(pooled.mean, 101.0294, 0.01);
    assert_near(pooled.variance, 0.4917, 0.03);
}

TEST(test_statistical_check_locates_sign_flip_in_filter) {
    enum { NETWORK_COUNT = 24 };
    dmnn_random random = dmnn_random_stream(6, 0);
    uint32_t detection_count = 0;
    for (uint32_t round = 0; round < NETWORK_COUNT; round++) {
        test_case test = draw_test_case(round, 7, 8, &random);
        const uint32_t bits = test.net->shape.bits;
        const size_t flipped = find_largest_weight(test.net);
        dmnn_audit report;
        assert_ok(dmnn_audit_counts(test.net, bits, test.inputs, 8, NULL, NULL, round, &report, &error));
        assert_true(report.passed);
        assert_ok(dmnn_audit_counts(test.net, bits, test.inputs, 8, open_with_flipped_sign, &flipped, round, &report,
                                    &error));
        if (!report.passed) {
            const dmnn_layer layer = dmnn_shape_get_layer(&test.net->shape, report.failure.layer);
            assert_int_equal(report.failure.neuron, (flipped - layer.synapse_offset) / layer.fan_in);
            assert_true(report.failure.position < dmnn_layer_get_position_count(&layer));
            detection_count++;
        }
        release_test_case(&test);
    }
    assert_in_range(detection_count, NETWORK_COUNT * 3 / 4, NETWORK_COUNT);
}

TEST(test_impossible_geometry_is_refused_by_layer) {
    static const struct {
        dmnn_map_shape input;
        dmnn_layer_geometry geometry[3];
        const char *message;
    } cases[] = {
        {{0, 0, 0}, {{3, 1, 1}}, "layer 1: convolution and pooling need an input shape"},
        {{4, 0, 1}, {{0}}, "the input shape 4x0x1 has 0 values"},
        {{1U << 31, 1U << 31, 4}, {{0}}, "a map has 1 to 1048576"},
        {{4, 6, 1}, {{3, 1, 0}, {3, 1, 0}}, "layer 2: kernel 3 is larger than its 2x4 input map with padding 0"},
        {{4, 6, 1}, {{.pool = 5}}, "layer 1: pool 5 is larger than its 4x6 input map"},
        {{4, 6, 1}, {{0}, {.pool = 2}}, "layer 2: a pool cannot follow a dense layer"},
        {{4, 6, 1}, {{0}, {1, 1}}, "layer 2: a convolution cannot follow a dense layer"},
        {{4, 6, 1}, {{1, 1}, {1, 1}, {1, 1}}, "layer 3: the last layer must be dense"},
        {{4, 6, 1}, {{3, 0}}, "layer 1: stride 0 is outside 1 to 255"},
        {{4, 6, 1}, {{3, 1, 3}}, "layer 1: padding 3 must be less than the kernel, 3"},
        {{4, 6, 1}, {{256, 1, 255}}, "layer 1: kernel 256 is outside 1 to 255"},
        {{4, 6, 1}, {{.padding = 1}}, "layer 1: only a convolution has a stride and padding"},
        {{1024, 1024, 1}, {{1, 1}}, "layer 1: the output map 1024x1024x2 has 2097152 values"},
        {{256, 256, 1}, {{1, 1}}, "layer 2: each neuron has 131072 inputs; the limit is 65535"},
    };
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++) {
        dmnn_shape shape = {.bits = 9, .layers = 3, .size = {24, 2, 2, 2}, .input_shape = cases[i].input};
        if (shape.input_shape.channels)
            shape.size[0] = (uint32_t)dmnn_map_get_size(shape.input_shape);
        memcpy(shape.geometry + 1, cases[i].geometry, sizeof cases[i].geometry);
        assert_refused(dmnn_shape_check(&shape, &error), cases[i].message);
    }
    assert_refused(dmnn_shape_check(&(dmnn_shape){9, 0, 1, {5, 1}, .input_shape = {2, 2, 1}}, &error),
                   "the input shape 2x2x1 has 4 values, but the network has 5 inputs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_bit_true_engines_match_direct_implementation),
        cmocka_unit_test(test_deep_network_keeps_each_layer_slot),
        cmocka_unit_test(test_large_batch_on_threads),
        cmocka_unit_test(test_ideal_matches_direct_implementation),
        cmocka_unit_test(test_moments_equal_counts_of_constant_streams),
        cmocka_unit_test(test_pooled_moments_approximate_the_maximum),
        cmocka_unit_test(test_statistical_check_locates_sign_flip_in_filter),
        cmocka_unit_test(test_impossible_geometry_is_refused_by_layer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
