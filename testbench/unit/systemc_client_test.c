// The engines that run in the SystemC server, as a library's caller sees them.
#include "model/network/random_network.h"
#include "model/util/random.h"
#include "sim/engines/systemc_client.h"
#include "testbench/support/unit.h"

enum { PATTERNS = 20, HIDDEN = 3, OUTPUTS = 9 };
static const dmnn_shape shape = {.bits = 5, .layers = 2, .size = {9, HIDDEN, OUTPUTS}};

typedef struct {
    uint16_t counts[PATTERNS * OUTPUTS], hidden[PATTERNS * HIDDEN];
    uint64_t clocks;
} run_result;

// Two batches, to show that the server keeps its state between them.
static bool run_shape(const dmnn_shape *network_shape, dmnn_engine_factory *open, const dmnn_rtl_options *options,
                      run_result *result, dmnn_error *error) {
    dmnn_random random = dmnn_random_stream(1, 0);
    dmnn_net *net = dmnn_create_random_network(network_shape, &random, error);
    dmnn_image *image = dmnn_image_compile(net, shape.bits, error);
    uint16_t *inputs = dmnn_create_random_patterns(&shape, PATTERNS, &random, error);
    dmnn_engine *engine = open(image, options, error);
    *result = (run_result){0};
    bool ok = engine;
    for (size_t first = 0; ok && first < PATTERNS; first += PATTERNS / 2) {
        const dmnn_batch batch = {PATTERNS / 2, inputs + first * shape.size[0], result->counts + first * OUTPUTS,
                                  options->probed ? result->hidden + first * HIDDEN : NULL};
        ok = engine->run(engine, &batch, error);
        result->clocks = engine->clocks;
    }
    dmnn_engine_close(engine);
    free(inputs);
    dmnn_image_free(image);
    dmnn_net_free(net);
    return ok;
}

static bool run_on_engine(dmnn_engine_factory *open, const dmnn_rtl_options *options, run_result *result,
                          dmnn_error *error) {
    return run_shape(&shape, open, options, result, error);
}

static bool digest_pins(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    (void)error;
    const dmnn_axi_pins *pins = &rtl->bus.pins;
    uint64_t *digest = context;
    *digest = *digest * 1000003 + rtl->bus.clocks + pins->wdata + pins->awvalid + 2U * pins->rvalid + 4U * pins->irq;
    return true;
}

TEST(test_observer_sees_same_clocks_on_rtl_and_systemc) {
    dmnn_error error;
    run_result standalone, in_systemc;
    uint64_t digests[2] = {0};
    dmnn_rtl_options options = {.probed = true, .latency = 2, .observe = digest_pins, .context = &digests[0]};
    assert_ok(run_on_engine(dmnn_rtl_open, &options, &standalone, &error));
    options.context = &digests[1];
    assert_ok(run_on_engine(dmnn_systemc_open, &options, &in_systemc, &error));
    assert_memory_equal(&standalone, &in_systemc, sizeof standalone);
    assert_true(digests[0] && digests[0] == digests[1]);
}

TEST(test_tlm_keeps_clock_across_batches_and_rejects_probes) {
    dmnn_error error;
    run_result rtl, tlm;
    assert_ok(run_on_engine(dmnn_rtl_open, &(dmnn_rtl_options){0}, &rtl, &error));
    assert_ok(run_on_engine(dmnn_tlm_open, &(dmnn_rtl_options){0}, &tlm, &error));
    assert_memory_equal(&rtl, &tlm, sizeof rtl);
    assert_refused(run_on_engine(dmnn_tlm_open, &(dmnn_rtl_options){.probed = true}, &tlm, &error), "no Verilog");
}

static dmnn_engine *open_reference(const dmnn_image *image, const void *options, dmnn_error *error) {
    (void)options;
    return dmnn_reference_open(image, error);
}

TEST(test_systemc_and_tlm_follow_sum_neuron_and_sobol_source) {
    dmnn_error error;
    dmnn_shape sum_shape = shape;
    sum_shape.neuron = DMNN_NEURON_SUM;
    sum_shape.source = DMNN_SOURCE_SOBOL;
    const dmnn_rtl_options options = {0};
    run_result reference, systemc, tlm;
    assert_ok(run_shape(&sum_shape, open_reference, &options, &reference, &error));
    assert_ok(run_shape(&sum_shape, dmnn_systemc_open, &options, &systemc, &error));
    assert_ok(run_shape(&sum_shape, dmnn_tlm_open, &options, &tlm, &error));
    assert_memory_equal(systemc.counts, reference.counts, sizeof reference.counts);
    assert_memory_equal(&systemc, &tlm, sizeof tlm);
}

static bool insert_extra_clock(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    (void)context, (void)error;
    dmnn_axi_pins pins = rtl->bus.pins;
    return rtl->bus.clocks != 20 || rtl->shim->clock(rtl->model, &pins);
}

TEST(test_diverging_replay_fails) {
    dmnn_error error;
    run_result result;
    assert_refused(
        run_on_engine(dmnn_systemc_open, &(dmnn_rtl_options){.observe = insert_extra_clock}, &result, &error),
        "clock 20: the RTL's outputs in SystemC differ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_observer_sees_same_clocks_on_rtl_and_systemc),
        cmocka_unit_test(test_tlm_keeps_clock_across_batches_and_rejects_probes),
        cmocka_unit_test(test_systemc_and_tlm_follow_sum_neuron_and_sobol_source),
        cmocka_unit_test(test_diverging_replay_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
