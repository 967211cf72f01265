// Splits a data set into training and test rows. Both parts keep the rows' order. If the data were read for training,
// the fills, categories and target ranges of both parts are fitted to the training part alone.
#ifndef DMNN_DATASET_SPLIT_H
#define DMNN_DATASET_SPLIT_H

#include "model/dataset/dataset.h"

// A fraction of the rows to test on: stratified by class and random or, for a `series`, the last rows.
typedef struct {
    double fraction;
    uint64_t seed;
    bool series;
} dmnn_holdout;

// The test rows of a series keep their time-delay history; otherwise every class keeps a training row.
bool dmnn_data_split(const dmnn_data *data, dmnn_holdout holdout, dmnn_data **training, dmnn_data **test,
                     dmnn_error *error);
// Fold `fold_index` of `fold_count`. For one `seed`, the folds' test rows partition the data, stratified by class.
// A `series` is cut into fold_count + 1 blocks instead: a fold tests on block fold_index + 1 and trains on those
// before.
bool dmnn_data_split_fold(const dmnn_data *data, uint32_t fold_count, uint32_t fold_index, uint64_t seed, bool series,
                          dmnn_data **training, dmnn_data **test, dmnn_error *error);

#endif
