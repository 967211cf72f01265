// Statistical tests of published figures and claims, and the summary that lists their results.
#ifndef DMNN_EXPERIMENTS_CLAIMS_H
#define DMNN_EXPERIMENTS_CLAIMS_H

#include "sim/experiments/experiment.h"

typedef enum {
    CLAIM_REPRODUCED,
    CLAIM_NOT_REPRODUCED,
    CLAIM_UNDECIDED,
    CLAIM_FITTED,      // a parameter was chosen to match the published figure
    CLAIM_UNPUBLISHED, // our own measurement, which tests nothing published
} claim_status;

report_table *claim_create_summary(void);
void claim_add(experiment_results *results, const char *claim, claim_status status, const char *reason_format, ...)
    __attribute__((format(printf, 4, 5)));
// States below the summary, once, which starting weights Kim's digit tables used.
void claim_add_spread_footnote(experiment_results *results, const char *spread_description);

// Tests the claim that the mean of `sample` exceeds `threshold`, by its 95% confidence interval.
claim_status claim_test_above(const summary_statistics *sample, double threshold);
// The same for the claim that it is below.
claim_status claim_test_below(const summary_statistics *sample, double threshold);
// Tests the claim that most trials succeed, by the two-sided sign test at the 5% level.
claim_status claim_test_majority(uint32_t success_count, uint32_t trial_count);
// "mean ± half-width", to one decimal.
dmnn_string_buffer claim_format_mean(const summary_statistics *sample);
// The geometric mean of a sample of logarithms, with its interval: "1.63 (1.58 to 1.68)".
dmnn_string_buffer claim_format_ratio(const summary_statistics *log_ratios);

// The cells of one published table, each tested at the 5% level. Initialise with {0}.
typedef struct {
    uint32_t cell_count, agreeing_count;
    bool has_small_sample; // a cell has too few networks for its agreement to count as evidence
} claim_cell_tally;

// Counts a cell, and returns "yes" or "no" for the table's column "agrees".
const char *claim_tally_cell(claim_cell_tally *tally, bool agrees, bool is_small_sample);
// Counts a published mean of `published_count` runs, which agrees if it lies in the sample's 95% prediction interval.
// Returns "" and counts nothing if the figure is NAN or the sample has fewer than two values.
const char *claim_tally_mean(claim_cell_tally *tally, const summary_statistics *sample, double published_mean,
                             uint32_t published_count);
// Reproduced if every cell agrees, and not reproduced if more differ than chance explains (binomial test, 5% level).
claim_status claim_test_cells(const claim_cell_tally *tally);

#endif
