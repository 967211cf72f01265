#include "model/train/adam/validation.h"

#include <stdlib.h>

#include "model/eval/metrics.h"
#include "model/train/adam/initial_descent.h"
#include "model/train/adam/loss.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/parallel_error.h"

// Folds are run until they have left out ENOUGH_ROWS in all.
enum { FOLD_COUNT = 4, ENOUGH_ROWS = 1000 };
static const uint64_t FOLD_STREAM = 1;

// By argmax for a class, else by the strict rule.
static bool is_misclassified(const dmnn_data *data, size_t row, const float *outputs) {
    for (uint32_t k = 0; k < data->outputs; k++)
        if (data->labels ? k != data->labels[row] && outputs[k] >= outputs[data->labels[row]]
                         : (outputs[k] > 0.5F) != (dmnn_data_target(data, row, k) > 0.5))
            return true;
    return false;
}

// Adds the rows' losses and errors to `sum`.
static bool score_rows(const dmnn_train_context *training, const uint32_t *rows, size_t row_count,
                       dmnn_validation_score *sum, dmnn_error *error) {
    const dmnn_shape *shape = &training->net->shape;
    const dmnn_data *data = training->data;
    dmnn_backprop_state *backprop = dmnn_backprop_new(shape, 1, error);
    dmnn_minibatch *minibatch = dmnn_minibatch_new(shape, 1, error);
    const bool ok = backprop && minibatch, has_decisions = dmnn_has_decisions(data);
    if (ok)
        dmnn_backprop_load_weights(backprop, training->net->weights, NULL);
    for (size_t i = 0; ok && i < row_count; i++) {
        dmnn_train_expand_row(training, rows[i], minibatch->inputs);
        dmnn_minibatch_load_activations(minibatch, 0, backprop, 0, 0, 1);
        for (uint32_t layer = 1; layer <= shape->layers; layer++)
            dmnn_backprop_forward(backprop, layer, 0, 1);
        const float *outputs = backprop->values[shape->layers];
        sum->loss += dmnn_compute_validation_loss(
            data, rows[i], dmnn_get_loss_settings(shape, training->options->regularisation), outputs);
        sum->error_fraction += has_decisions && is_misclassified(data, rows[i], outputs);
    }
    dmnn_backprop_free(backprop);
    free(minibatch);
    return ok;
}

// `rows` lists every row: the `left_out_count` to score, then those to train on.
static bool run_fold(dmnn_train_context training, const uint32_t *rows, size_t left_out_count,
                     dmnn_validation_score *sum, dmnn_error *error) {
    training.net = dmnn_net_copy(training.net, error);
    training.row_subset = rows + left_out_count;
    training.row_count = training.data->rows - left_out_count;
    training.row_order = dmnn_calloc(training.row_count, sizeof *training.row_order, error);
    training.next_index = 0;
    const bool ok = training.net && training.row_order && dmnn_run_initial_descent(&training, error) &&
                    score_rows(&training, rows, left_out_count, sum, error);
    dmnn_net_free(training.net);
    free(training.row_order);
    return ok;
}

bool dmnn_validate_options(const dmnn_train_context *training, const dmnn_train_options *options,
                           dmnn_validation_score *score, dmnn_error *error) {
    const size_t row_count = training->data->rows, fold_size = row_count / FOLD_COUNT;
    const size_t run_count = DMNN_MIN((ENOUGH_ROWS + fold_size - 1) / fold_size, FOLD_COUNT);
    // A permutation of the rows, twice, so that each fold's rotation of it is contiguous.
    uint32_t *rows = dmnn_calloc(2 * row_count, sizeof *rows, error);
    if (!rows)
        return false;
    dmnn_random random = dmnn_random_stream(options->seed, FOLD_STREAM);
    dmnn_random_fill_permutation(&random, rows, (uint32_t)row_count);
    for (size_t i = 0; i < row_count; i++)
        rows[row_count + i] = rows[i];
    dmnn_train_options silent = *options;
    silent.progress = NULL;
    silent.observe_loss = NULL;
    dmnn_validation_score sums[FOLD_COUNT] = {0};
    dmnn_parallel_error first_error = DMNN_PARALLEL_ERROR_INIT(error);
#pragma omp parallel for schedule(dynamic) if (run_count > 1)
    for (size_t fold = 0; fold < run_count; fold++) {
        dmnn_train_context fold_training = *training;
        fold_training.options = &silent;
        fold_training.random = dmnn_random_stream(options->seed, FOLD_STREAM + 1 + fold);
        dmnn_error cause;
        if (!run_fold(fold_training, rows + fold * fold_size, fold_size, &sums[fold], &cause))
            dmnn_parallel_error_record(&first_error, fold, &cause);
    }
    free(rows);
    *score = (dmnn_validation_score){0};
    for (size_t fold = 0; fold < run_count; fold++) {
        score->loss += sums[fold].loss / (double)(run_count * fold_size);
        score->error_fraction += sums[fold].error_fraction / (double)(run_count * fold_size);
    }
    return dmnn_parallel_error_is_clear(&first_error);
}
