// Fits the parts of a schema that depend on the training rows: fills, categories and the targets' ranges.
#ifndef DMNN_DATASET_FIT_SCHEMA_H
#define DMNN_DATASET_FIT_SCHEMA_H

#include "model/dataset/dataset.h"

// Replaces the schema of `training` with one fitted to its rows, and converts `training` and `test` (or NULL) to it.
// Both have `schema_is_fitted` and the same schema. After a failure they can only be freed.
bool dmnn_data_fit_schema(dmnn_data *training, dmnn_data *test, dmnn_error *error);

#endif
