#include "sim/experiments/bit_width_study.h"

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    static const bit_width_study encoder = {"3.2", &thesis_problems[PROBLEM_ENCODER], .min_bits = 5, .max_bits = 12};
    return bit_width_study_run(&encoder, config, results, error);
}

const experiment_definition experiment_3_2 = {"3.2", "the 8-to-3 encoder by register length", .is_default = true,
                                              .accepts_spread = true, .run = run_experiment};
