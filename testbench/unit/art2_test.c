#include "model/classifiers/art2.h"

#include "model/util/random.h"
#include "testbench/support/unit.h"

enum { ROWS = 120, INPUTS = 6, GROUPS = 4 };

// Row r is strong in inputs r % GROUPS and the next, plus up to `spread` everywhere.
static dmnn_data create_groups(double *values, double spread, uint64_t seed) {
    dmnn_random random = dmnn_random_stream(seed, 0);
    for (size_t index = 0; index < (size_t)ROWS * INPUTS; index++)
        values[index] = (index % INPUTS - index / INPUTS % GROUPS < 2) + spread * dmnn_random_unit(&random);
    return (dmnn_data){.rows = ROWS, .inputs = INPUTS, .values = values};
}

static dmnn_art2_result *run_art2(const dmnn_data *data, const dmnn_art2_options *options) {
    dmnn_error error;
    dmnn_art2_result *result = dmnn_art2_cluster(data, options, &error);
    assert_ok(result);
    return result;
}

static void expect_same_categories(dmnn_art2_result *a, dmnn_art2_result *b) {
    assert_true(a->used > 1);
    assert_memory_equal(a->category, b->category, ROWS * sizeof *a->category);
    dmnn_art2_free(a);
    dmnn_art2_free(b);
}

static void save_step(const dmnn_art2_step *step, void *last) {
    *(dmnn_art2_step *)last = *step;
}

TEST(test_neither_the_scale_of_a_row_nor_a_trace_changes_a_category) {
    for (uint32_t trial = 0; trial < 12; trial++) {
        double values[ROWS * INPUTS];
        const dmnn_data data = create_groups(values, 1, trial);
        dmnn_art2_options options = {DMNN_ART2_DEFAULTS, .vigilance = 0.97 + 0.002 * trial, .fast = trial % 2,
                                     .threshold = 0.15 * (trial % 3)};
        options.categories = 12;
        options.passes = 3;
        dmnn_art2_options traced = options;
        traced.trace = save_step;
        traced.context = &(dmnn_art2_step){0};
        expect_same_categories(run_art2(&data, &options), run_art2(&data, &traced));
        dmnn_art2_result *before = run_art2(&data, &options);
        for (int index = 0; index < ROWS * INPUTS; index++) {
            const int row = index / INPUTS;
            values[index] *= pow(10, 5 * row - 300);
        }
        expect_same_categories(before, run_art2(&data, &options));
    }
}

static void expect_direct_access(const dmnn_art2_step *step, void *steps) {
    if (step->pass == 1)
        return;
    assert_true(step->resonates && !step->fresh);
    assert_int_equal(step->category, step->row % GROUPS);
    ++*(uint32_t *)steps;
}

TEST(test_learnt_patterns_resonate_without_a_reset) {
    for (uint32_t trial = 0; trial < 12; trial++) {
        double values[ROWS * INPUTS];
        const dmnn_data data = create_groups(values, 0.2, trial);
        uint32_t steps = 0;
        const dmnn_art2_options options = {DMNN_ART2_DEFAULTS,
                                           .vigilance = 0.98,
                                           .fast = trial % 2,
                                           .threshold = 0.15 * (trial % 3),
                                           .trace = expect_direct_access,
                                           .context = &steps};
        dmnn_art2_result *result = run_art2(&data, &options);
        assert_int_equal(steps, ROWS);
        assert_int_equal(result->moved, 0);
        assert_int_equal(result->used, GROUPS);
        dmnn_art2_free(result);
    }
}

// A uniform pattern excites a used node and an unused one equally, and at vigilance 1 every match is on the edge.
TEST(test_rounding_never_splits_copies_of_one_pattern) {
    for (uint32_t trial = 0; trial < 80; trial++) {
        const uint32_t inputs = 1 + trial / 4;
        double values[10 * 20];
        for (uint32_t index = 0; index < 10 * inputs; index++)
            values[index] = trial & 2 ? 0.7 : 1 + index % inputs;
        dmnn_art2_result *result =
            run_art2(&(dmnn_data){.rows = 10, .inputs = inputs, .values = values},
                     &(dmnn_art2_options){DMNN_ART2_DEFAULTS, .vigilance = 1, .fast = trial & 1});
        assert_int_equal(result->committed, 1);
        dmnn_art2_free(result);
    }
}

// After fast learning of (1, 0), the input (0, 1) makes p = (9, 1) and u0 + c p = (0.9, 1.1).
TEST(test_a_reset_has_the_papers_match_and_can_exhaust_the_categories) {
    dmnn_art2_step last = {0};
    const dmnn_art2_options options = {.vigilance = 0.9,
                                       .fast = true,
                                       .initial = 1,
                                       .categories = 1,
                                       .passes = 1,
                                       .trace = save_step,
                                       .context = &last};
    dmnn_art2_result *result =
        run_art2(&(dmnn_data){.rows = 2, .inputs = 2, .values = (double[]){3, 0, 0, 2}}, &options);
    assert_false(last.resonates);
    assert_near(last.match, hypot(0.9, 1.1) / (1 + hypot(0.9, 0.1)), 1e-12);
    assert_int_equal(result->category[1], DMNN_ART2_NONE);
    assert_int_equal(result->rejected, 1);
    dmnn_art2_free(result);
}

// Fast learning is a closed form; slow learning reaches the same weights by the equations. The first pattern lacks the
// third feature, so a threshold suppresses it permanently.
TEST(test_fast_learning_is_the_limit_of_slow_learning) {
    enum { PRESENTATIONS = 4000 };
    static double values[3 * PRESENTATIONS] = {4, 3, 0};
    for (size_t row = 1; row < PRESENTATIONS; row++)
        memcpy(values + 3 * row, (double[]){2, 2, 1}, 3 * sizeof *values);
    const double expected[2][3] = {{2 / 3.0, 2 / 3.0, 1 / 3.0}, {M_SQRT1_2, M_SQRT1_2, 0}};
    for (uint32_t trial = 0; trial < 4; trial++) {
        const dmnn_art2_options options = {.vigilance = 0.5,
                                           .threshold = 0.2 * (trial & 1),
                                           .fast = trial & 2,
                                           .rate = 0.5,
                                           .categories = 1,
                                           .passes = 1};
        dmnn_art2_result *result =
            run_art2(&(dmnn_data){.rows = options.fast ? 2 : PRESENTATIONS, .inputs = 3, .values = values}, &options);
        for (size_t i = 0; i < 3; i++)
            assert_near(result->prototypes[i], expected[trial & 1][i], 1e-5);
        dmnn_art2_free(result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_neither_the_scale_of_a_row_nor_a_trace_changes_a_category),
        cmocka_unit_test(test_learnt_patterns_resonate_without_a_reset),
        cmocka_unit_test(test_rounding_never_splits_copies_of_one_pattern),
        cmocka_unit_test(test_a_reset_has_the_papers_match_and_can_exhaust_the_categories),
        cmocka_unit_test(test_fast_learning_is_the_limit_of_slow_learning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
