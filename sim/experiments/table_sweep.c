// Figures 5.1 to 5.12, for the DMNN and the sigmoid network. The ten digits take minutes, and are left to `dmnn sweep`.
#include <string.h>

#include "sim/experiments/claims.h"
#include "sim/experiments/hyperparameter_sweep.h"
#include "sim/experiments/published_data.h"

static bool is_in_region(const published_row *region, size_t cell) {
    const double rate = sweep_get_rate(cell), momentum = sweep_get_momentum(cell);
    return rate >= published_get_number(region, "min_rate") && rate <= published_get_number(region, "max_rate") &&
           momentum >= published_get_number(region, "min_momentum") &&
           momentum <= published_get_number(region, "max_momentum");
}

static dmnn_string_buffer format_range(const published_row *region, const char *min_column, const char *max_column) {
    const double min = published_get_number(region, min_column), max = published_get_number(region, max_column);
    return min == max ? dmnn_string_format("%g", min) : dmnn_string_format("%g to %g", min, max);
}

// Malik names a region of rates and momenta in which training stays under a number of iterations. The claim is
// reproduced if every cell's mean does, and not reproduced if fewer than half do.
static void add_region_claim(const hyperparameter_sweep *sweep, const published_row *region,
                             experiment_results *results) {
    const double max_iterations = published_get_number(region, "max_iterations");
    uint32_t cell_count = 0, fast_count = 0;
    for (size_t cell = 0; cell < SWEEP_CELLS; cell++)
        if (is_in_region(region, cell)) {
            cell_count++;
            fast_count += summary_statistics_get_mean(&sweep->cells[cell].iterations) < max_iterations;
        }
    claim_add(results, dmnn_string_format("%s: under %g iterations", sweep->name, max_iterations).text,
              fast_count == cell_count      ? CLAIM_REPRODUCED
              : 2 * fast_count < cell_count ? CLAIM_NOT_REPRODUCED
                                            : CLAIM_UNDECIDED,
              "in %u of %u cells: rate %s, momentum %s", fast_count, cell_count,
              format_range(region, "min_rate", "max_rate").text,
              format_range(region, "min_momentum", "max_momentum").text);
}

static bool add_sweep(const thesis_problem *problem, dmnn_thesis_rule rule, const published_table *regions,
                      const experiment_config *config, experiment_results *results, dmnn_error *error) {
    dmnn_data *data = experiment_read_data(problem->file, problem->target_count, error);
    if (!data)
        return false;
    const dmnn_string_buffer name =
        dmnn_string_format("%s, %s", problem->name, rule == DMNN_THESIS_SIGMOID ? "sigmoid" : "DMNN");
    hyperparameter_sweep sweep = {name.text,
                                  data,
                                  training_get_shape(data, problem->hidden_count, 0),
                                  dmnn_thesis_get_defaults(rule),
                                  config->run_count,
                                  .shard = {1, 1},
                                  .progress = config->progress};
    training_apply_config(config, &sweep.options);
    const bool ok = sweep_run(&sweep, error);
    sweep_add_heat_maps(&sweep, results);
    const published_row *region;
    for (size_t i = 0; (region = published_get_row(regions, i)); i++)
        if (strcmp(published_get_string(region, "file"), problem->file) == 0 &&
            strcmp(published_get_string(region, "rule"), dmnn_thesis_get_rule_name(rule)) == 0)
            add_region_claim(&sweep, region, results);
    dmnn_data_free(data);
    return ok;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    published_table *regions = published_table_read("sweep_regions.csv", error);
    bool ok = regions;
    for (size_t i = 0; ok && i <= PROBLEM_FIVE_DIGITS; i++)
        ok = add_sweep(&thesis_problems[i], DMNN_THESIS_MALIK, regions, config, results, error) &&
             add_sweep(&thesis_problems[i], DMNN_THESIS_SIGMOID, regions, config, results, error);
    published_table_free(regions);
    return ok;
}

const experiment_definition experiment_sweep = {"sweep", "Malik's rate by momentum study, DMNN and sigmoid",
                                                .is_in_report = true, .accepts_spread = true, .run = run_experiment};
