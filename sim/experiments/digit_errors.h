// The error rates of Tables 3.4, 3.5 and 5.2, by Kim's rule: a miss is a pattern with no output on, or several.
#ifndef DMNN_EXPERIMENTS_DIGIT_ERRORS_H
#define DMNN_EXPERIMENTS_DIGIT_ERRORS_H

#include "sim/experiments/digit_datasets.h"
#include "sim/experiments/published_data.h"
#include "sim/experiments/training_runs.h"

// Kim's error rates are means over this many networks.
enum { DIGITS_KIM_RUNS = 20 };

// Three error rates over a set of networks.
typedef struct {
    summary_statistics miss, strict, argmax;
} digits_error_rates;

digits_error_rates digits_summarise_metrics(const dmnn_metrics *metrics, uint32_t count);
// Adds the cells of DIGITS_DETAIL_COLUMNS.
void digits_add_detail_cells(report_table *table, const digits_error_rates *rates);
#define DIGITS_DETAIL_COLUMNS "strict|" REPORT_CI95 "|argmax|" REPORT_CI95

// The columns of weights/kim/error_rates.csv: a training set and a test file.
typedef enum { DIGITS_IDEAL_ON_10, DIGITS_IDEAL_ON_20, DIGITS_NOISY_ON_20, DIGITS_CONDITION_COUNT } digits_condition;
// The name of a row of that file: a sigmoid network, or a DMNN of `bits` (0: floating point).
dmnn_string_buffer digits_format_network(bool is_sigmoid, uint32_t bits);
// NAN if the figure is not published.
double digits_get_published(const published_table *error_rates, const char *table_name, bool is_sigmoid, uint32_t bits,
                            digits_condition condition);

// Table 3.4's networks trained on the ideal digits, for the experiments that examine them further.
typedef struct {
    dmnn_data *sets[DIGITS_SET_COUNT];
    published_table *published;
    training_run_set run_set;
} digits_table_3_4_networks;

bool digits_table_3_4_networks_init(digits_table_3_4_networks *networks, const experiment_config *config,
                                    dmnn_error *error);
void digits_table_3_4_networks_release(digits_table_3_4_networks *networks);

#endif
