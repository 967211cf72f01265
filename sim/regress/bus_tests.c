// The bus tests: each scenario of sim/verify/bus_scenarios.h on each design, built without probes.
#include "sim/regress/bus_tests.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "sim/wave/failure_trace.h"

static bool describe_test(regress_test *test, const regress_options *options) {
    (void)options;
    if (test->index >= DMNN_SCENARIO_COUNT)
        return false;
    snprintf(test->name, sizeof test->name, "bus.%s", dmnn_scenarios[test->index].name);
    snprintf(test->summary, sizeof test->summary, "%s", dmnn_scenarios[test->index].summary);
    return true;
}

static bool drive_scenario(const void *scenario, dmnn_rtl_engine *rtl, dmnn_error *error) {
    const bool passed = dmnn_scenario_run(scenario, &rtl->bus, &rtl->shape, rtl->options.seed, error);
    if (rtl->stopped)
        *error = rtl->reason;
    return passed;
}

// The last run of a test. Its image is for dmnn_image_free.
typedef struct {
    dmnn_image *image;
    dmnn_rtl_options rtl;
    uint64_t last_clock;
} scenario_run;

static bool run_on_design(const dmnn_scenario *scenario, const dmnn_bus_design *design, scenario_run *run,
                          dmnn_error *error) {
    dmnn_image_free(run->image);
    if (!(run->image = dmnn_create_frozen_image(&design->shape, error)))
        return false;
    run->rtl.depth = design->depth;
    run->rtl.frozen_image = design->frozen ? run->image : NULL;
    dmnn_rtl_engine *rtl = dmnn_rtl_new(&design->shape, &run->rtl, error);
    if (!rtl)
        return false;
    const bool passed = drive_scenario(scenario, rtl, error);
    run->last_clock = rtl->bus.clocks - 1;
    dmnn_engine_close(&rtl->engine);
    return passed || DMNN_FAIL_WITH_PREFIX(error, "%s%s%s", regress_describe_shape(&design->shape).text,
                                           design->depth ? dmnn_string_format(", DEPTH = %u", design->depth).text : "",
                                           design->frozen ? ", frozen" : "");
}

static bool run_on_all_designs(const regress_bus_test *bus_test, const regress_test *test,
                               const regress_options *options, scenario_run *run, dmnn_error *error) {
    dmnn_random random = regress_get_random_stream(test, options);
    *run =
        (scenario_run){.rtl = {.directory = options->rtl_directory, .probed = bus_test->probed, .quick_build = true}};
    for (size_t i = 0; i < bus_test->design_count; i++) {
        run->rtl.seed = (uint32_t)dmnn_random_next(&random);
        dmnn_bus_design design = bus_test->designs[i];
        regress_clear_unsupported_options(&design.shape, options);
        if (!run_on_design(bus_test->scenario, &design, run, error))
            return false;
    }
    return true;
}

bool regress_run_bus_test(const regress_bus_test *bus_test, const regress_test *test, const regress_options *options,
                          dmnn_error *error) {
    scenario_run run;
    const bool passed = run_on_all_designs(bus_test, test, options, &run, error);
    dmnn_image_free(run.image);
    return passed;
}

// The bus view shows nothing of the network, so any image and pattern can stand for the scenario's own.
static bool save_trace(const dmnn_scenario *scenario, const scenario_run *run, const wave_files *waves,
                       dmnn_error *error) {
    uint16_t *inputs = dmnn_calloc(run->image->shape.size[0], sizeof *inputs, error);
    const wave_run replay = {.image = run->image,
                             .rtl = run->rtl,
                             .inputs = inputs,
                             .patterns = 1,
                             .drive_bus = drive_scenario,
                             .context = scenario};
    const bool ok = inputs && wave_save_bus_failure(&replay, run->last_clock, waves, error);
    free(inputs);
    return ok;
}

bool regress_save_bus_failure(const regress_bus_test *bus_test, const regress_test *test,
                              const regress_options *options, regress_saved_failure *saved, dmnn_error *error) {
    scenario_run run;
    dmnn_string_buffer directory;
    wave_files waves;
    const bool ok = !run_on_all_designs(bus_test, test, options, &run, error) && error->code == DMNN_ERROR_HARDWARE &&
                    regress_create_failure_directory(test, options, &directory, &waves, error) &&
                    save_trace(bus_test->scenario, &run, &waves, error);
    if (ok)
        saved->waves = waves;
    dmnn_image_free(run.image);
    return ok;
}

static regress_bus_test get_bus_test(const regress_test *test) {
    return (regress_bus_test){&dmnn_scenarios[test->index], dmnn_bus_designs, DMNN_BUS_DESIGN_COUNT, false};
}

static bool run_test(const regress_test *test, const regress_options *options, dmnn_error *error) {
    const regress_bus_test bus_test = get_bus_test(test);
    return regress_run_bus_test(&bus_test, test, options, error);
}

static bool save_failure(const regress_test *test, const regress_options *options, regress_saved_failure *saved,
                         dmnn_error *error) {
    const regress_bus_test bus_test = get_bus_test(test);
    return regress_save_bus_failure(&bus_test, test, options, saved, error);
}

const regress_group regress_bus_group = {"bus", true, describe_test, run_test, save_failure};
