#include "sim/experiments/claims.h"

static const double SIGNIFICANCE_LEVEL = 0.05;

report_table *claim_create_summary(void) {
    return report_table_new("table|figures or claim|verdict|reason", "Summary");
}

void claim_add(experiment_results *results, const char *claim, claim_status status, const char *reason_format, ...) {
    static const char *const status_names[] = {"reproduced", "not reproduced", "undecided", "fitted", "ours"};
    va_list arguments;
    va_start(arguments, reason_format);
    g_autofree char *reason = g_strdup_vprintf(reason_format, arguments);
    va_end(arguments);
    const char *const cells[] = {results->experiment_name, claim, status_names[status], reason};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        report_table_add_string(results->summary, "%s", cells[i]);
}

void claim_add_spread_footnote(experiment_results *results, const char *spread_description) {
    if (!report_table_get_footnote(results->summary, 0))
        report_table_add_footnote(results->summary,
                                  "Kim's digit tables start from weights of %s; the thesis prints 0 to 1 for him.",
                                  spread_description);
}

static claim_status test_positive(double difference, double half_width) {
    return difference > half_width    ? CLAIM_REPRODUCED
           : difference < -half_width ? CLAIM_NOT_REPRODUCED
                                      : CLAIM_UNDECIDED;
}

claim_status claim_test_above(const summary_statistics *sample, double threshold) {
    return test_positive(summary_statistics_get_mean(sample) - threshold, compute_ci95_half_width(sample));
}

claim_status claim_test_below(const summary_statistics *sample, double threshold) {
    return test_positive(threshold - summary_statistics_get_mean(sample), compute_ci95_half_width(sample));
}

// P(X >= min_count) for a binomial X. The terms are kept as logarithms, because P(X = 0) may underflow.
static double compute_binomial_tail(uint32_t min_count, uint32_t trial_count, double probability) {
    double tail = 0, log_term = trial_count * log1p(-probability);
    for (uint32_t k = 0; k <= trial_count; k++) {
        tail += k >= min_count ? exp(log_term) : 0;
        log_term += log((trial_count - k) / (k + 1.0) * probability / (1 - probability));
    }
    return tail;
}

claim_status claim_test_majority(uint32_t success_count, uint32_t trial_count) {
    const uint32_t failure_count = trial_count - success_count;
    if (2 * compute_binomial_tail(MAX(success_count, failure_count), trial_count, 0.5) >= SIGNIFICANCE_LEVEL)
        return CLAIM_UNDECIDED;
    return success_count > failure_count ? CLAIM_REPRODUCED : CLAIM_NOT_REPRODUCED;
}

dmnn_string_buffer claim_format_mean(const summary_statistics *sample) {
    return sample->count < 2 ? dmnn_string_format("(too few networks)")
                             : dmnn_string_format("%.1f ± %.1f", report_round(summary_statistics_get_mean(sample), 1),
                                                  report_round(compute_ci95_half_width(sample), 1));
}

dmnn_string_buffer claim_format_ratio(const summary_statistics *log_ratios) {
    const double mean = summary_statistics_get_mean(log_ratios), half_width = compute_ci95_half_width(log_ratios);
    return log_ratios->count < 2
               ? dmnn_string_format("(too few rows)")
               : dmnn_string_format("%.2f (%.2f to %.2f)", exp(mean), exp(mean - half_width), exp(mean + half_width));
}

const char *claim_tally_cell(claim_cell_tally *tally, bool agrees, bool is_small_sample) {
    tally->cell_count++;
    tally->agreeing_count += agrees;
    tally->has_small_sample |= is_small_sample;
    return agrees ? "yes" : "no";
}

const char *claim_tally_mean(claim_cell_tally *tally, const summary_statistics *sample, double published_mean,
                             uint32_t published_count) {
    const double half_width = compute_prediction_half_width(sample, published_count);
    if (isnan(published_mean) || isnan(half_width))
        return "";
    return claim_tally_cell(tally, fabs(summary_statistics_get_mean(sample) - published_mean) <= half_width,
                            sample->count < published_count);
}

claim_status claim_test_cells(const claim_cell_tally *tally) {
    const uint32_t differing_count = tally->cell_count - tally->agreeing_count;
    if (!differing_count)
        return tally->cell_count && !tally->has_small_sample ? CLAIM_REPRODUCED : CLAIM_UNDECIDED;
    const double p_value = compute_binomial_tail(differing_count, tally->cell_count, SIGNIFICANCE_LEVEL);
    return p_value < SIGNIFICANCE_LEVEL ? CLAIM_NOT_REPRODUCED : CLAIM_UNDECIDED;
}
