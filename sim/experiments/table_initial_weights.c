// Infers the range of Kim's starting weights from Table 3.3, and shows which ranges let his rule converge.
#include "sim/experiments/claims.h"
#include "sim/experiments/iteration_cells.h"

// The two printed ranges, continued in a 1-2-5 series.
static const double candidate_spreads[] = {SPREAD_KIM, SPREAD_MALIK, 0.2, SPREAD_INFERRED, 0.05, 0.02};
static const double used_spreads[] = {SPREAD_KIM, SPREAD_MALIK, SPREAD_INFERRED};

static dmnn_thesis_options get_options(const thesis_problem *problem) {
    return problem == &thesis_problems[PROBLEM_TEN_DIGITS] ? training_get_table_3_5_options()
                                                           : training_get_table_3_3_options();
}

// Adds a cell with the number of starts that converge.
static bool add_converged_count(report_table *table, const thesis_problem *problem, uint32_t hidden_count,
                                const experiment_config *config, dmnn_error *error) {
    dmnn_data *data = experiment_read_data(problem->file, problem->target_count, error);
    if (!data)
        return false;
    training_run_set run_set = {data, training_get_shape(data, hidden_count, 0), get_options(problem),
                                .keep_first_starts = true};
    const bool ok = training_run_set_init(&run_set, config, error);
    report_table_add_number(table, run_set.network_count, 0);
    training_run_set_release(&run_set);
    dmnn_data_free(data);
    return ok;
}

// Adds the row of config->spread.
static bool add_fit_row(report_table *table, const experiment_config *config, experiment_results *results,
                        double *misfit, dmnn_error *error) {
    g_autoptr(GArray) cells = iteration_cells_train(config, iteration_cell_is_one_layer_dmnn, error);
    if (!cells)
        return false;
    const uint32_t start_count = cells->len * config->run_count;
    uint32_t converged_count = 0;
    for (guint i = 0; i < cells->len; i++)
        converged_count += g_array_index(cells, iteration_cell, i).converged_count;
    *misfit = iteration_cells_compute_misfit(cells, iteration_cell_is_one_layer_dmnn);
    report_table_add_string(table, "%s", training_format_spread(config->spread).text);
    report_table_add_number(table, *misfit, 2);
    report_table_add_string(table, "%u of %u", converged_count, start_count);
    if (config->spread == SPREAD_KIM)
        claim_add(results, "Kim's weights start from 0 to 1", claim_test_majority(converged_count, start_count),
                  "%u of %u starts from that range learn five digits", converged_count, start_count);
    const thesis_problem *problem = &thesis_problems[PROBLEM_FIVE_DIGITS];
    return add_converged_count(table, problem, problem->hidden_count - 1, config, error) &&
           add_converged_count(table, problem, problem->hidden_count, config, error);
}

static bool add_fit_table(experiment_config config, experiment_results *results, dmnn_error *error) {
    report_table *table = experiment_add_table(
        results, report_table_new("weights|misfit|starts converged|with 3 hidden neurons|with 4",
                                  "Starting weights: the fit to Table 3.3's DMNNs with one hidden layer"));
    report_table_add_footnote(
        table,
        "%u starts per cell. Kim's minimal network has 4 hidden neurons; the last columns count converged starts.",
        config.run_count);
    double misfits[G_N_ELEMENTS(candidate_spreads)];
    size_t best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(candidate_spreads); i++) {
        config.spread = candidate_spreads[i];
        if (!add_fit_row(table, &config, results, &misfits[i], error))
            return false;
        best = misfits[i] < misfits[best] ? i : best;
    }
    double second_misfit = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(candidate_spreads); i++)
        second_misfit = i == best ? second_misfit : fmin(second_misfit, misfits[i]);
    claim_add(results, "the range that fits Table 3.3", CLAIM_FITTED,
              "0 to %g, with misfit %.2f; the next best has %.2f", candidate_spreads[best], misfits[best],
              second_misfit);
    return true;
}

static bool add_convergence_table(experiment_config config, experiment_results *results, dmnn_error *error) {
    report_table *table = experiment_add_table(
        results, report_table_new("problem|hidden|rate|momentum|tolerance",
                                  "Starting weights: starts of %u that converge under Kim's rule", config.run_count));
    for (size_t i = 0; i < G_N_ELEMENTS(used_spreads); i++)
        report_table_add_column(table, "0 to %g", used_spreads[i]);
    report_table_add_footnote(table, "With many inputs on, large starting weights saturate the OR gates.");
    for (const thesis_problem *problem = thesis_problems; problem < thesis_problems + PROBLEM_COUNT; problem++) {
        const dmnn_thesis_options options = get_options(problem);
        report_table_add_string(table, "%s", problem->name);
        report_table_add_number(table, problem->hidden_count, 0);
        report_table_add_string(table, "%g", options.rate);
        report_table_add_string(table, "%g", options.momentum);
        report_table_add_string(table, "%g", options.tolerance);
        for (size_t i = 0; i < G_N_ELEMENTS(used_spreads); i++) {
            config.spread = used_spreads[i];
            if (!add_converged_count(table, problem, problem->hidden_count, &config, error))
                return false;
        }
    }
    return true;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    experiment_config reduced = *config; // most of these starts run to the iteration limit
    reduced.run_count = (config->run_count + 3) / 4;
    return add_fit_table(reduced, results, error) && add_convergence_table(reduced, results, error);
}

const experiment_definition experiment_start = {"start", "the starting weights that Table 3.3 implies",
                                                .is_default = true, .run = run_experiment};
