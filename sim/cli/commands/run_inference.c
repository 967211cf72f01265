// Maps the engine options to library inference.
#include "sim/cli/commands/run.h"
#include "sim/engines/pool.h"

static dmnn_engine *open_pool(const dmnn_image *image, const void *context, dmnn_error *error) {
    const run_pool_options *pool = context;
    cli_show_progress("building and loading %s", dmnn_shape_to_string(&image->shape).text);
    dmnn_engine *engine = dmnn_pool_open(image, cli_engine_open, pool->engine,
                                         pool->engine->rtl.monitor ? 1 : pool->pattern_count, error);
    cli_clear_progress();
    return engine;
}

dmnn_inference_engine run_get_engine(const run_pool_options *pool) {
    return (dmnn_inference_engine){cli_engine_get_name(pool->engine),
                                   cli_engine_has_bus(pool->engine) ? open_pool : NULL, pool,
                                   pool->engine->kind == CLI_IDEAL};
}

bool run_inference(const cli_input_files *files, const cli_engine_options *engine, uint32_t bits,
                   dmnn_inference_result *result, dmnn_error *error) {
    const run_pool_options pool = {engine, files->data->rows};
    const dmnn_inference_engine choice = run_get_engine(&pool);
    if (dmnn_run_inference(files->net, files->data, bits, &choice, &cli_terminal_progress, result, error))
        return true;
    // These two kinds of network are rejected for some engines and register lengths.
    if (files->net->sigmoid || (files->net->exact && bits != files->net->shape.bits))
        dmnn_error_prefix(error, "%s", files->net_path);
    return false;
}
