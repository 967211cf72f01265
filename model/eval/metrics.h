// Decision rules and error rates: a data set's outputs against its targets.
#ifndef DMNN_EVAL_METRICS_H
#define DMNN_EVAL_METRICS_H

#include "model/dataset/dataset.h"

// Rows x outputs results of either kind.
typedef struct {
    const uint16_t *counts; // or NULL and
    const double *values;
    uint32_t bits; // of the counts
} dmnn_results;

static inline double dmnn_results_get_value(const dmnn_results *results, size_t index) {
    return results->counts ? results->counts[index] / (double)dmnn_get_window_length(results->bits)
                           : results->values[index];
}

// An output or a target is on above one half: for a count, when the counter's top bit is set.
static inline bool dmnn_results_is_on(const dmnn_results *results, size_t index) {
    return results->counts ? results->counts[index] >> (results->bits - 2) : results->values[index] > 0.5;
}

// Percentages of patterns, NAN where one does not apply.
typedef struct {
    double strict;  // some output differs from its target
    double argmax;  // one-of-many targets: the right output is not the single largest
    double literal; // one-of-many targets: no output or several are on, which is what the thesis counts
    double rms;     // not a percentage: of output minus target, for targets that are values
} dmnn_metrics;

// The argmax error where it applies, else the strict error, else NAN.
static inline double dmnn_get_error_percent(const dmnn_metrics *metrics) {
    return isnan(metrics->argmax) ? metrics->strict : metrics->argmax;
}

// Whether the targets are classes, or on and off with one level each. Other values have an rms error only.
bool dmnn_has_decisions(const dmnn_data *data);
dmnn_metrics dmnn_judge(const dmnn_results *results, const dmnn_data *data);
// The single largest of a row's outputs, or -1 for a tie.
int32_t dmnn_winner(const dmnn_results *results, size_t row, uint32_t outputs);

#endif
