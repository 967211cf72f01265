#include "model/train/adam/trainer.h"

#include <stdlib.h>
#include <string.h>

#include "model/eval/evaluate.h"
#include "model/spec/seed_assignment.h"
#include "model/train/adam/fine_tune.h"
#include "model/train/adam/initial_descent.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/random.h"

// Above MAX_TUNED_BITS the counts are close to ideal. Below MIN_TUNED_PATTERNS, more epochs gain more than tuning.
enum { MAX_TUNED_BITS = 11, MIN_TUNED_PATTERNS = 30000 };

bool dmnn_store_default_seeds(dmnn_net *net, dmnn_error *error) {
    if (!net->seeds)
        net->seeds = dmnn_calloc(dmnn_shape_get_seed_count(&net->shape), sizeof *net->seeds, error);
    return net->seeds && dmnn_seeds_spread(&net->shape, 0, net->seeds, error);
}

// The best network so far, by the hardware's results on the training data.
typedef struct {
    double *weights;
    uint16_t *seeds;
    double selection_loss;
    bool is_perfect; // no row is wrong
} best_checkpoint;

static void copy_network(const dmnn_shape *shape, double *weights, uint16_t *seeds, const double *from_weights,
                         const uint16_t *from_seeds) {
    memcpy(weights, from_weights, dmnn_shape_get_synapse_count(shape) * sizeof *weights);
    memcpy(seeds, from_seeds, dmnn_shape_get_seed_count(shape) * sizeof *seeds);
}

// A tie goes to the current network, which has had more training.
static bool update_best_checkpoint(best_checkpoint *best, const dmnn_train_context *training, bool own_engine,
                                   dmnn_error *error) {
    const dmnn_net *net = training->net;
    const dmnn_data *data = training->data;
    dmnn_metrics metrics;
    if (!dmnn_evaluate_bit_exact(net, data, net->shape.bits, own_engine ? training->options->open_engine : NULL,
                                 training->options->engine_context, &metrics, error))
        return false;
    const double strict = isnan(metrics.strict) ? 0 : metrics.strict;
    const double selection_loss = data->labels
                                      ? metrics.argmax + strict / 4
                                      : metrics.rms + (data->rows <= DMNN_MAX_TRUTH_TABLE_ROWS ? strict / 1000 : 0);
    if (selection_loss <= best->selection_loss) {
        copy_network(&net->shape, best->weights, best->seeds, net->weights, net->seeds);
        best->selection_loss = selection_loss;
        best->is_perfect =
            strict == 0 && (data->labels || metrics.rms <= 0.01 + 1.0 / dmnn_get_window_length(net->shape.bits));
    }
    return true;
}

static bool train_on_expected_values(dmnn_train_context *training, dmnn_error *error) {
    return dmnn_store_default_seeds(training->net, error) && dmnn_run_initial_descent(training, error);
}

static bool tunes_each_attempt(const dmnn_train_context *training) {
    const size_t epochs = training->options->epochs;
    return training->net->shape.bits <= MAX_TUNED_BITS && training->options->l1_decay == 0 &&
           !training->options->open_engine && (!epochs || epochs * training->data->rows >= MIN_TUNED_PATTERNS);
}

// A network with few redundant neurons has local minima. Restarts are limited by their total work.
static uint32_t get_max_attempts(const dmnn_train_context *training) {
    const dmnn_shape *shape = &training->net->shape;
    const bool narrow = shape->layers > 1 && dmnn_shape_get_hidden_count(shape) <= 8;
    const double max_attempts = training->options->resume                           ? 1
                                : training->data->rows <= DMNN_MAX_TRUTH_TABLE_ROWS ? 64
                                : narrow                                            ? 16
                                                                                    : 1;
    const dmnn_sgd_schedule schedule = dmnn_plan_initial_descent(training);
    return (uint32_t)fmin(max_attempts, 1 + 1e9 / dmnn_sgd_estimate_work(&schedule, shape));
}

static bool run_attempt(dmnn_train_context *training, best_checkpoint *best, dmnn_error *error) {
    const dmnn_sgd_schedule schedule = dmnn_plan_initial_descent(training);
    if (!train_on_expected_values(training, error))
        return false;
    if (tunes_each_attempt(training) && !dmnn_train_is_cancelled(training->options) &&
        !(dmnn_choose_seeds(training, &schedule, error) && update_best_checkpoint(best, training, false, error) &&
          dmnn_fine_tune(training, &schedule, error)))
        return false;
    return update_best_checkpoint(best, training, false, error);
}

// Restarts run on the fast engine, untuned, since a caller's engine is slow. The best of them is then tuned for it.
static bool tune_for_engine(dmnn_train_context *training, best_checkpoint *best, dmnn_error *error) {
    const dmnn_sgd_schedule schedule = dmnn_plan_initial_descent(training);
    dmnn_net *net = training->net;
    copy_network(&net->shape, net->weights, net->seeds, best->weights, best->seeds);
    best->selection_loss = INFINITY;
    return dmnn_train_is_cancelled(training->options) ||
           (update_best_checkpoint(best, training, true, error) && dmnn_fine_tune(training, &schedule, error) &&
            update_best_checkpoint(best, training, true, error));
}

static bool run_attempts(dmnn_train_context *training, dmnn_error *error) {
    dmnn_net *net = training->net;
    best_checkpoint best = {.weights =
                                dmnn_calloc(dmnn_shape_get_synapse_count(&net->shape), sizeof *best.weights, error),
                            .seeds = dmnn_calloc(dmnn_shape_get_seed_count(&net->shape), sizeof *best.seeds, error),
                            .selection_loss = INFINITY};
    bool ok = best.weights && best.seeds;
    for (uint32_t i = 0; ok && i < get_max_attempts(training) && !best.is_perfect; i++) {
        ok = run_attempt(training, &best, error);
        if (dmnn_train_is_cancelled(training->options))
            break;
    }
    ok = ok && (!training->options->open_engine || tune_for_engine(training, &best, error));
    if (ok)
        copy_network(&net->shape, net->weights, net->seeds, best.weights, best.seeds);
    free(best.weights);
    free(best.seeds);
    return ok;
}

bool dmnn_train_adam(dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options, dmnn_error *error) {
    dmnn_train_context training;
    if (!dmnn_train_context_init(&training, net, data, options, error))
        return false;
    const bool ok = (options->open_engine || tunes_each_attempt(&training) || get_max_attempts(&training) > 1
                         ? run_attempts
                         : train_on_expected_values)(&training, error);
    dmnn_train_context_release(&training);
    return ok;
}
