#include "sim/experiments/digit_study.h"

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    const dmnn_thesis_options dmnn = training_get_table_3_5_options();
    dmnn_thesis_options noisy_sigmoid = training_get_sigmoid_options();
    noisy_sigmoid.rate = dmnn.rate; // at his usual rate of 1, forty patterns saturate the network
    const digits_study study = {
        .table_name = "3.5",
        .title = "ten digits in a stand-in font",
        .author = "Kim",
        .font = DIGITS_TEN,
        .footnote =
            "The thesis does not list Kim's bitmaps, so his figures are for another font. Two cells are illegible.",
        .published_run_count = DIGITS_KIM_RUNS,
        .has_hardware_rows = true,
        .has_sigmoid_row = true,
        .is_stand_in_font = true,
        .on_ideal = {9, dmnn, training_get_sigmoid_options()},
        .on_noisy = {30, dmnn, noisy_sigmoid},
    };
    return digits_run_study(&study, config, results, error);
}

const experiment_definition experiment_3_5 = {"3.5", "Kim's errors on ten digits (stand-in font)", .is_default = true,
                                              .accepts_spread = true, .run = run_experiment};
