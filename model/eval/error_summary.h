// A network's errors beside those of the trivial baseline, which ignores the inputs: it answers with the majority
// class, or with each target's mean.
#ifndef DMNN_EVAL_ERROR_SUMMARY_H
#define DMNN_EVAL_ERROR_SUMMARY_H

#include "model/engine/engine.h"
#include "model/eval/metrics.h"

// In the target's own units.
typedef struct {
    double rms, baseline_rms;
} dmnn_target_error;

typedef struct {
    size_t row_count;
    dmnn_metrics metrics;
    double baseline_percent;    // compare with dmnn_get_error_percent; NAN where that is
    double baseline_rms;        // compare with metrics.rms; NAN where that is
    uint32_t target_count;      // 0 unless the targets are values
    dmnn_target_error *targets; // per output
} dmnn_error_summary;

// The baseline is fitted to `baseline_data`: the training rows or, where those are unknown, `data` itself.
bool dmnn_error_summary_init(dmnn_error_summary *summary, const dmnn_net *net, const dmnn_results *results,
                             const dmnn_data *data, const dmnn_data *baseline_data, dmnn_error *error);
// The same after running `net`: as dmnn_run_hardware does or, for a sigmoid network, in floating point.
bool dmnn_summarise_network(dmnn_error_summary *summary, const dmnn_net *net, const dmnn_data *data,
                            const dmnn_data *baseline_data, dmnn_engine_factory *open, const void *context,
                            dmnn_error *error);
// Makes `total` the summary of its rows and those of `part`.
void dmnn_error_summary_merge(dmnn_error_summary *total, const dmnn_error_summary *part);
void dmnn_error_summary_release(dmnn_error_summary *summary);

#endif
