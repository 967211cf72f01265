#include "sim/experiments/bit_width_study.h"

#include "sim/experiments/claims.h"
#include "sim/experiments/published_data.h"
#include "sim/os/parallel_for.h"

typedef struct {
    const bit_width_study *study;
    const experiment_config *config;
    uint32_t claimed_bits; // Kim's network is correct above this length
    training_run_set run_set;
    dmnn_metrics (*metrics)[EXPERIMENT_MAX_RUNS]; // by register length, then by network
} study_state;

// One task per register length, because each length is a separate Verilator build.
static bool evaluate_length(size_t index, void *context, dmnn_error *error) {
    const study_state *state = context;
    const uint32_t bits = state->study->min_bits + (uint32_t)index;
    experiment_config config = *state->config;
    config.progress = NULL;
    return training_evaluate(&state->run_set, &config, state->run_set.data, bits, DMNN_SOURCE_LFSR,
                             state->metrics[bits], error);
}

static void add_length_table(const study_state *state, experiment_results *results) {
    const bit_width_study *study = state->study;
    report_table *table = experiment_add_table(
        results, report_table_new("n|Kim|networks correct|strict error %|" REPORT_CI95,
                                  "Table %s: %s by register length", study->table_name, study->problem->name));
    report_table_add_series(table, (report_series){.column = 3});
    report_table_set_axis_label(table, "percent of patterns");
    for (uint32_t bits = study->min_bits; bits <= study->max_bits; bits++) {
        summary_statistics errors = {0};
        uint32_t correct_count = 0;
        for (uint32_t i = 0; i < state->run_set.network_count; i++) {
            summary_statistics_add(&errors, state->metrics[bits][i].strict);
            correct_count += state->metrics[bits][i].strict == 0;
        }
        report_table_add_number(table, bits, 0);
        report_table_add_string(table, bits > state->claimed_bits ? "correct" : "wrong");
        report_table_add_string(table, "%u of %u", correct_count, errors.count);
        report_table_add_mean(table, &errors, 1);
    }
    training_add_footnote(table, &state->run_set, "Networks");
}

// Kim had one network. The claim is tested as: most networks are correct at every length above his bound.
static void add_claim(const study_state *state, experiment_results *results) {
    const bit_width_study *study = state->study;
    const uint32_t network_count = state->run_set.network_count;
    uint32_t correct_count = 0;
    for (uint32_t i = 0; i < network_count; i++) {
        bool is_correct = true;
        for (uint32_t bits = MAX(state->claimed_bits + 1, study->min_bits); bits <= study->max_bits; bits++)
            is_correct &= state->metrics[bits][i].strict == 0;
        correct_count += is_correct;
    }
    claim_add(results, dmnn_string_format("%s is correct for n > %u", study->problem->name, state->claimed_bits).text,
              claim_test_majority(correct_count, network_count),
              "%u of %u networks are correct at every n from %u to %u", correct_count, network_count,
              state->claimed_bits + 1, study->max_bits);
}

static bool read_claimed_bits(const char *table_name, uint32_t *bits, dmnn_error *error) {
    published_table *published = published_table_read("register_lengths.csv", error);
    if (!published)
        return false;
    const double value = published_get_number(published_find_row(published, "table", table_name), "right_above_n");
    published_table_free(published);
    if (!(value >= 0 && value <= DMNN_MAX_BITS))
        return DMNN_FAIL(error, "register_lengths.csv: no right_above_n from 0 to %d for table %s", DMNN_MAX_BITS,
                         table_name);
    *bits = (uint32_t)value;
    return true;
}

bool bit_width_study_run(const bit_width_study *study, const experiment_config *config, experiment_results *results,
                         dmnn_error *error) {
    dmnn_data *data = experiment_read_data(study->problem->file, study->problem->target_count, error);
    if (!data)
        return false;
    study_state state = {.study = study,
                         .config = config,
                         .run_set = {data, training_get_shape(data, study->problem->hidden_count, 0),
                                     dmnn_thesis_get_defaults(DMNN_THESIS_KIM)},
                         .metrics = g_malloc_n(DMNN_MAX_BITS + 1, sizeof *state.metrics)};
    state.run_set.options.spread = SPREAD_KIM; // unlike the digits, these two problems converge from it
    const bool ok = read_claimed_bits(study->table_name, &state.claimed_bits, error) &&
                    training_run_set_init(&state.run_set, config, error) &&
                    dmnn_parallel_for(study->max_bits - study->min_bits + 1, evaluate_length, &state, config->progress,
                                      study->problem->name, error) &&
                    (!study->add_tables || study->add_tables(&state.run_set, config, results, error));
    if (ok) {
        add_length_table(&state, results);
        add_claim(&state, results);
    }
    g_free(state.metrics);
    training_run_set_release(&state.run_set);
    dmnn_data_free(data);
    return ok;
}
