#include "model/transform/prune.h"

#include <stdlib.h>

#include "model/train/train.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/random.h"

static const double L1_DECAY = 0.3;

enum {
    RETRAINING_PATTERNS = 40000, // in each retraining, or else one epoch
    NOISY_PATTERNS = 4000,       // rounded up to complete copies of the data
    MIN_STEP_DIVISOR = 64,       // the smallest step removes 1/64 of the synapses
    MAX_FAILED_TRIALS = 4,       // at the smallest step
};

typedef struct {
    const dmnn_data *data, *evaluation_data;
    const dmnn_prune_options *options;
    dmnn_metric_kind metric;
    double limit, strict_limit;
    dmnn_random random;
    dmnn_prune_result *best;
    dmnn_metrics latest;
    size_t initial_count; // of synapses
} prune_state;

dmnn_metric_kind dmnn_get_pruning_metric(const dmnn_data *data) {
    return data->labels ? DMNN_BY_ARGMAX : dmnn_has_decisions(data) ? DMNN_BY_STRICT : DMNN_BY_RMS;
}

static double get_metric_value(const prune_state *state, const dmnn_metrics *metrics) {
    return state->metric == DMNN_BY_ARGMAX   ? metrics->argmax
           : state->metric == DMNN_BY_STRICT ? metrics->strict
                                             : metrics->rms;
}

static bool is_within_limit(const prune_state *state, const dmnn_metrics *metrics) {
    return get_metric_value(state, metrics) <= state->limit &&
           (state->metric != DMNN_BY_ARGMAX || metrics->strict <= state->strict_limit);
}

static bool evaluate_network(const prune_state *state, const dmnn_net *net, dmnn_metrics *metrics, dmnn_error *error) {
    return net->sigmoid
               ? dmnn_evaluate_ideal(net, state->evaluation_data, 0, metrics, error)
               : dmnn_evaluate_bit_exact(net, state->evaluation_data, net->shape.bits, NULL, NULL, metrics, error);
}

// Complete copies of the data, in which a flipped input is mirrored within the range that the network scales from.
static dmnn_data *create_noisy_copies(const dmnn_net *net, prune_state *state, dmnn_error *error) {
    const dmnn_data *data = state->data;
    const size_t rows = (NOISY_PATTERNS + data->rows - 1) / data->rows * data->rows;
    dmnn_data *noisy = dmnn_data_new(rows, data->inputs, data->outputs, data->labels, error);
    for (size_t row = 0; noisy && row < rows; row++) {
        for (uint32_t i = 0; i < data->inputs; i++) {
            const dmnn_range range = dmnn_net_get_input_range(net, i);
            const double x = dmnn_data_input(data, row % data->rows, i), range_sum = range.low + range.high;
            noisy->values[row * data->inputs + i] =
                dmnn_random_unit(&state->random) < state->options->noise ? range_sum - x : x;
        }
        if (data->labels)
            noisy->labels[row] = data->labels[row % data->rows];
        for (uint32_t k = 0; !data->labels && k < data->outputs; k++)
            noisy->targets[row * data->outputs + k] = dmnn_data_target(data, row % data->rows, k);
    }
    return noisy;
}

// The non-zero synapses outside implants; for free().
static bool *create_prunable_mask(const dmnn_net *net, dmnn_error *error) {
    const size_t synapse_count = dmnn_shape_get_synapse_count(&net->shape);
    bool *mask = dmnn_create_training_mask(net, NULL, error);
    for (size_t s = 0; mask && s < synapse_count; s++)
        mask[s] &= net->weights[s] != 0;
    return mask;
}

static bool retrain_network(prune_state *state, dmnn_net *net, bool decay, dmnn_error *error) {
    bool *mask = create_prunable_mask(net, error), ok = mask;
    if (ok && net->sigmoid) {
        dmnn_thesis_options options = *state->options->sigmoid;
        options.mask = mask;
        options.resume = true;
        options.l1_decay *= decay;
        ok = dmnn_thesis_train(net, state->data, &options, &(dmnn_thesis_result){0}, error);
    } else if (ok) {
        const dmnn_train_options options = {.seed = dmnn_random_next(&state->random),
                                            .epochs = (uint32_t)(RETRAINING_PATTERNS / state->data->rows + 1),
                                            .noise = state->options->noise,
                                            .l1_decay = decay * L1_DECAY,
                                            .mask = mask,
                                            .resume = true};
        ok = dmnn_train(net, state->data, &options, error);
    }
    free(mask);
    return ok;
}

static int compare_magnitudes(const void *left, const void *right) {
    const double *a = *(double *const *)left, *b = *(double *const *)right;
    return fabs(*a) != fabs(*b) ? (fabs(*a) > fabs(*b)) - (fabs(*a) < fabs(*b)) : (a > b) - (a < b);
}

// Zeroes `count` synapses, the smallest after the first `skipped`.
static bool zero_smallest_weights(dmnn_net *net, size_t skipped, size_t count, dmnn_error *error) {
    const size_t synapse_count = dmnn_shape_get_synapse_count(&net->shape);
    bool *mask = create_prunable_mask(net, error);
    double **ranked = mask ? dmnn_calloc(synapse_count, sizeof *ranked, error) : NULL;
    const bool ok = ranked;
    size_t ranked_count = 0;
    for (size_t s = 0; ok && s < synapse_count; s++)
        if (mask[s])
            ranked[ranked_count++] = &net->weights[s];
    if (ok)
        qsort(ranked, ranked_count, sizeof *ranked, compare_magnitudes);
    for (size_t i = skipped; i < DMNN_MIN(skipped + count, ranked_count); i++)
        *ranked[i] = 0;
    free(ranked);
    free(mask);
    return ok;
}

// Replaces the network with one that has neither weights that round to 0 nor dead units. If that changes nothing, it
// keeps its seeds.
static bool remove_zero_weights(dmnn_net **net, dmnn_error *error) {
    const size_t synapse_count = dmnn_shape_get_synapse_count(&(*net)->shape);
    for (size_t s = 0; s < synapse_count; s++)
        (*net)->weights[s] = dmnn_is_live(*net, (*net)->weights[s]) ? (*net)->weights[s] : 0;
    dmnn_net *compacted = dmnn_remove_dead_units(*net, error);
    if (!compacted)
        return false;
    const bool same = dmnn_shape_get_synapse_count(&compacted->shape) == synapse_count;
    dmnn_net_free(same ? compacted : *net);
    *net = same ? *net : compacted;
    return true;
}

// Takes ownership of `net`, retrains it if requested, and makes it the best if it is within the limit.
static bool try_network(prune_state *state, dmnn_net *net, bool retrain, bool *accepted, dmnn_error *error) {
    bool ok = remove_zero_weights(&net, error) &&
              (!retrain || (retrain_network(state, net, false, error) && remove_zero_weights(&net, error)));
    ok = ok && (net->seeds || net->sigmoid || dmnn_store_default_seeds(net, error)) &&
         evaluate_network(state, net, &state->latest, error);
    *accepted = ok && is_within_limit(state, &state->latest);
    dmnn_net_free(*accepted ? state->best->net : net);
    if (*accepted) {
        state->best->net = net;
        state->best->after = state->latest;
    }
    return ok;
}

// Finds a first network within the limit: the given one without dead units, retrained if necessary, or else unchanged.
static bool find_initial_network(prune_state *state, const dmnn_net *net, dmnn_error *error) {
    if (!evaluate_network(state, net, &state->best->before, error))
        return false;
    const double initial_error = get_metric_value(state, &state->best->before);
    state->limit = isnan(state->options->limit) ? initial_error : state->options->limit;
    state->strict_limit = state->best->before.strict + fmax(state->limit - initial_error, 0);
    double min_error = initial_error;
    bool accepted = false;
    for (int trial = 0; trial < MAX_FAILED_TRIALS && !accepted; trial++) {
        dmnn_net *copy = dmnn_net_copy(net, error);
        if (!copy || !try_network(state, copy, trial > 0, &accepted, error))
            return false;
        min_error = fmin(min_error, get_metric_value(state, &state->latest));
    }
    if (accepted)
        return true;
    state->best->after = state->best->before;
    if (initial_error <= state->limit)
        return (state->best->net = dmnn_net_copy(net, error));
    const char *unit = state->metric == DMNN_BY_RMS ? " rms" : "%";
    return DMNN_FAIL(error,
                     "an error of %g%s cannot be met: with all its synapses the network has %.4g%s, and at best %.4g%s "
                     "after more training; allow more, or train a larger network",
                     state->limit, unit, initial_error, unit, min_error, unit);
}

// A step that stays within the limit is repeated, and one that does not is halved. The smallest step has several
// trials, which skip the synapses whose removal failed.
static bool search_by_halving(prune_state *state, bool retrain, dmnn_error *error) {
    size_t step = SIZE_MAX;
    for (size_t failures = 0; failures < MAX_FAILED_TRIALS;) {
        const size_t live_count = dmnn_count_live_synapses(state->best->net),
                     min_step = live_count / MIN_STEP_DIVISOR + 1;
        dmnn_progress_report(state->options->progress, "synapses removed", state->initial_count - live_count,
                             state->initial_count);
        step = DMNN_MAX(DMNN_MIN(step, live_count / 2), min_step);
        dmnn_net *candidate = dmnn_net_copy(state->best->net, error);
        if (!candidate || (retrain && !retrain_network(state, candidate, true, error)) ||
            !zero_smallest_weights(candidate, failures / 2 * min_step, step, error)) {
            dmnn_net_free(candidate);
            return false;
        }
        bool accepted;
        if (!try_network(state, candidate, retrain, &accepted, error))
            return false;
        const bool smaller = accepted && dmnn_count_live_synapses(state->best->net) < live_count;
        failures = smaller ? 0 : failures + (step == min_step);
        step = smaller ? step : step / 2;
    }
    return true;
}

bool dmnn_prune(const dmnn_net *net, const dmnn_data *data, const dmnn_prune_options *options,
                dmnn_prune_result *result, dmnn_error *error) {
    *result = (dmnn_prune_result){0};
    if (!dmnn_shape_require_dense(&net->shape, "pruning", NULL, error))
        return false;
    if (net->exact)
        return DMNN_FAIL(error, "an exact network's weights and seeds were designed together; pruning would undo that");
    if (net->sigmoid && !options->sigmoid)
        return DMNN_FAIL(error, "no hardware runs a sigmoid network, so it has no bit-true error to prune to");
    if (!data->outputs || !data->rows)
        return DMNN_FAIL(error, "pruning needs patterns with classes or targets");
    prune_state state = {.data = data,
                         .options = options,
                         .metric = dmnn_get_pruning_metric(data),
                         .random = dmnn_random_stream(options->seed, 0),
                         .best = result,
                         .initial_count = dmnn_shape_get_synapse_count(&net->shape)};
    if (state.metric == DMNN_BY_RMS && options->limit >= 1)
        return DMNN_FAIL(error, "these targets are values, so the limit is an rms error, as a fraction of their range");
    dmnn_data *noisy = options->noise > 0 ? create_noisy_copies(net, &state, error) : NULL;
    state.evaluation_data = options->noise > 0 ? noisy : data;
    // Retraining resets the seeds, which can cost more accuracy than the last few synapses, so a search without it
    // follows.
    const bool ok = state.evaluation_data && find_initial_network(&state, net, error) &&
                    search_by_halving(&state, true, error) && search_by_halving(&state, false, error);
    dmnn_data_free(noisy);
    dmnn_progress_end(options->progress);
    if (!ok) {
        dmnn_net_free(result->net);
        result->net = NULL;
    }
    return ok;
}
