// How far the choice of LFSR seeds alone moves Table 3.4's 9-bit figure, if all networks share one set of seeds.
#include <stdlib.h>

#include "sim/experiments/claims.h"
#include "sim/experiments/digit_errors.h"
#include "sim/os/parallel_for.h"

enum { BITS = 9, TRIAL_COUNT = 600 };

typedef struct {
    const digits_table_3_4_networks *networks;
    uint32_t seed;
    dmnn_source_kind source;
    double mean_miss_rates[TRIAL_COUNT];
} study_state;

static bool run_trial(size_t index, void *context, dmnn_error *error) {
    study_state *state = context;
    const training_run_set *run_set = &state->networks->run_set;
    const dmnn_data *data = state->networks->sets[DIGITS_UP_TO_10];
    const seed_draw draw = {BITS, state->source, state->seed, index};
    const experiment_config fast_engine = {0};
    summary_statistics miss_rates = {0};
    for (uint32_t i = 0; i < run_set->network_count; i++) {
        uint16_t *counts = training_run_hardware(run_set, i, &fast_engine, data, &draw, error);
        if (!counts)
            return false;
        summary_statistics_add(&miss_rates, dmnn_judge(&(dmnn_results){.counts = counts, .bits = BITS}, data).literal);
        free(counts);
    }
    state->mean_miss_rates[index] = summary_statistics_get_mean(&miss_rates);
    return true;
}

// Returns the number of trials that reach Kim's figure.
static uint32_t add_row(report_table *table, const study_state *state, const char *source_name) {
    const double published = digits_get_published(state->networks->published, "3.4", false, BITS, DIGITS_IDEAL_ON_10);
    summary_statistics trials = {0};
    uint32_t reached_count = 0;
    for (size_t i = 0; i < TRIAL_COUNT; i++) {
        summary_statistics_add(&trials, state->mean_miss_rates[i]);
        reached_count += state->mean_miss_rates[i] <= published;
    }
    report_table_add_string(table, "%s", source_name);
    report_table_add_number(table, published, 1);
    report_table_add_number(table, summary_statistics_get_mean(&trials), 1);
    report_table_add_number(table, trials.count ? trials.min : NAN, 1);
    report_table_add_number(table, trials.count ? trials.max : NAN, 1);
    report_table_add_string(table, "%u of %u", reached_count, trials.count);
    return reached_count;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    digits_table_3_4_networks networks;
    if (!digits_table_3_4_networks_init(&networks, config, error))
        return false;
    report_table *table = experiment_add_table(
        results,
        report_table_new("source|Kim|mean|lowest|highest|trials that reach Kim",
                         "Seeds: miss rate in percent at n = %d, Table 3.4's networks, tested on ideal + 10%%", BITS));
    report_table_add_footnote(
        table,
        "A trial gives all %u networks the same draw of seeds, and takes their mean. It runs on the fast engine.",
        networks.run_set.network_count);
    study_state state = {&networks, config->seed};
    uint32_t reached_counts[DMNN_SOURCE_SINGLE_LFSR + 1];
    bool ok = true;
    for (state.source = DMNN_SOURCE_LFSR; ok && state.source <= DMNN_SOURCE_SINGLE_LFSR; state.source++) {
        ok = dmnn_parallel_for(TRIAL_COUNT, run_trial, &state, config->progress, "seeds", error);
        reached_counts[state.source] =
            add_row(table, &state, state.source == DMNN_SOURCE_LFSR ? "lfsr" : "single-lfsr");
    }
    if (ok)
        claim_add(results, "seeds that reach his 9-bit miss rate", CLAIM_UNPUBLISHED,
                  "%u of %d draws with our taps, %u with single-lfsr", reached_counts[DMNN_SOURCE_LFSR], TRIAL_COUNT,
                  reached_counts[DMNN_SOURCE_SINGLE_LFSR]);
    digits_table_3_4_networks_release(&networks);
    return ok;
}

const experiment_definition experiment_seeds = {"seeds", "how far the LFSR seeds move Table 3.4's 9-bit figure",
                                                .is_default = true, .accepts_spread = true, .run = run_experiment};
