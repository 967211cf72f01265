#include "sim/experiments/digit_study.h"

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    const digits_study study = {
        .table_name = "5.2",
        .title = "five digits",
        .author = "Malik",
        .font = DIGITS_FIVE,
        .footnote = "Malik gives no rate, momentum or decision rule for this table, so they are Kim's.",
        .published_run_count = 5, // "five sets of noisy patterns", section 5.4
        .has_sigmoid_row = true,
        .on_ideal = {4, dmnn_thesis_get_defaults(DMNN_THESIS_MALIK), dmnn_thesis_get_defaults(DMNN_THESIS_SIGMOID)},
    };
    return digits_run_study(&study, config, results, error);
}

const experiment_definition experiment_5_2 = {"5.2", "Malik's errors on five digits", .is_default = true,
                                              .accepts_spread = true, .run = run_experiment};
