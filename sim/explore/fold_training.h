// Trains one design on one fold and measures its held-out error. The result is kept in the build cache, so a run that
// was killed repeats only the trainings that were in progress.
#ifndef DMNN_EXPLORE_FOLD_TRAINING_H
#define DMNN_EXPLORE_FOLD_TRAINING_H

#include "model/dataset/dataset.h"

typedef struct {
    uint32_t fold_count, seed;
    uint32_t epochs; // 0 chooses them from the data's size
    double regularisation;
} dmnn_fold_options;

// In percent: of the patterns or, for targets that are values, the RMS error of full scale.
typedef struct {
    double error, baseline_error;
} dmnn_fold_result;

// A cache key for everything but the design and the fold: the data, the options and the running program.
bool dmnn_hash_fold_inputs(const dmnn_data *data, const dmnn_fold_options *options, uint64_t *key, dmnn_error *error);
// `was_trained` is set to false if the result came from the cache.
bool dmnn_train_fold(const dmnn_data *data, const dmnn_fold_options *options, uint64_t key, const dmnn_shape *shape,
                     uint32_t fold_index, dmnn_fold_result *result, bool *was_trained, dmnn_error *error);

#endif
