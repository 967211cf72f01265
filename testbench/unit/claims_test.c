// The statistical tests behind the verdicts of `dmnn tables`, against GSL's distributions.
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "model/util/random.h"
#include "sim/experiments/claims.h"
#include "testbench/support/unit.h"

static summary_statistics summarise_values(const double *values, size_t count) {
    summary_statistics sample = {0};
    for (size_t i = 0; i < count; i++)
        summary_statistics_add(&sample, values[i]);
    return sample;
}

TEST(test_intervals_match_students_t) {
    dmnn_random random = dmnn_random_stream(1, 0);
    double values[100];
    for (size_t count = 1; count <= 100; count++) {
        values[count - 1] = 50 * dmnn_random_unit(&random);
        const summary_statistics sample = summarise_values(values, count);
        if (count == 1) {
            assert_true(isnan(compute_ci95_half_width(&sample)));
            continue;
        }
        const double scale = gsl_cdf_tdist_Pinv(0.975, (double)count - 1) * gsl_stats_sd(values, 1, count);
        assert_near(compute_ci95_half_width(&sample) / (scale * sqrt(1.0 / (double)count)), 1, 0.002);
        assert_near(compute_prediction_half_width(&sample, 7) / (scale * sqrt(1.0 / (double)count + 1.0 / 7)), 1,
                    0.002);
    }
}

TEST(test_threshold_claim_follows_the_interval) {
    const summary_statistics sample = summarise_values((const double[]){9, 10, 11}, 3); // 10 ± 4.303 / sqrt(3) = 2.48
    assert_int_equal(claim_test_above(&sample, 7.5), CLAIM_REPRODUCED);
    assert_int_equal(claim_test_above(&sample, 7.6), CLAIM_UNDECIDED);
    assert_int_equal(claim_test_above(&sample, 12.5), CLAIM_NOT_REPRODUCED);
    assert_int_equal(claim_test_below(&sample, 12.5), CLAIM_REPRODUCED);
    assert_int_equal(claim_test_below(&sample, 7.5), CLAIM_NOT_REPRODUCED);
    assert_int_equal(claim_test_below(&(summary_statistics){0}, 1), CLAIM_UNDECIDED);
}

static void check_majority(uint32_t success_count, uint32_t trial_count) {
    const claim_status expected = gsl_cdf_binomial_P(success_count, 0.5, trial_count) < 0.025 ? CLAIM_NOT_REPRODUCED
                                  : gsl_cdf_binomial_P(trial_count - success_count, 0.5, trial_count) < 0.025
                                      ? CLAIM_REPRODUCED
                                      : CLAIM_UNDECIDED;
    assert_int_equal(claim_test_majority(success_count, trial_count), expected);
}

TEST(test_majority_is_the_sign_test) {
    for (uint32_t trial_count = 0; trial_count <= 40; trial_count++)
        for (uint32_t success_count = 0; success_count <= trial_count; success_count++)
            check_majority(success_count, trial_count);
    for (uint32_t success_count = 0; success_count <= 2000; success_count += 10) // 2^-2000 underflows a double
        check_majority(success_count, 2000);
}

TEST(test_table_fails_when_more_cells_differ_than_chance_explains) {
    for (uint32_t cell_count = 2; cell_count <= 30; cell_count++) {
        assert_int_equal(claim_test_cells(&(claim_cell_tally){cell_count, cell_count}), CLAIM_REPRODUCED);
        assert_int_equal(claim_test_cells(&(claim_cell_tally){cell_count, cell_count, true}), CLAIM_UNDECIDED);
        for (uint32_t differing = 1; differing <= cell_count; differing++)
            assert_int_equal(claim_test_cells(&(claim_cell_tally){cell_count, cell_count - differing}),
                             gsl_cdf_binomial_Q(differing - 1, 0.05, cell_count) < 0.05 ? CLAIM_NOT_REPRODUCED
                                                                                        : CLAIM_UNDECIDED);
    }
    assert_int_equal(claim_test_cells(&(claim_cell_tally){0}), CLAIM_UNDECIDED);
}

TEST(test_mean_from_the_same_distribution_agrees_95_percent_of_the_time) {
    enum { TRIAL_COUNT = 4000, RUN_COUNT = 20 };
    dmnn_random random = dmnn_random_stream(2, 0);
    claim_cell_tally same = {0}, shifted = {0};
    for (int trial = 0; trial < TRIAL_COUNT; trial++) {
        summary_statistics ours = {0}, published = {0};
        for (int run = 0; run < RUN_COUNT; run++) {
            summary_statistics_add(&ours, dmnn_random_unit(&random));
            summary_statistics_add(&published, dmnn_random_unit(&random));
        }
        claim_tally_mean(&same, &ours, summary_statistics_get_mean(&published), RUN_COUNT);
        claim_tally_mean(&shifted, &ours, summary_statistics_get_mean(&published) + 1, RUN_COUNT);
    }
    assert_near((double)same.agreeing_count / TRIAL_COUNT, 0.95, 4 * sqrt(0.05 * 0.95 / TRIAL_COUNT));
    assert_int_equal(shifted.agreeing_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_intervals_match_students_t),
        cmocka_unit_test(test_threshold_claim_follows_the_interval),
        cmocka_unit_test(test_majority_is_the_sign_test),
        cmocka_unit_test(test_table_fails_when_more_cells_differ_than_chance_explains),
        cmocka_unit_test(test_mean_from_the_same_distribution_agrees_95_percent_of_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
