#include "sim/cli/engine_options.h"

#include <omp.h>

#include "sim/engines/systemc_client.h"

static const struct {
    const char *name;
    dmnn_engine_factory *open; // if it has a bus
} engines[] = {[CLI_RTL] = {"rtl", dmnn_rtl_open},
               [CLI_SYSTEMC] = {"systemc", dmnn_systemc_open},
               [CLI_TLM] = {"tlm", dmnn_tlm_open},
               [CLI_FAST] = {"fast", NULL},
               [CLI_IDEAL] = {"ideal", NULL}};

const char *cli_engine_get_name(const cli_engine_options *engine) {
    return engines[engine->kind].name;
}

bool cli_engine_require_bus(const cli_engine_options *engine, const char *option, dmnn_error *error) {
    return !option || cli_engine_has_bus(engine) ||
           DMNN_FAIL(error, "--engine %s has no bus, so it cannot honour %s; tlm is the fastest that has one",
                     cli_engine_get_name(engine), option);
}

bool cli_engine_check(const cli_engine_options *engine, dmnn_error *error) {
    if (engine->rtl.directory && engine->kind > CLI_SYSTEMC)
        return DMNN_FAIL(error, "--engine %s runs no Verilog, so it cannot honour --rtl", cli_engine_get_name(engine));
    return cli_engine_require_bus(engine,
                                  engine->latency_given ? "--bus-latency"
                                  : engine->rtl.poll    ? "--poll"
                                                        : NULL,
                                  error);
}

dmnn_engine *cli_engine_open(const dmnn_image *image, const void *engine, dmnn_error *error) {
    const cli_engine_options *options = engine;
    if (options->kind == CLI_FAST)
        return dmnn_fast_open(image, error);
    if (!omp_in_parallel())
        cli_show_progress("building and loading %s", dmnn_shape_to_string(&image->shape).text);
    dmnn_engine *opened = engines[options->kind].open(image, &options->rtl, error);
    if (!omp_in_parallel())
        cli_clear_progress();
    return opened;
}
