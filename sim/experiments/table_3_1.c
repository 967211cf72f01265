// Table 3.1: the outputs of Kim's one XOR network, against the distribution of ours.
#include <stdlib.h>

#include "sim/experiments/bit_width_study.h"
#include "sim/experiments/claims.h"
#include "sim/experiments/published_data.h"
#include "sim/os/parallel_for.h"

enum { MIN_BITS = 5, MAX_BITS = 10, LENGTH_COUNT = MAX_BITS - MIN_BITS + 1, PATTERN_COUNT = 4 };
// A trial is one network with one draw of seeds. Fewer networks than MIN_NETWORKS do not resolve a 2.5% tail.
enum { DRAWS_PER_NETWORK = 10, MIN_NETWORKS = 20 };
static const double TAIL_FRACTION = 0.025, PUBLISHED_ROUNDING = 0.0005;

typedef struct {
    double published[PATTERN_COUNT], published_rms;
    summary_statistics outputs[PATTERN_COUNT], rms;
    uint32_t as_accurate_count, as_inaccurate_count; // trials whose RMS error is at most, or at least, Kim's
} length_result;

typedef struct {
    const training_run_set *run_set;
    const experiment_config *config;
    length_result lengths[LENGTH_COUNT]; // from MAX_BITS down, as Kim prints them
} study_state;

static double compute_rms_error(const dmnn_data *data, const double outputs[static PATTERN_COUNT]) {
    double sum_of_squares = 0;
    for (size_t row = 0; row < PATTERN_COUNT; row++)
        sum_of_squares += pow(outputs[row] - dmnn_data_target(data, row, 0), 2);
    return sqrt(sum_of_squares / PATTERN_COUNT);
}

static bool run_trials(size_t index, void *context, dmnn_error *error) {
    study_state *state = context;
    const dmnn_data *data = state->run_set->data;
    length_result *result = &state->lengths[index];
    seed_draw draw = {.bits = MAX_BITS - (uint32_t)index, .seed = state->config->seed};
    for (; draw.index < (size_t)state->run_set->network_count * DRAWS_PER_NETWORK; draw.index++) {
        uint16_t *counts = training_run_hardware(state->run_set, draw.index % state->run_set->network_count,
                                                 state->config, data, &draw, error);
        if (!counts)
            return false;
        double outputs[PATTERN_COUNT];
        for (size_t row = 0; row < PATTERN_COUNT; row++)
            summary_statistics_add(&result->outputs[row], outputs[row] = ldexp(counts[row], 1 - (int)draw.bits));
        free(counts);
        const double rms = compute_rms_error(data, outputs);
        summary_statistics_add(&result->rms, rms);
        result->as_accurate_count += rms <= result->published_rms + PUBLISHED_ROUNDING;
        result->as_inaccurate_count += rms >= result->published_rms - PUBLISHED_ROUNDING;
    }
    return true;
}

static void add_output_table(const study_state *state, experiment_results *results) {
    const dmnn_data *data = state->run_set->data;
    report_table *table =
        experiment_add_table(results, report_table_new("n|i1|i2|target|Kim|lowest|highest", "Table 3.1: XOR outputs"));
    for (uint32_t i = 0; i < LENGTH_COUNT; i++)
        for (size_t row = 0; row < PATTERN_COUNT; row++) {
            const summary_statistics *outputs = &state->lengths[i].outputs[row];
            report_table_add_number(table, MAX_BITS - i, 0);
            report_table_add_number(table, dmnn_data_input(data, row, 0), 0);
            report_table_add_number(table, dmnn_data_input(data, row, 1), 0);
            report_table_add_number(table, dmnn_data_target(data, row, 0), 2);
            report_table_add_number(table, state->lengths[i].published[row], 3);
            report_table_add_number(table, outputs->count ? outputs->min : NAN, 3);
            report_table_add_number(table, outputs->count ? outputs->max : NAN, 3);
        }
    report_table_add_footnote(
        table, "Kim's values are one network's. Ours range over %u trials: each network with %d draws of seeds.",
        state->lengths[0].rms.count, DRAWS_PER_NETWORK);
    report_table_add_footnote(table, "Outputs are count / 2^(n-1), the grid on which his values lie.");
}

static void add_rms_table(const study_state *state, experiment_results *results) {
    report_table *table = experiment_add_table(results, report_table_new("n|Kim|ours|trials as accurate as Kim|agrees",
                                                                         "Table 3.1: RMS error of the four outputs"));
    report_table_add_series(table, (report_series){.column = 2});
    report_table_add_series(table, (report_series){1, REPORT_SERIES_POINTS, 1});
    report_table_set_axis_label(table, "RMS error");
    claim_cell_tally tally = {0};
    dmnn_string_buffer outliers = {0};
    for (uint32_t i = 0; i < LENGTH_COUNT; i++) {
        const length_result *result = &state->lengths[i];
        const uint32_t trial_count = result->rms.count;
        const bool agrees = MIN(result->as_accurate_count, result->as_inaccurate_count) >= TAIL_FRACTION * trial_count;
        report_table_add_number(table, MAX_BITS - i, 0);
        report_table_add_number(table, result->published_rms, 4);
        report_table_add_number(table, summary_statistics_get_mean(&result->rms), 4);
        report_table_add_string(table, "%u of %u", result->as_accurate_count, trial_count);
        report_table_add_string(table, "%s",
                                claim_tally_cell(&tally, agrees, state->run_set->network_count < MIN_NETWORKS));
        if (!agrees)
            dmnn_string_append(&outliers, "; %s at n = %u",
                               2 * result->as_accurate_count < trial_count ? "better" : "worse", MAX_BITS - i);
    }
    report_table_add_footnote(table,
                              "ours: the mean over the trials. agrees: Kim's error lies within their central 95%%.");
    claim_add(results, "XOR outputs", claim_test_cells(&tally), "his RMS error agrees at %u of %u lengths%s",
              tally.agreeing_count, tally.cell_count, outliers.text);
}

static bool add_tables(const training_run_set *run_set, const experiment_config *config, experiment_results *results,
                       dmnn_error *error) {
    if (run_set->data->rows != PATTERN_COUNT || run_set->data->inputs != 2)
        return DMNN_FAIL(error, "xor.csv must hold %d patterns of 2 inputs", PATTERN_COUNT);
    published_table *published = published_table_read("table_3_1.csv", error);
    if (!published)
        return false;
    study_state state = {run_set, config};
    for (uint32_t i = 0; i < LENGTH_COUNT; i++) {
        length_result *result = &state.lengths[i];
        for (size_t row = 0; row < PATTERN_COUNT; row++)
            result->published[row] =
                published_get_number(published_get_row(published, row), dmnn_string_format("n%u", MAX_BITS - i).text);
        result->published_rms = compute_rms_error(run_set->data, result->published);
    }
    published_table_free(published);
    if (!dmnn_parallel_for(LENGTH_COUNT, run_trials, &state, config->progress, "XOR outputs", error))
        return false;
    add_output_table(&state, results);
    add_rms_table(&state, results);
    return true;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    static const bit_width_study study = {"3.1", &thesis_problems[PROBLEM_XOR], MIN_BITS, MAX_BITS, add_tables};
    return bit_width_study_run(&study, config, results, error);
}

const experiment_definition experiment_3_1 = {"3.1", "XOR by register length", .is_default = true,
                                              .accepts_spread = true, .run = run_experiment};
