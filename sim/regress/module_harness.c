#include "sim/regress/module_harness.h"

#include <string.h>

#include "sim/verilator/model_builder.h"

typedef struct {
    uint8_t *bytes;
    uint32_t plane_count, lane_count;
} port_variable;

// After a failure the result has no planes, so that nothing is read or written.
static port_variable find_port(module_harness *harness, harness_lane lane) {
    const bool is_top_level = *lane.name == '.';
    uint32_t width = 0;
    uint8_t *bytes = harness->shim->find_signal(harness->model, is_top_level ? "" : harness->scope,
                                                lane.name + is_top_level, &width);
    if (!bytes)
        HARNESS_FAIL(harness, "the testbench has no port %s", lane.name);
    if (!bytes || harness->master.failed)
        return (port_variable){0};
    return lane.plane_count ? (port_variable){bytes, lane.plane_count, width / lane.plane_count}
                            : (port_variable){bytes, width, 1};
}

static void check_running(module_harness *harness, bool running) {
    if (!running)
        HARNESS_FAIL(harness, "the simulation stopped: %s", harness->shim->get_error(harness->model));
}

uint32_t harness_get_lane(module_harness *harness, harness_lane lane) {
    if (!harness->is_settled)
        check_running(harness, harness->master.failed || harness->shim->settle(harness->model));
    harness->is_settled = true;
    const port_variable port = find_port(harness, lane);
    uint32_t value = 0;
    for (uint32_t plane = 0, bit = lane.lane; plane < port.plane_count; plane++, bit += port.lane_count)
        value |= ((uint32_t)port.bytes[bit / 8] >> bit % 8 & 1U) << plane;
    return value;
}

void harness_set_lane(module_harness *harness, harness_lane lane, uint32_t value) {
    const port_variable port = find_port(harness, lane);
    for (uint32_t plane = 0, bit = lane.lane; plane < port.plane_count; plane++, bit += port.lane_count)
        port.bytes[bit / 8] = (uint8_t)((port.bytes[bit / 8] & ~(1U << bit % 8)) | (value >> plane & 1U) << bit % 8);
    harness->is_settled = false;
}

void harness_expect_lane(module_harness *harness, harness_lane lane, uint32_t expected) {
    const uint32_t actual = harness_get_lane(harness, lane);
    if (actual == expected)
        return;
    if (!lane.plane_count)
        HARNESS_FAIL(harness, "%s is %u, expected %u", lane.name, actual, expected);
    else if (!lane.pitch)
        HARNESS_FAIL(harness, "%s, neuron %u (lane %u), is %u, expected %u", lane.name, lane.lane, lane.lane, actual,
                     expected);
    else
        HARNESS_FAIL(harness, "%s, neuron %u, synapse %u (lane %u), is %u, expected %u", lane.name,
                     lane.lane % lane.pitch, lane.lane / lane.pitch, lane.lane, actual, expected);
}

uint32_t harness_get_port(module_harness *harness, const char *port) {
    return harness_get_lane(harness, (harness_lane){.name = port});
}

void harness_set_port(module_harness *harness, const char *port, uint32_t value) {
    harness_set_lane(harness, (harness_lane){.name = port}, value);
}

void harness_expect_port(module_harness *harness, const char *port, uint32_t expected) {
    harness_expect_lane(harness, (harness_lane){.name = port}, expected);
}

uint32_t harness_draw_uniform(module_harness *harness, uint32_t bound) {
    return dmnn_random_below(&harness->master.random, bound);
}

uint32_t harness_randomize_port(module_harness *harness, const char *port, uint32_t bound) {
    const uint32_t value = harness_draw_uniform(harness, bound);
    harness_set_port(harness, port, value);
    return value;
}

void harness_assert(module_harness *harness, bool condition, const char *message) {
    if (!condition)
        HARNESS_FAIL(harness, "%s", message);
}

bool harness_clock(module_harness *harness) {
    check_running(harness, harness->master.failed || dmnn_axi_master_clock(&harness->bus));
    return !harness->master.failed;
}

void harness_run_clocks(module_harness *harness, uint32_t clock_count) {
    while (clock_count && harness_clock(harness))
        clock_count--;
}

uint32_t harness_run_while(module_harness *harness, const char *port, uint32_t max_clocks) {
    const port_variable variable = find_port(harness, (harness_lane){.name = port});
    uint32_t clock_count = 0;
    while (variable.bytes && *variable.bytes && clock_count < max_clocks && harness_clock(harness))
        clock_count++;
    return clock_count;
}

void harness_reset(module_harness *harness) {
    harness->bus.pins = (dmnn_axi_pins){.bready = true, .rready = true};
    harness_clock(harness);
    harness->bus.pins.aresetn = true;
}

static bool run_model_clock(void *context, dmnn_axi_pins *pins) {
    const module_harness *harness = context;
    return harness->shim->clock(harness->model, pins);
}

bool harness_run_test(const regress_test *test, const regress_options *options, const harness_testbench *testbench,
                      const char *module, void (*run)(module_harness *harness), dmnn_error *error) {
    const dmnn_model_options build = {.rtl_directory = options->rtl_directory,
                                      .quick_build = true,
                                      .testbench = testbench->path,
                                      .testbench_sources = {"sim/regress/dmnn_testbench_ports.svh"}};
    module_harness harness = {.test = test,
                              .shape = &testbench->shape,
                              .shim = dmnn_verilate(&testbench->shape, &build, error),
                              .bus = {.clock = run_model_clock, .context = &harness},
                              .master = {.bus = &harness.bus, .random = regress_get_random_stream(test, options)},
                              .module = module};
    if (!harness.shim)
        return false;
    if (!(harness.model = harness.shim->create(harness_draw_uniform(&harness, UINT32_MAX))))
        return DMNN_FAIL(error, "out of memory for the Verilated model");
    snprintf(harness.scope, sizeof harness.scope, ".test_%s", strchr(test->name, '.') + 1);
    harness_reset(&harness);
    run(&harness);
    harness.shim->destroy(harness.model);
    *error = harness.master.error;
    return !harness.master.failed;
}
