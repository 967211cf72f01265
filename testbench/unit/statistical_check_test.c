// The statistical check and the check of stored seeds pass fault-free networks, and each detects its faults.
#include "model/eval/statistical_check.h"
#include "model/network/random_network.h"
#include "model/spec/seed_assignment.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/fault_injection.h"
#include "testbench/support/unit.h"

static dmnn_error error;

TEST(test_fault_free_networks_pass_and_sign_flips_are_detected) {
    enum { NETWORKS = 48, PATTERNS = 40 };
    dmnn_random random = dmnn_random_stream(1, 0);
    uint32_t detection_count = 0;
    for (uint32_t i = 0; i < NETWORKS; i++) {
        const dmnn_shape shape = {6 + i % 4,
                                  i % 5 == 0,
                                  1 + i % 3,
                                  {1 + i % 11, 5, 3, 2},
                                  i / 4 % DMNN_SOURCE_COUNT,
                                  i / 12 % DMNN_NEURON_COUNT};
        dmnn_net *net = dmnn_create_random_network(&shape, &random, &error);
        uint16_t *inputs = dmnn_create_random_patterns(&shape, PATTERNS, &random, &error);
        assert_ok(net && inputs);
        dmnn_audit report;
        assert_ok(dmnn_audit_counts(net, shape.bits, inputs, PATTERNS, NULL, NULL, i, &report, &error));
        assert_true(report.passed);
        assert_int_equal(report.patterns, DMNN_AUDIT_PATTERNS - DMNN_AUDIT_PROBES);

        const size_t flipped = find_largest_weight(net);
        assert_ok(
            dmnn_audit_counts(net, shape.bits, inputs, PATTERNS, open_with_flipped_sign, &flipped, i, &report, &error));
        if (!report.passed) {
            const uint32_t layer = report.failure.layer;
            assert_int_equal(report.failure.neuron, (flipped - dmnn_shape_get_synapse_offset(&shape, layer)) /
                                                        dmnn_shape_get_fan_in(&shape, layer));
            detection_count++;
        }
        dmnn_net_free(net);
        free(inputs);
    }
    assert_true(10 * detection_count >= 9 * NETWORKS);
}

// Layer 1 copies the input, and neuron 1 of layer 2 halves it; flipped, that neuron is silent.
TEST(test_failure_reports_location_and_both_counts) {
    const dmnn_net net = {.shape = {9, false, 2, {1, 1, 2}}, .weights = (double[]){1, 0, 1, 0, 0.5, 0}};
    const uint16_t inputs[] = {0, 0, 255, 0};
    const size_t flipped = 4;
    dmnn_audit report;
    assert_ok(dmnn_audit_counts(&net, 9, inputs, 4, open_with_flipped_sign, &flipped, 1, &report, &error));
    assert_false(report.passed);
    assert_near(report.worst[1].deviation, 0, 1e-6);
    assert_int_equal(report.failure.layer, 2);
    assert_int_equal(report.failure.neuron, 1);
    assert_true(!report.failure.probe && report.failure.pattern == 2);
    assert_near(report.failure.expected, 128, 1e-9);
    assert_near(report.failure.actual, 0, 0);
    assert_refused(dmnn_audit_counts(&net, 9, inputs, 0, NULL, NULL, 1, &report, &error), "at least one pattern");
}

TEST(test_statistical_check_detects_sign_flip_on_zero_input) {
    const dmnn_net net = {.shape = {9, false, 1, {2, 1}}, .weights = (double[]){0.5, 1, 0}};
    const size_t flipped = 1;
    dmnn_audit report;
    assert_ok(
        dmnn_audit_counts(&net, 9, (uint16_t[]){200, 0}, 1, open_with_flipped_sign, &flipped, 1, &report, &error));
    assert_true(!report.passed && report.failure.probe);
}

// Hardware that ignores its seeds, or cannot be built if there is a context.
static dmnn_engine *open_unseeded(const dmnn_image *image, const void *context, dmnn_error *cause) {
    for (size_t i = 0; i < dmnn_shape_get_seed_count(&image->shape); i++)
        image->seeds[i] = 1;
    dmnn_error_set(cause, "no such hardware");
    return context ? NULL : dmnn_fast_open(image, cause);
}

TEST(test_hardware_that_ignores_seeds_fails) {
    const dmnn_net net = {.shape = {9, false, 1, {9, 1}}, .weights = (double[10]){[0] = 0.5, [8] = 0.5}};
    const uint16_t inputs[9] = {[0] = 255, [8] = 255};
    dmnn_audit report;
    assert_ok(dmnn_audit_counts(&net, 9, inputs, 1, open_unseeded, NULL, 1, &report, &error));
    assert_false(report.passed);
    assert_near(report.failure.actual, 128, 0); // one stream twice, where two would give 192
    assert_refused(dmnn_audit_counts(&net, 9, inputs, 1, open_unseeded, &net, 1, &report, &error), "no such hardware");
}

static dmnn_seed_audit audit_seeds(const dmnn_image *image) {
    dmnn_seed_audit report;
    assert_ok(dmnn_audit_seeds(image, &report, &error));
    return report;
}

// Every code is 1, and the seeds are the format's.
static dmnn_image *create_uniform_image(const dmnn_shape *shape) {
    dmnn_net *net = dmnn_net_new(shape, &error);
    dmnn_image *image = net ? dmnn_image_compile(net, shape->bits, &error) : NULL;
    assert_ok(image);
    for (size_t i = 0; i < dmnn_shape_get_synapse_count(shape); i++)
        image->codes[i] = 1;
    dmnn_net_free(net);
    return image;
}

TEST(test_default_seeds_have_no_collisions) {
    dmnn_random random = dmnn_random_stream(2, 0);
    for (uint32_t i = 0; i < 260; i++) {
        const dmnn_shape shape = {
            DMNN_MIN_BITS + i % 13, i % 2, 2, {1 + dmnn_random_below(&random, 900), 1 + i % 17, 3}};
        dmnn_image *image = create_uniform_image(&shape);
        assert_int_equal(audit_seeds(image).clashes, 0);
        assert_ok(dmnn_seeds_spread(&shape, i, image->seeds, &error));
        assert_int_equal(audit_seeds(image).clashes, 0);
        dmnn_image_free(image);
    }
}

// At n = 9, columns 1 and 9 have one polynomial.
TEST(test_equal_weight_streams_in_one_neuron_collide) {
    dmnn_image *image = create_uniform_image(&(dmnn_shape){9, false, 1, {10, 2}});
    uint16_t *seeds = image->seeds + 11;
    int16_t *codes = image->codes + 11;
    seeds[2] = seeds[1];
    assert_int_equal(audit_seeds(image).clashes, 0);
    seeds[9] = seeds[1];
    const dmnn_seed_audit report = audit_seeds(image);
    assert_true(report.clashes == 1 && report.layer == 1 && report.neuron == 1 && !report.bodies);
    assert_true(report.columns[0] == 1 && report.columns[1] == 9 && report.seed == seeds[1]);
    static const struct { int16_t code, clashes; } cases[] = {{-1, 1}, {254, 1}, {0, 0}, {255, 0}, {-255, 0}};
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++) {
        codes[9] = cases[i].code;
        assert_int_equal(audit_seeds(image).clashes, cases[i].clashes);
    }
    dmnn_image_free(image);
}

TEST(test_equal_input_streams_in_one_neuron_collide) {
    dmnn_image *image = create_uniform_image(&(dmnn_shape){9, false, 2, {1, 10, 1}});
    uint16_t *seeds = image->seeds + dmnn_shape_get_synapse_count(&image->shape) + 1;
    int16_t *codes = image->codes + dmnn_shape_get_synapse_offset(&image->shape, 2);
    seeds[9] = seeds[1];
    codes[9] = 255;
    const dmnn_seed_audit report = audit_seeds(image);
    assert_true(report.clashes == 1 && report.layer == 2 && report.bodies && report.columns[1] == 9);
    codes[9] = 0;
    assert_int_equal(audit_seeds(image).clashes, 0);
    dmnn_image_free(image);
}

// Ten synapses share the seven seeds of one polynomial at n = 4: two to a seed is unavoidable, and three is not.
TEST(test_only_avoidable_collisions_are_counted) {
    dmnn_image *image = create_uniform_image(&(dmnn_shape){4, false, 1, {9, 1}});
    memcpy(image->seeds, (uint16_t[]){1, 2, 3, 4, 5, 6, 7, 1, 2, 3}, 10 * sizeof *image->seeds);
    assert_int_equal(audit_seeds(image).clashes, 0);
    image->seeds[9] = 1;
    assert_int_equal(audit_seeds(image).clashes, 1);
    dmnn_image_free(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_fault_free_networks_pass_and_sign_flips_are_detected),
        cmocka_unit_test(test_failure_reports_location_and_both_counts),
        cmocka_unit_test(test_statistical_check_detects_sign_flip_on_zero_input),
        cmocka_unit_test(test_hardware_that_ignores_seeds_fails),
        cmocka_unit_test(test_default_seeds_have_no_collisions),
        cmocka_unit_test(test_equal_weight_streams_in_one_neuron_collide),
        cmocka_unit_test(test_equal_input_streams_in_one_neuron_collide),
        cmocka_unit_test(test_only_avoidable_collisions_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
