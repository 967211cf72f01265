// Running mean, range and confidence interval of a sample.
#ifndef DMNN_REPORT_SUMMARY_STATISTICS_H
#define DMNN_REPORT_SUMMARY_STATISTICS_H

#include <math.h>

#include "sim/report/table.h"

// Initialise with {0}. Add values in a fixed order, so that the floating-point sums are reproducible.
typedef struct {
    uint32_t count;
    double sum, sum_of_squares, min, max;
} summary_statistics;

// Ignores NAN.
void summary_statistics_add(summary_statistics *sample, double value);
// NAN for an empty sample.
double summary_statistics_get_mean(const summary_statistics *sample);
// The half-width of the mean's 95% confidence interval, by Student's t. NAN with fewer than two values.
double compute_ci95_half_width(const summary_statistics *sample);
// Half the width of the 95% prediction interval for the mean of `future_count` further values.
double compute_prediction_half_width(const summary_statistics *sample, uint32_t future_count);

// Adds two cells: the mean and its confidence interval's half-width. Name the second column REPORT_CI95.
void report_table_add_mean(report_table *table, const summary_statistics *sample, int decimals);
#define REPORT_CI95 "±"

#endif
