// Usage: run_scenarios list                   prints the bus designs of `dmnn regress` with default DEPTH and FROZEN
//        run_scenarios parameters DESIGN      prints a design's Verilog parameters
//        run_scenarios run DESIGN SCENARIOS   runs scenarios ("all", or comma-separated names) on ./model.so
// model.so exports a dmnn_shim: of a model that counts coverage, or of Icarus. `run` prints the number of clocks, or
// exits 1 with the first failure.
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/spec/hardware_options.h"
#include "sim/verify/folded_scenarios.h"
#include "sim/verilator/shim.h"
#include "testbench/scenario_runner/design_name.h"

typedef struct {
    const dmnn_shim *shim;
    dmnn_verilated_model *model;
    bool stopped;
    uint64_t clock_count;
} simulation;

static void print_parameters(const dmnn_shape *shape) {
    dmnn_verilog_parameter parameters[DMNN_MAX_VERILOG_PARAMETERS];
    for (uint32_t i = 0, count = dmnn_list_verilog_parameters(shape, parameters); i < count; i++)
        printf("%s=%s\n", parameters[i].name, parameters[i].value);
}

static bool advance_clock(void *context, dmnn_axi_pins *pins) {
    simulation *device = context;
    device->stopped = !device->shim->clock(device->model, pins);
    return !device->stopped;
}

static bool run_scenario(simulation *device, const dmnn_scenario *scenario, const dmnn_shape *shape, uint32_t seed) {
    if (!(device->model = device->shim->create(seed)))
        exit_with_error("cannot start the simulation");
    dmnn_axi_master bus = {.clock = advance_clock, .context = device};
    dmnn_error error;
    const bool passed = dmnn_scenario_run(scenario, &bus, shape, seed, &error);
    if (device->stopped)
        dmnn_error_set(&error, "clock %" PRIu64 ": %s", bus.clocks - 1, device->shim->get_error(device->model));
    if (!passed)
        printf("%s.%s: %s\n", dmnn_shape_is_folded(shape) ? "folded" : "bus", scenario->name, error.message);
    device->shim->destroy(device->model);
    device->clock_count += bus.clocks;
    return passed;
}

static bool run_scenarios(const dmnn_shape *shape, const char *names) {
    void *library = dlopen("./model.so", RTLD_NOW);
    simulation device = {.shim = library ? dlsym(library, "dmnn_exported_shim") : NULL};
    if (!device.shim)
        exit_with_error(dlerror());
    uint32_t count;
    const dmnn_scenario *scenarios = get_scenarios(shape, &count);
    for (uint32_t i = 0; i < count; i++)
        if ((!strcmp(names, "all") || strstr(names, scenarios[i].name)) &&
            !run_scenario(&device, &scenarios[i], shape, i + 1))
            return false;
    if (!device.clock_count)
        exit_with_error(dmnn_string_format("no scenario matches %s", names).text);
    printf("%" PRIu64 " clocks\n", device.clock_count);
    return true;
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "list")) {
        for (const dmnn_bus_design *design = dmnn_bus_designs; design < dmnn_bus_designs + DMNN_BUS_DESIGN_COUNT;
             design++)
            if (!design->depth && !design->frozen)
                puts(format_design(&design->shape).text);
        for (size_t i = 0; i < DMNN_FOLDED_DESIGN_COUNT; i++)
            puts(format_design(&dmnn_folded_designs[i].shape).text);
        return 0;
    }
    if (!(argc == 3 && !strcmp(argv[1], "parameters")) && !(argc == 4 && !strcmp(argv[1], "run")))
        exit_with_error("expected list, parameters DESIGN, or run DESIGN SCENARIOS");
    const dmnn_shape shape = parse_design(argv[2]);
    if (argc == 4)
        return run_scenarios(&shape, argv[3]) ? 0 : 1;
    print_parameters(&shape);
    return 0;
}
