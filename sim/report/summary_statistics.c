#include "sim/report/summary_statistics.h"

void summary_statistics_add(summary_statistics *sample, double value) {
    if (isnan(value))
        return;
    sample->min = sample->count ? fmin(sample->min, value) : value;
    sample->max = sample->count ? fmax(sample->max, value) : value;
    sample->count++;
    sample->sum += value;
    sample->sum_of_squares += value * value;
}

double summary_statistics_get_mean(const summary_statistics *sample) {
    return sample->count ? sample->sum / sample->count : NAN;
}

// The 0.975 quantile of Student's t: tabulated for 1 and 2 degrees of freedom, otherwise formula 26.7.5 of Abramowitz
// and Stegun, which is within 0.2%.
static double compute_t_quantile(uint32_t degrees_of_freedom) {
    const double v = degrees_of_freedom;
    return degrees_of_freedom == 1   ? 12.7062
           : degrees_of_freedom == 2 ? 4.3027
                                     : 1.959964 + (2.372271 + (2.822499 + (2.555850 + 1.589534 / v) / v) / v) / v;
}

double compute_ci95_half_width(const summary_statistics *sample) {
    if (sample->count < 2)
        return NAN;
    const double variance =
        (sample->sum_of_squares - sample->sum * summary_statistics_get_mean(sample)) / (sample->count - 1);
    return compute_t_quantile(sample->count - 1) * sqrt(fmax(variance, 0) / sample->count);
}

double compute_prediction_half_width(const summary_statistics *sample, uint32_t future_count) {
    return compute_ci95_half_width(sample) * sqrt(1 + (double)sample->count / future_count);
}

void report_table_add_mean(report_table *table, const summary_statistics *sample, int decimals) {
    report_table_add_number(table, summary_statistics_get_mean(sample), decimals);
    report_table_add_number(table, compute_ci95_half_width(sample), decimals);
}
