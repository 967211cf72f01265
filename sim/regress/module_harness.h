// Access to the ports of the modules in a testbench, for the directed tests. After the first failure no call does
// anything.
#ifndef DMNN_REGRESS_MODULE_HARNESS_H
#define DMNN_REGRESS_MODULE_HARNESS_H

#include <inttypes.h>

#include "sim/axi/random_master.h"
#include "sim/regress/test_group.h"
#include "sim/verilator/probe.h"

// As in dmnn_module_testbench.sv.
enum { HARNESS_PITCH = 4, HARNESS_WORDS = 3, HARNESS_DEPTH = 2, HARNESS_CONFIG_DEPTH = 0xffff };

typedef struct {
    const regress_test *test;
    const dmnn_shape *shape;
    const dmnn_shim *shim;
    dmnn_verilated_model *model;
    dmnn_axi_master bus;
    dmnn_axi_random_master master; // also holds the random number generator, and the first failure
    const char *module;            // under test
    char scope[32];                // of its ports; a port called ".name" is at the top level
    bool is_settled;
} module_harness;

typedef struct {
    const char *path; // as "sim/..."
    dmnn_shape shape; // gives its parameters
} harness_testbench;

// Builds the testbench, resets it and calls `run`. The test GROUP.NAME has its ports in the block test_NAME, and its
// messages name dmnn_`module`.v.
bool harness_run_test(const regress_test *test, const regress_options *options, const harness_testbench *testbench,
                      const char *module, void (*run)(module_harness *harness), dmnn_error *error);

#define HARNESS_FAIL(harness, format, ...) \
    DMNN_RANDOM_MASTER_FAIL(&(harness)->master, "dmnn_%s.v: clock %" PRIu64 ": " format, (harness)->module, \
                            (harness)->bus.clocks, __VA_ARGS__)

// One number on a port, which holds `plane_count` bit planes; with 0 planes, the whole port.
typedef struct {
    const char *name;
    uint32_t plane_count, lane;
    uint32_t pitch; // for a grid of synapses, the lanes per column; 0 for a row of neurons
} harness_lane;

uint32_t harness_get_lane(module_harness *harness, harness_lane lane);
void harness_set_lane(module_harness *harness, harness_lane lane, uint32_t value);
void harness_expect_lane(module_harness *harness, harness_lane lane, uint32_t expected);

// The same for whole ports. A read first settles the combinational logic.
uint32_t harness_get_port(module_harness *harness, const char *port);
void harness_set_port(module_harness *harness, const char *port, uint32_t value);
void harness_expect_port(module_harness *harness, const char *port, uint32_t expected);
// Sets a random value below `bound`, and returns it.
uint32_t harness_randomize_port(module_harness *harness, const char *port, uint32_t bound);

// `message` completes "dmnn_NAME.v: clock 7: ".
void harness_assert(module_harness *harness, bool condition, const char *message);
uint32_t harness_draw_uniform(module_harness *harness, uint32_t bound);
// False once the test has failed.
bool harness_clock(module_harness *harness);
void harness_run_clocks(module_harness *harness, uint32_t clock_count);
// Runs while the one-bit `port` is high, for at most `max_clocks`. Returns the number of clocks.
uint32_t harness_run_while(module_harness *harness, const char *port, uint32_t max_clocks);
// One clock with rst high.
void harness_reset(module_harness *harness);

// The words in a chain of the download: the input bodies, then each layer's synapses and its bodies.
static inline uint32_t harness_get_chain_length(const dmnn_shape *shape, uint32_t chain) {
    const uint32_t layer = (chain + 1) / 2, scale_word_count = layer && shape->neuron == DMNN_NEURON_SUM ? 2 : 0;
    return chain % 2 ? shape->size[layer] * dmnn_shape_get_fan_in(shape, layer) : scale_word_count + shape->size[layer];
}

// The tests. harness_test_element serves each of the network's modules, by `module`.
void harness_test_register(module_harness *harness);
void harness_test_lfsr(module_harness *harness);
void harness_test_single_lfsr(module_harness *harness);
void harness_test_sobol(module_harness *harness);
void harness_test_random_source(module_harness *harness);
void harness_test_parallel_counter(module_harness *harness);
void harness_test_accumulator(module_harness *harness);
void harness_test_scaler(module_harness *harness);
void harness_test_comparator(module_harness *harness);
void harness_test_element(module_harness *harness);
void harness_test_iteration_counter(module_harness *harness);
void harness_test_loader(module_harness *harness);
void harness_test_memory(module_harness *harness);
void harness_test_controller(module_harness *harness);
void harness_test_register_file(module_harness *harness);
void harness_test_axi_slave(module_harness *harness);

#endif
