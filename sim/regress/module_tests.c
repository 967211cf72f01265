// The directed tests: each module on its own.
#include "model/util/macros.h"
#include "sim/regress/module_harness.h"

static const harness_testbench module_testbench = {"sim/regress/dmnn_module_testbench.sv",
                                                   {.bits = 5, .layers = 2, .size = {9, 3, 2}}};
static const harness_testbench option_testbench = {
    "sim/regress/dmnn_option_testbench.sv",
    {.bits = 5, .layers = 2, .size = {9, 3, 2}, .source = DMNN_SOURCE_SOBOL, .neuron = DMNN_NEURON_SUM}};

// From the leaves up, so that the first failure is nearest the fault.
static const struct {
    const char *module, *summary;
    void (*run)(module_harness *harness);
    bool is_option; // in option_testbench
} modules[] = {
    {"register", "shifts in a load, takes d, and holds", harness_test_register},
    {"lfsr", "every polynomial of every width through its whole period", harness_test_lfsr},
    {"single_lfsr", "three widths through their whole period", harness_test_single_lfsr, true},
    {"sobol", "both dimensions of three widths through their whole period", harness_test_sobol, true},
    {"random_source", "SOURCE selects each source", harness_test_random_source, true},
    {"comparator", "every value against every state", harness_test_comparator},
    {"pulse_generator", "the stream of every value", harness_test_element},
    {"interconnect", "every input reaches its column", harness_test_element},
    {"synapse", "each product on the line that its sign selects", harness_test_element},
    {"input_body", "takes a value at new_iter and sends its stream", harness_test_element},
    {"neuron_body", "counts from 0 to P, and restarts at new_iter", harness_test_element},
    {"layer", "counts and streams from given input streams", harness_test_element},
    {"parallel_counter", "every combination of pulses", harness_test_parallel_counter, true},
    {"accumulator", "adds, subtracts, holds and clears 32 bits", harness_test_accumulator, true},
    {"scaler", "every shift, with random offsets and both clamps", harness_test_scaler, true},
    {"sum_body", "counts and streams from given pulse counts", harness_test_element, true},
    {"sum_layer", "takes its shift and offset, and counts given input streams", harness_test_element, true},
    {"network", "the download and the pipeline", harness_test_element},
    {"iteration_counter", "windows of exactly P clocks", harness_test_iteration_counter},
    {"loader", "each chain gets its number of words", harness_test_loader},
    {"memory", "fills, empties and wraps", harness_test_memory},
    {"controller", "batches against memories that stall", harness_test_controller},
    {"register_file", "accesses in every state", harness_test_register_file},
    {"axi_slave", "every access arrives once, under stalls", harness_test_axi_slave},
};

static const harness_testbench *get_testbench(const regress_test *test) {
    return modules[test->index].is_option ? &option_testbench : &module_testbench;
}

static bool describe_test(regress_test *test, const regress_options *options) {
    if (test->index >= DMNN_ARRAY_SIZE(modules))
        return false;
    dmnn_shape shape = get_testbench(test)->shape;
    test->is_unsupported = regress_clear_unsupported_options(&shape, options);
    snprintf(test->name, sizeof test->name, "module.%s", modules[test->index].module);
    snprintf(test->summary, sizeof test->summary, "%s", modules[test->index].summary);
    return true;
}

static bool run_test(const regress_test *test, const regress_options *options, dmnn_error *error) {
    return harness_run_test(test, options, get_testbench(test), modules[test->index].module, modules[test->index].run,
                            error);
}

const regress_group regress_module_group = {"module", true, describe_test, run_test, NULL};
