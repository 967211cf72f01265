// K-fold cross-validation of a complete pipeline: scaling, model selection and training are repeated for each fold.
#ifndef DMNN_PIPELINE_CROSS_VALIDATION_H
#define DMNN_PIPELINE_CROSS_VALIDATION_H

#include "model/eval/error_summary.h"
#include "model/pipeline/pipeline.h"

typedef struct {
    uint32_t fold_count;
    uint32_t unconverged_fold;  // from 1: the fold in which a thesis's rule failed, which ends the run; else 0
    dmnn_error_summary summary; // of every fold's test rows together; release it
    double standard_deviation;  // between folds, of dmnn_get_error_percent or, where that is NAN, of the rms error
} dmnn_cross_validation;

// The folds are those of dmnn_data_split_fold. An encoding with a delay makes the data a series.
bool dmnn_cross_validate(const dmnn_pipeline *pipeline, const dmnn_data *data, uint32_t fold_count, uint64_t seed,
                         dmnn_cross_validation *result, dmnn_error *error);

#endif
