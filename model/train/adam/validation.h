// Cross-validation within the training rows, which estimates how well a set of options generalises.
#ifndef DMNN_TRAIN_ADAM_VALIDATION_H
#define DMNN_TRAIN_ADAM_VALIDATION_H

#include "model/train/adam/context.h"

typedef struct {
    double loss;           // the mean dmnn_compute_validation_loss
    double error_fraction; // 0 unless the targets are decisions
} dmnn_validation_score;

// Runs the initial descent with `options` on each fold of the context's rows, and scores the expected values on the
// rows left out. The folds depend on the data and options->seed alone. The context's network is not changed.
bool dmnn_validate_options(const dmnn_train_context *training, const dmnn_train_options *options,
                           dmnn_validation_score *score, dmnn_error *error);

#endif
