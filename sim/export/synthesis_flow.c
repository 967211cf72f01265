#include "sim/export/synthesis_flow.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "model/util/atomic_file.h"
#include "sim/driver/folded_core.h"
#include "sim/driver/timing.h"
#include "sim/export/area_estimate.h"
#include "sim/os/build_cache.h"
#include "sim/os/subprocess.h"

typedef struct {
    const dmnn_synthesis_flow *flow;
    dmnn_file_tree *sources;
    dmnn_string_buffer liberty_path; // absolute, or empty
} flow_inputs;

static bool run_stages(const char *directory, const void *context, dmnn_error *error) {
    const flow_inputs *inputs = context;
    const dmnn_synthesis_flow *flow = inputs->flow;
    if (!dmnn_file_tree_write(inputs->sources, directory, error))
        return false;
    if (flow->liberty_path &&
        symlink(inputs->liberty_path.text, dmnn_string_format("%s/cells.lib", directory).text) != 0)
        return dmnn_fail_write(directory, errno, error);
    for (const dmnn_flow_stage *stage = flow->stages; stage < flow->stages + flow->stage_count; stage++) {
        dmnn_progress_report(flow->progress, stage->name, 0, 0);
        if ((stage->check && !stage->check(dmnn_string_format("%s/product", directory).text, flow->context, error)) ||
            !dmnn_run_process_in(directory, stage->argv, error))
            return false;
    }
    return true;
}

static bool hash_stages(uint64_t *key, const dmnn_synthesis_flow *flow, dmnn_error *error) {
    for (const dmnn_flow_stage *stage = flow->stages; stage < flow->stages + flow->stage_count; stage++) {
        for (const char *const *argument = stage->argv; *argument; argument++)
            *key = dmnn_hash_string(*key, *argument);
        if (!dmnn_hash_tool(key, stage->argv[0], stage->package, error))
            return false;
    }
    return true;
}

static void print_text(FILE *stream, const void *text) {
    fputs(text, stream);
}

bool dmnn_run_synthesis_flow(const dmnn_synthesis_flow *flow, dmnn_string_buffer *product_path, dmnn_error *error) {
    flow_inputs inputs = {.flow = flow};
    uint64_t key = 0;
    if (flow->liberty_path && !realpath(flow->liberty_path, inputs.liberty_path.text))
        return DMNN_FAIL(error, "%s: %s", flow->liberty_path, strerror(errno));
    if ((flow->liberty_path && !dmnn_hash_file(&key, flow->liberty_path, error)) || !hash_stages(&key, flow, error) ||
        !(inputs.sources = dmnn_export_hardware(flow->design, error)))
        return false;
    const bool ok =
        (!flow->tcl_script ||
         dmnn_file_tree_print(inputs.sources, "script.tcl", print_text, flow->tcl_script, error)) &&
        dmnn_cache_get("synth", dmnn_file_tree_hash(key, inputs.sources), run_stages, &inputs, product_path, error);
    dmnn_progress_end(flow->progress);
    dmnn_file_tree_free(inputs.sources);
    return ok;
}

bool dmnn_check_synthesis_size(const dmnn_design *design, dmnn_error *error) {
    const size_t max_cells = 200000;
    size_t estimate;
    return dmnn_estimate_logic_cells(design->image, design->frozen, &estimate, error) &&
           (estimate <= max_cells || DMNN_FAIL(error,
                                               "this design has an estimated %zu logic cells, and synthesis takes at "
                                               "most %zu; use a --tile such as 32x16",
                                               estimate, max_cells));
}

void dmnn_set_synthesis_rate(dmnn_synthesis_result *result, const dmnn_shape *shape, double fmax_mhz) {
    const uint64_t clocks =
        dmnn_shape_is_folded(shape) ? dmnn_count_folded_clocks(shape) : dmnn_get_clocks_per_pattern(shape);
    result->fmax_mhz = round(fmax_mhz * 100) / 100;
    result->patterns_per_second = floor(result->fmax_mhz * 1e6 / (double)clocks);
}
