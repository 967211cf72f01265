// Layers large enough to load a row at a time, behind gated clocks, against the fast engine.
#include "model/network/random_network.h"
#include "model/util/macros.h"
#include "sim/rtl.h"
#include "testbench/support/unit.h"

enum { PATTERNS = 4, MAX_OUTPUTS = 64 };

static dmnn_error error;

// Each download follows one that was abandoned in the middle of a row.
static void expect_fast_counts(dmnn_rtl_engine *rtl, dmnn_random *random) {
    const dmnn_shape *shape = &rtl->shape;
    const dmnn_port port = rtl->driver.port;
    assert_int_equal(port.write(port.context, DMNN_REG_RESET, 1), DMNN_OKAY);
    for (uint32_t i = 0; i < 2 * shape->size[0] + 7; i++)
        assert_int_equal(port.write(port.context, DMNN_REG_LOAD, 1U << DMNN_LOAD_SEED | 3), DMNN_OKAY);

    dmnn_net *net = dmnn_create_random_network(shape, random, &error);
    dmnn_image *image = net ? dmnn_image_compile(net, shape->bits, &error) : NULL;
    uint16_t *inputs = dmnn_create_random_patterns(shape, PATTERNS, random, &error);
    uint16_t expected[PATTERNS * MAX_OUTPUTS] = {0}, actual[PATTERNS * MAX_OUTPUTS] = {0};
    dmnn_engine *fast = image ? dmnn_fast_open(image, &error) : NULL;
    assert_ok(fast && inputs && fast->run(fast, &(dmnn_batch){PATTERNS, inputs, expected}, &error));
    assert_ok(dmnn_rtl_load(rtl, image, &error) &&
              rtl->engine.run(&rtl->engine, &(dmnn_batch){PATTERNS, inputs, actual}, &error));
    assert_memory_equal(actual, expected, sizeof actual);
    dmnn_engine_close(fast);
    dmnn_image_free(image);
    dmnn_net_free(net);
    free(inputs);
}

TEST(large_layers_give_the_fast_counts) {
    static const dmnn_shape shapes[] = {{6, false, 2, {70, 65, 64}},
                                        {5, true, 2, {3, 90, 47}, DMNN_SOURCE_SOBOL, DMNN_NEURON_SUM},
                                        {7, true, 1, {1400, 3}}};
    dmnn_random random = dmnn_random_stream(1, 0);
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(shapes); i++) {
        dmnn_rtl_engine *rtl = dmnn_rtl_new(&shapes[i], &(dmnn_rtl_options){.quick_build = true}, &error);
        assert_ok(rtl);
        for (uint32_t round = 0; round < 3; round++)
            expect_fast_counts(rtl, &random);
        dmnn_engine_close(&rtl->engine);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_layers_give_the_fast_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
