// Malik's claims that his momentum (5.5.2.3) and his adaptive rate (5.5.2.4) train faster.
#include "sim/experiments/claims.h"
#include "sim/experiments/training_runs.h"

enum { RULE_COUNT = DMNN_THESIS_ADAPTIVE + 1, SMALL_PROBLEM_COUNT = PROBLEM_FIVE_DIGITS + 1 };

// Each rule is compared with the one before it.
static const char *const claims[RULE_COUNT] = {
    [DMNN_THESIS_MALIK] = "Malik's momentum trains faster than Kim's",
    [DMNN_THESIS_ADAPTIVE] = "his adaptive rate trains faster still",
};

typedef struct {
    const experiment_config *config;
    report_table *table;
    double log_speed_ups[RULE_COUNT][EXPERIMENT_MAX_RUNS]; // per run, averaged over the problems
    uint32_t slower_problem_counts[RULE_COUNT];
} study_state;

static void add_row(study_state *state, const thesis_problem *problem, const training_run_set *run_set,
                    const training_run_set *previous) {
    const dmnn_thesis_rule rule = run_set->options.rule;
    summary_statistics iterations = {0}, log_speed_ups = {0};
    for (uint32_t run = 0; run < state->config->run_count; run++) {
        summary_statistics_add(&iterations, run_set->iterations[run]);
        if (previous) {
            const double log_speed_up = log((double)previous->iterations[run] / run_set->iterations[run]);
            summary_statistics_add(&log_speed_ups, log_speed_up);
            state->log_speed_ups[rule][run] += log_speed_up / SMALL_PROBLEM_COUNT;
        }
    }
    state->slower_problem_counts[rule] += claim_test_above(&log_speed_ups, 0) == CLAIM_NOT_REPRODUCED;
    report_table_add_string(state->table, "%s", problem->name);
    report_table_add_string(state->table, "%s", dmnn_thesis_get_rule_name(rule));
    report_table_add_string(state->table, "%u of %u", run_set->network_count, run_set->start_count);
    report_table_add_mean(state->table, &iterations, 0);
    report_table_add_string(state->table, "%s", previous ? claim_format_ratio(&log_speed_ups).text : "");
}

static bool add_problem(study_state *state, const thesis_problem *problem, dmnn_error *error) {
    dmnn_data *data = experiment_read_data(problem->file, problem->target_count, error);
    if (!data)
        return false;
    g_autofree training_run_set *run_sets = g_new0(training_run_set, RULE_COUNT);
    bool ok = true;
    for (uint32_t rule = 0; ok && rule < RULE_COUNT; rule++) {
        run_sets[rule] = (training_run_set){data, training_get_shape(data, problem->hidden_count, 0),
                                            dmnn_thesis_get_defaults(DMNN_THESIS_MALIK), .keep_first_starts = true};
        run_sets[rule].options.rule = rule;
        if ((ok = training_run_set_init(&run_sets[rule], state->config, error)))
            add_row(state, problem, &run_sets[rule], rule ? &run_sets[rule - 1] : NULL);
        training_run_set_release(&run_sets[rule]);
    }
    dmnn_data_free(data);
    return ok;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    study_state state = {config,
                         experiment_add_table(results, report_table_new("problem|rule|converged|iterations|" REPORT_CI95
                                                                        "|speed-up over the rule above",
                                                                        "Malik's changes to the training rule"))};
    dmnn_thesis_options options = dmnn_thesis_get_defaults(DMNN_THESIS_MALIK);
    training_apply_config(config, &options);
    report_table_add_footnote(
        state.table, "Every rule has the same starting weights, %s, with rate %g, momentum %g and tolerance %g.",
        training_format_spread(options.spread).text, options.rate, options.momentum, options.tolerance);
    report_table_add_footnote(state.table, "A start that does not converge counts as the limit, %u iterations.",
                              options.iterations);
    for (size_t i = 0; i < SMALL_PROBLEM_COUNT; i++)
        if (!add_problem(&state, &thesis_problems[i], error))
            return false;
    for (uint32_t rule = DMNN_THESIS_MALIK; rule < RULE_COUNT; rule++) {
        summary_statistics log_speed_ups = {0};
        for (uint32_t run = 0; run < config->run_count; run++)
            summary_statistics_add(&log_speed_ups, state.log_speed_ups[rule][run]);
        claim_add(results, claims[rule], claim_test_above(&log_speed_ups, 0),
                  "speed-up %s; slower on %u of %d problems", claim_format_ratio(&log_speed_ups).text,
                  state.slower_problem_counts[rule], SMALL_PROBLEM_COUNT);
    }
    return true;
}

const experiment_definition experiment_rules = {"rules", "Malik's momentum and adaptive rate against Kim's rule",
                                                .is_default = true, .accepts_spread = true, .run = run_experiment};
