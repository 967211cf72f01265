#include "sim/experiments/digit_study.h"

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    const digits_study study = {
        .table_name = "3.4",
        .title = "five digits",
        .author = "Kim",
        .font = DIGITS_FIVE,
        .footnote = "Training on noise takes Table 3.5's settings, as Table 3.3's do not converge.",
        .published_run_count = DIGITS_KIM_RUNS,
        .has_hardware_rows = true,
        .on_ideal = {4, training_get_table_3_3_options()},
        .on_noisy = {4, training_get_table_3_5_options()},
    };
    return digits_run_study(&study, config, results, error);
}

const experiment_definition experiment_3_4 = {"3.4", "Kim's errors on five digits", .is_default = true,
                                              .accepts_spread = true, .run = run_experiment};
