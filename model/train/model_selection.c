#include "model/train/model_selection.h"

#include <string.h>

#include "model/dataset/fit_preprocessing.h"
#include "model/eval/metrics.h"
#include "model/train/adam/initial_descent.h"
#include "model/train/adam/validation.h"

enum { MAX_ROWS = 10000 };
// Of one descent, by dmnn_sgd_estimate_work: with the default epochs, and with more.
static const double MAX_WORK = 2e9, MAX_EXTENDED_WORK = 5e8;
// Trimmed input ranges can merge classes, so they must lower the score by this much.
static const double TRIMMED_RATIO = 0.8;

typedef struct {
    double regularisation;
    uint32_t epoch_factor;
    bool deep;
    double required_ratio; // of its score to the best so far; below 1, so that noise does not displace a simpler one
} model_candidate;

// Each list is followed for as long as its candidates improve on the best.
enum { LIST_LENGTH = 2 };
static const model_candidate default_candidate = {0, 1, false, 1}, longer_candidate = {0, 4, false, 0.98};
static const model_candidate regularised_candidates[LIST_LENGTH] = {{0.1, 1, false, 0.95}, {0.3, 2, false, 1}};
static const model_candidate deep_candidates[LIST_LENGTH] = {{0, 4, true, 0.95}, {0, 16, true, 0.98}};
enum { MAX_CANDIDATE_COUNT = 2 + LIST_LENGTH + 1 };

// A row that is left out of a complete truth table, such as parity's, says nothing about the fit to the others.
static bool is_truth_table(const dmnn_data *data) {
    if (data->rows <= DMNN_MAX_TRUTH_TABLE_ROWS)
        return true;
    if (data->inputs >= 32 || data->rows < (size_t)1 << data->inputs)
        return false;
    for (uint32_t input = 0; input < data->inputs; input++) {
        const double first_level = dmnn_data_input(data, 0, input);
        double second_level = first_level;
        for (size_t row = 1; row < data->rows; row++) {
            const double value = dmnn_data_input(data, row, input);
            if (second_level == first_level)
                second_level = value;
            if (value != first_level && value != second_level)
                return false;
        }
    }
    return true;
}

static double estimate_work(const dmnn_net *net, const dmnn_data *data, uint32_t epoch_factor) {
    const dmnn_sgd_schedule schedule = {.step_count = data->rows * dmnn_get_default_epochs(data) * epoch_factor,
                                        .batch_size = 1};
    return dmnn_sgd_estimate_work(&schedule, &net->shape);
}

bool dmnn_is_selection_enabled(const dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options) {
    return !options->skip_validation && !options->epochs && options->regularisation == 0 && !options->resume &&
           data->rows < MAX_ROWS && estimate_work(net, data, 1) <= MAX_WORK && !is_truth_table(data);
}

// The error count alone is noisy, and the loss alone favours cautious outputs.
static double combine_score(dmnn_validation_score score) {
    return score.loss + score.error_fraction;
}

static dmnn_train_options apply_candidate(dmnn_train_options options, const dmnn_data *data,
                                          const model_candidate *candidate) {
    options.regularisation = candidate->regularisation;
    options.epochs = candidate->epoch_factor == 1 ? 0 : candidate->epoch_factor * dmnn_get_default_epochs(data);
    return options;
}

typedef struct {
    dmnn_train_context training;
    dmnn_net *deep_net;
    const model_candidate *best;
    dmnn_validation_score best_score;
    size_t evaluation_count;
} selection_state;

static bool try_candidate(selection_state *state, const model_candidate *candidate, dmnn_error *error) {
    dmnn_train_context training = state->training;
    const dmnn_train_options options = apply_candidate(*training.options, training.data, candidate);
    training.net = candidate->deep ? state->deep_net : training.net;
    if (options.epochs && estimate_work(training.net, training.data, candidate->epoch_factor) > MAX_EXTENDED_WORK)
        return true;
    dmnn_progress_report(options.progress, "validating", state->evaluation_count++, MAX_CANDIDATE_COUNT);
    dmnn_validation_score score;
    if (!dmnn_validate_options(&training, &options, &score, error))
        return false;
    if (!dmnn_train_is_cancelled(&options) &&
        combine_score(score) < candidate->required_ratio * combine_score(state->best_score)) {
        state->best = candidate;
        state->best_score = score;
    }
    return true;
}

static bool follow_list(selection_state *state, const model_candidate *list, dmnn_error *error) {
    for (size_t i = 0; i < LIST_LENGTH && (i == 0 || state->best == &list[i - 1]); i++)
        if (!try_candidate(state, &list[i], error))
            return false;
    return true;
}

// Targets that are values are only regularised: their default is already five times the patterns of classes.
static bool search_candidates(selection_state *state, dmnn_error *error) {
    const bool has_decisions = dmnn_has_decisions(state->training.data);
    if (!try_candidate(state, &default_candidate, error))
        return false;
    if (has_decisions && state->best_score.error_fraction == 0)
        return true;
    if (!follow_list(state, regularised_candidates, error))
        return false;
    if (state->best != &default_candidate)
        return true;
    if (has_decisions && !try_candidate(state, &longer_candidate, error))
        return false;
    return !state->deep_net || 100 * state->best_score.error_fraction < DMNN_UNDERFIT_PERCENT ||
           follow_list(state, deep_candidates, error);
}

static bool score_network(dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options, double *score,
                          dmnn_error *error) {
    dmnn_train_context training;
    dmnn_validation_score validation = {0};
    if (!dmnn_train_context_init(&training, net, data, options, error))
        return false;
    const bool ok = dmnn_validate_options(&training, options, &validation, error);
    dmnn_train_context_release(&training);
    *score = combine_score(validation);
    return ok;
}

// A long tail that holds a class is left in its input's range, which leaves few codes for the other rows. If the other
// inputs can tell that class apart, the trimmed ranges validate better, and replace those of both networks.
static bool select_input_ranges(dmnn_net *net, dmnn_net *deep_net, const dmnn_data *data,
                                const dmnn_train_options *options, dmnn_error *error) {
    if (!data->labels || !data->values || data->staged || net->implanted || net->stage_count != 1 ||
        !dmnn_net_has_scale_stage(net))
        return true;
    dmnn_data trimming_data = *data;
    trimming_data.trim_class_tails = true;
    dmnn_net *trimmed = dmnn_net_for_data(&trimming_data, &net->shape, error);
    if (!trimmed)
        return false;
    memcpy(trimmed->weights, net->weights, dmnn_shape_get_synapse_count(&net->shape) * sizeof *net->weights);
    const size_t size = dmnn_stage_numbers(&net->stages[0]) * sizeof(double);
    double score = 0, trimmed_score = 0;
    const bool ok = !memcmp(trimmed->stages[0].numbers, net->stages[0].numbers, size) ||
                    (score_network(net, data, options, &score, error) &&
                     score_network(trimmed, data, options, &trimmed_score, error));
    const bool trims = ok && trimmed_score < TRIMMED_RATIO * score && !dmnn_train_is_cancelled(options);
    for (uint32_t input = 0; trims && input < data->inputs; input++) {
        dmnn_net_set_input_range(net, input, dmnn_net_get_input_range(trimmed, input));
        if (deep_net)
            dmnn_net_set_input_range(deep_net, input, dmnn_net_get_input_range(trimmed, input));
    }
    dmnn_net_free(trimmed);
    return ok;
}

bool dmnn_select_model(dmnn_net **net, dmnn_net *deep_net, const dmnn_data *data, dmnn_train_options *options,
                       dmnn_error *error) {
    selection_state state = {.deep_net = deep_net, .best = &default_candidate, .best_score = {INFINITY, 1}};
    if (!select_input_ranges(*net, deep_net, data, options, error) ||
        !dmnn_train_context_init(&state.training, *net, data, options, error))
        return false;
    const bool ok = search_candidates(&state, error);
    dmnn_train_context_release(&state.training);
    *options = apply_candidate(*options, data, state.best);
    *net = state.best->deep ? deep_net : *net;
    return ok;
}
