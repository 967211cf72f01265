// Networks trained alike by one of the thesis's rules, each from its own starting weights.
#ifndef DMNN_EXPERIMENTS_TRAINING_RUNS_H
#define DMNN_EXPERIMENTS_TRAINING_RUNS_H

#include "model/train/thesis/rules.h"
#include "model/util/string.h"
#include "sim/experiments/experiment.h"
#include "sim/experiments/seed_draws.h"

typedef struct {
    const dmnn_data *data;
    dmnn_shape shape;
    dmnn_thesis_options options;
    bool keep_first_starts; // do not replace the starts that fail to converge

    uint32_t network_count, start_count; // starts that converged, and all starts
    dmnn_net *networks[EXPERIMENT_MAX_RUNS];
    uint32_t iterations[EXPERIMENT_MAX_RUNS]; // of each first start; the limit if it did not converge
} training_run_set;

// The thesis's four problems, with their minimal networks.
typedef struct {
    const char *name, *file;
    uint32_t target_count, hidden_count;
} thesis_problem;
enum { PROBLEM_XOR, PROBLEM_ENCODER, PROBLEM_FIVE_DIGITS, PROBLEM_TEN_DIGITS, PROBLEM_COUNT };
extern const thesis_problem thesis_problems[PROBLEM_COUNT];

// One hidden layer, or two if `second_hidden` is not 0.
dmnn_shape training_get_shape(const dmnn_data *data, uint32_t first_hidden, uint32_t second_hidden);

// Trains a network from the starting weights that the seed and `start` give.
dmnn_net *training_run_once(const dmnn_data *data, const dmnn_shape *shape, dmnn_thesis_options options, size_t start,
                            dmnn_thesis_result *result, dmnn_error *error);

// Puts the user's seed and spread into the options.
void training_apply_config(const experiment_config *config, dmnn_thesis_options *options);

// Trains from the first four fields. It may stop with fewer than config->run_count networks, or none.
bool training_run_set_init(training_run_set *run_set, const experiment_config *config, dmnn_error *error);
void training_run_set_release(training_run_set *run_set);

// All but rate and momentum: "rule kim, tolerance 0.0001, ..."
dmnn_string_buffer training_format_options(const dmnn_thesis_options *options);
// The range of the starting weights, and whose it is.
dmnn_string_buffer training_format_spread(double spread);
// Notes the shape, the settings and how many starts converged.
void training_add_footnote(report_table *table, const training_run_set *run_set, const char *label);

// The counts of network `index` on `data`, for free(), with the seeds of `draw`.
uint16_t *training_run_hardware(const training_run_set *run_set, size_t index, const experiment_config *config,
                                const dmnn_data *data, const seed_draw *draw, dmnn_error *error);
// Every network's metrics on `data`, each with its own seeds. With `bits` = 0 they are those of floating point.
bool training_evaluate(const training_run_set *run_set, const experiment_config *config, const dmnn_data *data,
                       uint32_t bits, dmnn_source_kind source, dmnn_metrics *metrics, dmnn_error *error);

// Kim's settings for the digits, with the inferred starting weights: those of Table 3.3, of Table 3.5 and of his
// sigmoid network (section 3.5.3).
dmnn_thesis_options training_get_table_3_3_options(void);
dmnn_thesis_options training_get_table_3_5_options(void);
dmnn_thesis_options training_get_sigmoid_options(void);

// Upper bounds of the starting weights. Table 5.1 prints the first two; table_initial_weights.c infers the third.
#define SPREAD_KIM 1.0
#define SPREAD_MALIK 0.5
#define SPREAD_INFERRED 0.1
#define SPREAD_FOOTNOTE \
    "The thesis prints starting weights of 0 to 1 for Kim and 0 to 0.5 for Malik; dmnn tables start compares them."

#endif
