#include "sim/verify/check.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/dataset/encode.h"
#include "model/eval/statistical_check.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/driver/folded_core.h"
#include "sim/engines/pool.h"
#include "sim/verify/lockstep.h"

// The time limit of each check. Times are estimated from the shape, never measured, so that a check does the same work
// on every machine.
enum { LOCKSTEP_SECONDS = 5, STATISTICAL_SECONDS = 30, COUNTS_SECONDS = 15 };
// The first patterns of the data are encoded, for lockstep and for the statistical check to sample.
enum { MIN_ENCODED_PATTERNS = 1024 };

typedef struct {
    const dmnn_net *net;
    const dmnn_image *image;
    const dmnn_data *data;
    dmnn_check_options options;
    uint16_t *inputs;
    size_t encoded_count;
    dmnn_check_report *report;
} check_state;

static size_t choose_lockstep_pattern_count(const dmnn_shape *shape) {
    if (dmnn_shape_is_folded(shape)) {
        const double tile_size = shape->core.capacity[DMNN_CAPACITY_ROWS] * shape->core.capacity[DMNN_CAPACITY_COLUMNS];
        return (size_t)fmax(1,
                            LOCKSTEP_SECONDS * 1e9 / (25 * tile_size + 1000) / (double)dmnn_count_folded_clocks(shape));
    }
    const double synapse_count = (double)dmnn_shape_get_synapse_count(shape),
                 unit_count = (double)dmnn_shape_get_pulse_source_count(shape) + dmnn_outputs(shape);
    const double nanoseconds_per_clock =
        synapse_count * (synapse_count <= DMNN_LOCKSTEP_SYNAPSES ? 10 : 4) + unit_count * 20 + 500;
    return (size_t)fmax(1, LOCKSTEP_SECONDS * 1e9 / nanoseconds_per_clock / (dmnn_get_window_length(shape->bits) + 1));
}

static void report_pass(const check_state *state, const char *name, const char *message) {
    dmnn_progress_end(state->options.progress);
    state->options.report_result(state->options.context, name, true, message);
}

static void report_failure(const check_state *state, const char *name, const char *message,
                           dmnn_check_failure failure) {
    if (!state->report->failed)
        state->report->first_failure = failure;
    state->report->failed = true;
    dmnn_progress_end(state->options.progress);
    state->options.report_result(state->options.context, name, false, message);
}

// An error of the hardware is a failed check, and the other checks still run. Returns false for any other error.
static bool report_hardware_error(const check_state *state, const char *name, size_t pattern_count,
                                  const dmnn_error *error) {
    if (error->code != DMNN_ERROR_HARDWARE)
        return false;
    report_failure(state, name, error->message, (dmnn_check_failure){.pattern_count = pattern_count});
    return true;
}

static bool check_lockstep(const check_state *state, dmnn_error *error) {
    const dmnn_shape *shape = &state->image->shape;
    dmnn_progress_report(state->options.progress, "building the model, and running it in lockstep", 0, 0);
    dmnn_batch batch = {.patterns = DMNN_MIN(state->options.lockstep_patterns, state->encoded_count),
                        .inputs = state->inputs};
    batch.counts = dmnn_calloc(batch.patterns * dmnn_outputs(shape), sizeof *batch.counts, error);
    dmnn_rtl_engine *rtl = batch.counts ? dmnn_rtl_new(shape, &state->options.rtl, error) : NULL;
    const bool passed = rtl && dmnn_run_lockstep(rtl, state->image, &batch, NULL, error);
    if (passed) {
        const char *scope = dmnn_shape_is_folded(shape) || dmnn_shape_get_synapse_count(shape) <= DMNN_LOCKSTEP_SYNAPSES
                                ? "synapse and neuron"
                                : "neuron";
        const dmnn_string_buffer message =
            dmnn_string_format("%zu of %zu patterns, %" PRIu64 " clocks: every %s equals the reference on every clock",
                               batch.patterns, state->data->rows, rtl->engine.clocks, scope);
        report_pass(state, "bit-exact", message.text);
    }
    dmnn_engine_close(rtl ? &rtl->engine : NULL);
    free(batch.counts);
    return passed || report_hardware_error(state, "bit-exact", batch.patterns, error);
}

static bool check_seeds(const check_state *state, dmnn_error *error) {
    if (state->net->exact) {
        report_pass(state, "seeds", "not examined: this network's streams coincide by design");
        return true;
    }
    dmnn_seed_audit audit;
    if (!dmnn_audit_seeds(state->image, &audit, error))
        return false;
    if (!audit.clashes) {
        report_pass(state, "seeds", "no streams that meet in a gate needlessly share polynomial and seed");
        return true;
    }
    const dmnn_string_buffer message = dmnn_string_format(
        "layer %u, neuron %u: the %s of columns %u and %u have one polynomial and the seed %u (%zu such in all); "
        "delete \"seeds\" to get the default ones",
        audit.layer, audit.neuron, audit.bodies ? "inputs" : "weights", audit.columns[0], audit.columns[1], audit.seed,
        audit.clashes);
    report_failure(state, "seeds", message.text, (dmnn_check_failure){0, 1, audit.layer, audit.neuron});
    return true;
}

static bool check_statistics(const check_state *state, dmnn_error *error) {
    const dmnn_shape *shape = &state->image->shape;
    const bool uses_rtl =
        DMNN_AUDIT_ROUNDS * dmnn_estimate_rtl_seconds(shape, DMNN_AUDIT_PATTERNS) <= STATISTICAL_SECONDS;
    dmnn_audit audit;
    dmnn_progress_report(state->options.progress, "re-seeding", 0, 0);
    if (!dmnn_audit_counts(state->net, shape->bits, state->inputs, state->encoded_count,
                           uses_rtl ? dmnn_rtl_open : NULL, &state->options.rtl, state->options.rtl.seed, &audit,
                           error))
        return report_hardware_error(state, "statistical", state->encoded_count, error);
    for (uint32_t layer = 1; layer <= shape->layers; layer++) {
        const dmnn_neuron_deviation *worst = &audit.worst[layer];
        const bool passed = worst->deviation <= DMNN_AUDIT_LIMIT;
        dmnn_string_buffer message = dmnn_string_format("layer %u, %d re-seedings on %s: ", layer, DMNN_AUDIT_ROUNDS,
                                                        uses_rtl ? "rtl" : "fast (the RTL would take minutes)");
        if (!passed && shape->geometry[layer].kernel)
            dmnn_string_append(&message, "position %zu, ", worst->position);
        if (!passed)
            dmnn_string_append(&message, "neuron %u, %s %zu, counts %.1f where its weights predict %.1f; ",
                               worst->neuron, worst->probe ? "probe" : "pattern", worst->pattern, worst->actual,
                               worst->expected);
        dmnn_string_append(&message, "worst deviation %.1f standard errors (limit %g)", worst->deviation,
                           DMNN_AUDIT_LIMIT);
        if (passed)
            report_pass(state, "statistical", message.text);
        else
            report_failure(state, "statistical", message.text,
                           (dmnn_check_failure){worst->probe ? 0 : worst->pattern, 1, layer, worst->neuron,
                                                (uint32_t)worst->position});
    }
    return true;
}

static dmnn_engine *open_rtl_pool(const dmnn_image *image, const void *context, dmnn_error *error) {
    const check_state *state = context;
    return dmnn_pool_open(image, dmnn_rtl_open, &state->options.rtl, state->data->rows, error);
}

// Lockstep covers the first patterns; this covers all of them, at the bus. The RTL's result replaces `hardware`.
static bool check_counts(const check_state *state, dmnn_inference_result *hardware, dmnn_error *error) {
    enum { TRAILING_PATTERNS = 2 * DMNN_MAX_LAYERS }; // after a wrong one, to keep the pipeline as full in the trace
    const size_t pattern_count = state->data->rows, output_count = dmnn_outputs(&state->image->shape);
    const dmnn_inference_engine engine = {.name = "rtl", .open = open_rtl_pool, .context = state};
    dmnn_inference_result rtl;
    if (!dmnn_run_inference(state->net, state->data, hardware->bits, &engine, state->options.progress, &rtl, error))
        return report_hardware_error(state, "counts", pattern_count, error);
    size_t index = 0;
    while (index < pattern_count * output_count && rtl.counts[index] == hardware->counts[index])
        index++;
    const size_t pattern = index / output_count;
    if (pattern == pattern_count)
        report_pass(state, "counts",
                    dmnn_string_format("all %zu patterns give the same counts on rtl and fast", pattern_count).text);
    else
        report_failure(state, "counts",
                       dmnn_string_format("pattern %zu, output %zu: %u on rtl, %u on fast", pattern,
                                          index % output_count, rtl.counts[index], hardware->counts[index])
                           .text,
                       (dmnn_check_failure){.pattern_count = DMNN_MIN(pattern + TRAILING_PATTERNS, pattern_count)});
    dmnn_inference_result_release(hardware);
    *hardware = rtl;
    return true;
}

static bool add_stage(const check_state *state, dmnn_inference_engine engine, uint32_t bits, dmnn_error *error) {
    dmnn_check_report *report = state->report;
    const bool ok = dmnn_run_inference(state->net, state->data, bits, &engine, state->options.progress,
                                       &report->stages[report->stage_count], error);
    report->stage_count += ok;
    return ok;
}

static bool run_stages(const check_state *state, dmnn_error *error) {
    dmnn_check_report *report = state->report;
    const dmnn_shape *shape = &state->image->shape;
    const bool uses_rtl = !report->failed && dmnn_estimate_rtl_seconds(shape, state->data->rows) <= COUNTS_SECONDS;
    return (state->net->exact || (add_stage(state, DMNN_IDEAL_ENGINE, 0, error) &&
                                  add_stage(state, DMNN_IDEAL_ENGINE, shape->bits, error))) &&
           add_stage(state, (dmnn_inference_engine){.name = "fast"}, shape->bits, error) &&
           (!uses_rtl || check_counts(state, &report->stages[report->stage_count - 1], error));
}

bool dmnn_check_rtl(const dmnn_net *net, const dmnn_image *image, const dmnn_data *data,
                    const dmnn_check_options *options, dmnn_check_report *report, dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    check_state state = {.net = net, .image = image, .data = data, .options = *options, .report = report};
    *report = (dmnn_check_report){0};
    state.options.rtl.probed = true;
    if (!options->lockstep_patterns)
        state.options.lockstep_patterns = (uint32_t)choose_lockstep_pattern_count(shape);
    state.encoded_count =
        DMNN_MIN(data->rows, DMNN_MAX(state.options.lockstep_patterns, (uint32_t)MIN_ENCODED_PATTERNS));
    state.inputs = dmnn_calloc(state.encoded_count * shape->size[0], sizeof *state.inputs, error);
    const bool ok = state.inputs &&
                    dmnn_encode_rows(net, data, 0, state.encoded_count, shape->bits, state.inputs, error) &&
                    check_lockstep(&state, error) && check_seeds(&state, error) && check_statistics(&state, error) &&
                    run_stages(&state, error);
    dmnn_progress_end(options->progress);
    free(state.inputs);
    if (!ok)
        dmnn_check_report_release(report);
    return ok;
}

void dmnn_check_report_release(dmnn_check_report *report) {
    while (report && report->stage_count)
        dmnn_inference_result_release(&report->stages[--report->stage_count]);
}
