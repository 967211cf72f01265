// The folded core's Verilog against the fast engine, on one build for many shapes.
#include "model/network/random_network.h"
#include "model/util/macros.h"
#include "sim/rtl.h"
#include "testbench/support/unit.h"

enum { PATTERNS = 3 };

static dmnn_error error;

static dmnn_shape draw_dense_shape(dmnn_shape shape, dmnn_random *random) {
    shape.layers = 1 + dmnn_random_below(random, 8) * dmnn_random_below(random, 2) + dmnn_random_below(random, 2);
    for (uint32_t layer = 0; layer <= shape.layers; layer++)
        shape.size[layer] = 1 + dmnn_random_below(random, dmnn_random_below(random, 2) ? 8 : 24);
    return shape;
}

// Loads another network into the same coprocessor, with no hardware reset.
static void expect_counts_and_clocks(dmnn_rtl_engine *rtl, const dmnn_shape *shape, dmnn_random *random) {
    dmnn_net *net = dmnn_create_random_network(shape, random, &error);
    dmnn_image *image = net ? dmnn_image_compile(net, shape->bits, &error) : NULL;
    uint16_t *inputs = dmnn_create_random_patterns(shape, PATTERNS, random, &error);
    uint16_t expected[PATTERNS * 64], actual[PATTERNS * 64];
    dmnn_engine *fast = image ? dmnn_fast_open(image, &error) : NULL;
    assert_ok(fast && inputs && fast->run(fast, &(dmnn_batch){PATTERNS, inputs, expected}, &error));
    assert_ok(dmnn_rtl_load(rtl, image, &error));
    const uint64_t start_clock = rtl->engine.clocks;
    assert_ok(rtl->engine.run(&rtl->engine, &(dmnn_batch){PATTERNS, inputs, actual}, &error));
    if (memcmp(actual, expected, sizeof *actual * PATTERNS * dmnn_outputs(shape)) != 0)
        fail_msg("%s: the counts differ", dmnn_shape_to_string(shape).text);
    // The bus adds its own clocks before the first pattern and after the last.
    const uint64_t core_clocks = PATTERNS * dmnn_count_folded_clocks(shape);
    assert_in_range(rtl->engine.clocks - start_clock, core_clocks,
                    core_clocks + 100 + 3 * (shape->size[0] + dmnn_outputs(shape)));
    dmnn_engine_close(fast);
    dmnn_image_free(image);
    dmnn_net_free(net);
    free(inputs);
}

TEST(one_build_runs_random_shapes) {
    static const struct {
        uint32_t bits, shared, source, neuron, rows, columns;
    } cores[] = {{6, false, DMNN_SOURCE_LFSR, DMNN_NEURON_OR, 3, 5},
                 {9, true, DMNN_SOURCE_LFSR, DMNN_NEURON_OR, 8, 8},
                 {5, true, DMNN_SOURCE_LFSR, DMNN_NEURON_SUM, 6, 4},
                 {4, false, DMNN_SOURCE_SOBOL, DMNN_NEURON_SUM, 1, 1},
                 {7, false, DMNN_SOURCE_SINGLE_LFSR, DMNN_NEURON_OR, 5, 3}};
    dmnn_random random = dmnn_random_stream(1, 0);
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cores); i++) {
        const dmnn_shape options = {cores[i].bits,
                                    cores[i].shared,
                                    1,
                                    {1, 1},
                                    cores[i].source,
                                    cores[i].neuron,
                                    .core = dmnn_get_simulation_core(cores[i].rows, cores[i].columns)};
        dmnn_rtl_engine *rtl = dmnn_rtl_new(&options, &(dmnn_rtl_options){.quick_build = true}, &error);
        assert_ok(rtl);
        for (uint32_t round = 0; round < 65; round++) {
            dmnn_shape shape = draw_dense_shape(options, &random);
            if (round >= 50)
                dmnn_draw_convolutional_shape(&shape, 6, &random);
            shape.core = options.core;
            expect_counts_and_clocks(rtl, &shape, &random);
        }
        dmnn_engine_close(&rtl->engine);
    }
}

TEST(a_minimal_core_runs_its_network_and_refuses_a_larger_one) {
    dmnn_random random = dmnn_random_stream(2, 0);
    dmnn_shape shape = {5, false, 2, {9, 4, 3}};
    shape.core = dmnn_get_minimal_core(&shape, 2, 8);
    dmnn_rtl_engine *rtl = dmnn_rtl_new(&shape, &(dmnn_rtl_options){.quick_build = true}, &error);
    assert_ok(rtl);
    expect_counts_and_clocks(rtl, &shape, &random);

    dmnn_image *image = dmnn_image_new(&(dmnn_shape){5, false, 2, {5, 7, 3}, .core = shape.core}, &error);
    assert_ok(image);
    assert_refused(dmnn_rtl_load(rtl, image, &error), "it needs 80 weights, and the core holds 60");
    assert_refused(dmnn_check_core(&image->shape, &error), "it needs 80 weights, and the core holds 60");
    dmnn_image_free(image);
    dmnn_engine_close(&rtl->engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_build_runs_random_shapes),
        cmocka_unit_test(a_minimal_core_runs_its_network_and_refuses_a_larger_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
