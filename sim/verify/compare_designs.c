#include "sim/verify/compare_designs.h"

#include <stdlib.h>

#include "model/eval/evaluate.h"
#include "model/spec/seed_assignment.h"
#include "model/util/alloc.h"
#include "model/util/random.h"
#include "sim/os/parallel_for.h"
#include "sim/rtl.h"

typedef struct {
    const compare_options *options;
    compare_round *rounds;
} comparison_state;

typedef struct {
    const compare_design *design;
    dmnn_image *image;
    dmnn_rtl_engine *rtl;
    size_t value_count;     // patterns x outputs
    dmnn_moments *expected; // of each value
    double *means;          // of each value, over the earlier rounds
} design_state;

// A round's share of the variance is Welford's increment: the shares are uncorrelated, and their mean is the sample
// variance.
static void compute_metrics(const design_state *state, const uint16_t *counts, uint32_t round, double *metrics) {
    double *means = state->means;
    double error_sum = 0, squared_error_sum = 0, variance_sum = 0, expected_variance_sum = 0;
    for (size_t i = 0; i < state->value_count; i++) {
        const double error = counts[i] - state->expected[i].mean, deviation = counts[i] - means[i];
        error_sum += error;
        squared_error_sum += error * error;
        means[i] += deviation / (round + 1);
        variance_sum += deviation * (counts[i] - means[i]);
        expected_variance_sum += state->expected[i].variance;
    }
    const uint32_t bits = state->design->bits;
    const double percent_per_count = 100.0 / dmnn_get_window_length(bits), value_count = (double)state->value_count;
    const dmnn_metrics accuracy = dmnn_judge(&(dmnn_results){.counts = counts, .bits = bits}, state->design->data);
    metrics[COMPARE_BIAS] = percent_per_count * error_sum / value_count;
    metrics[COMPARE_RMS] = percent_per_count * sqrt(squared_error_sum / value_count);
    // Where the model has no variance, rounding leaves it about 1e-16 P^2.
    metrics[COMPARE_VARIANCE] =
        round && expected_variance_sum > 1e-6 * value_count ? variance_sum / expected_variance_sum : NAN;
    metrics[COMPARE_STRICT] = accuracy.strict;
    metrics[COMPARE_ARGMAX] = accuracy.argmax;
    metrics[COMPARE_TARGET_RMS] = accuracy.rms;
}

static bool run_round(const design_state *state, const compare_options *options, uint32_t round, double *metrics,
                      dmnn_error *error) {
    const compare_design *design = state->design;
    dmnn_random random = dmnn_random_stream(options->seed, round);
    if (!options->uses_stored_seeds)
        dmnn_assign_random_seeds(&state->image->shape, &random, state->image->seeds);
    dmnn_engine *engine = &state->rtl->engine;
    if (!dmnn_rtl_load(state->rtl, state->image, error))
        return false;
    const uint64_t download_clocks = engine->clocks;
    uint16_t *counts = dmnn_run_data(engine, design->net, design->data, design->bits, error);
    const bool ok = counts;
    if (ok) {
        compute_metrics(state, counts, round, metrics);
        metrics[COMPARE_CLOCKS] = (double)(engine->clocks - download_clocks) / (double)design->data->rows;
    }
    free(counts);
    return ok;
}

static bool run_design(size_t index, void *context, dmnn_error *error) {
    const comparison_state *comparison = context;
    const compare_options *options = comparison->options;
    const compare_design *design = &options->designs[index];
    design_state state = {design, .value_count = design->data->rows * dmnn_outputs(&design->net->shape)};
    const dmnn_rtl_options rtl_options = {.directory = design->rtl_directory, .seed = options->seed};
    bool ok = (!design->net->exact || options->uses_stored_seeds ||
               DMNN_FAIL(error, "this network is exact only with its own seeds, so it cannot be re-seeded")) &&
              (state.image = dmnn_image_compile(design->net, design->bits, error)) &&
              (state.expected = dmnn_compute_data_moments(design->net, design->data, design->bits, error)) &&
              (state.means = dmnn_calloc(state.value_count, sizeof *state.means, error)) &&
              (state.rtl = dmnn_rtl_new(&state.image->shape, &rtl_options, error));
    for (uint32_t round = 0; ok && round < options->round_count; round++) {
        if (index == 0) // reports must not overlap
            dmnn_progress_report(options->progress, "re-seedings", round, options->round_count);
        ok = run_round(&state, options, round, comparison->rounds[round].metrics[index], error);
    }
    dmnn_engine_close(state.rtl ? &state.rtl->engine : NULL);
    free(state.means);
    free(state.expected);
    dmnn_image_free(state.image);
    return ok || DMNN_FAIL_WITH_PREFIX(error, "design %c", "AB"[index]);
}

compare_round *compare_designs(const compare_options *options, dmnn_error *error) {
    comparison_state state = {options, dmnn_calloc(options->round_count, sizeof *state.rounds, error)};
    const bool ok = state.rounds && dmnn_parallel_for(COMPARE_DESIGN_COUNT, run_design, &state, NULL, NULL, error);
    dmnn_progress_end(options->progress);
    if (ok)
        return state.rounds;
    free(state.rounds);
    return NULL;
}
