#include "model/pipeline/cross_validation.h"

#include "model/dataset/fit_preprocessing.h"
#include "model/dataset/split.h"

// `summary` is left zeroed if the training did not converge.
static bool run_fold(const dmnn_pipeline *pipeline, const dmnn_data *training, const dmnn_data *test,
                     dmnn_error_summary *summary, dmnn_error *error) {
    dmnn_thesis_result convergence;
    dmnn_net *net = dmnn_pipeline_train(pipeline, training, &convergence, error);
    const bool ok = net && (convergence.outcome != DMNN_THESIS_CONVERGED ||
                            dmnn_summarise_network(summary, net, test, training, pipeline->adam.open_engine,
                                                   pipeline->adam.engine_context, error));
    dmnn_net_free(net);
    return ok;
}

bool dmnn_cross_validate(const dmnn_pipeline *pipeline, const dmnn_data *data, uint32_t fold_count, uint64_t seed,
                         dmnn_cross_validation *result, dmnn_error *error) {
    *result = (dmnn_cross_validation){.fold_count = fold_count};
    if (pipeline->implants.count && data->inputs != dmnn_data_get_row_width(data))
        return DMNN_FAIL(error,
                         "implants cannot be cross-validated on text columns, whose inputs differ between folds");
    dmnn_pipeline fold_pipeline = *pipeline;
    fold_pipeline.adam.progress = NULL;
    fold_pipeline.adam.used_settings = NULL;
    double mean = 0, squares = 0; // Welford's running sums
    bool ok = true;
    for (uint32_t fold = 0; fold < fold_count; fold++) {
        dmnn_progress_report(pipeline->adam.progress, "folds", fold, fold_count);
        dmnn_data *training = NULL, *test = NULL;
        dmnn_error_summary summary = {0};
        ok = dmnn_data_split_fold(data, fold_count, fold, seed, dmnn_encoding_has_delay(pipeline->encoding), &training,
                                  &test, error) &&
             (run_fold(&fold_pipeline, training, test, &summary, error) ||
              DMNN_FAIL_WITH_PREFIX(error, "fold %u", fold + 1));
        dmnn_data_free(training);
        dmnn_data_free(test);
        if (!summary.row_count) {
            result->unconverged_fold = fold + 1;
            break;
        }
        const double percent = dmnn_get_error_percent(&summary.metrics);
        const double value = isnan(percent) ? summary.metrics.rms : percent, deviation = value - mean;
        mean += deviation / (fold + 1);
        squares += deviation * (value - mean);
        if (fold == 0) {
            result->summary = summary;
        } else {
            dmnn_error_summary_merge(&result->summary, &summary);
            dmnn_error_summary_release(&summary);
        }
    }
    dmnn_progress_end(pipeline->adam.progress);
    result->standard_deviation = sqrt(squares / (fold_count - 1));
    if (!ok)
        dmnn_error_summary_release(&result->summary);
    return ok;
}
