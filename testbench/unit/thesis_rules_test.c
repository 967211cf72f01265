// The thesis's trainers, against finite differences and against the thesis's steps taken literally.
#include "model/eval/evaluate.h"
#include "model/train/thesis/rules.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

enum { MAX_COUNT = 256 }; // synapses, units or patterns

typedef struct {
    dmnn_data *data;
    dmnn_net *net;
    size_t synapses;
    dmnn_thesis_options options;
} test_problem;

// Inputs of 0, 1 and in between, and more patterns and neurons than the pass takes at once.
static test_problem create_random_problem(dmnn_thesis_rule rule, uint32_t layers, uint64_t seed) {
    dmnn_error error;
    dmnn_random random = dmnn_random_stream(seed, 0);
    dmnn_shape shape = {.bits = 9, .layers = layers};
    for (uint32_t l = 0; l <= layers; l++)
        shape.size[l] = 1 + dmnn_random_below(&random, 6);
    test_problem problem = {.synapses = dmnn_shape_get_synapse_count(&shape),
                            .options = dmnn_thesis_get_defaults(rule)};
    assert_ok(problem.net = dmnn_net_new(&shape, &error));
    assert_ok(problem.data =
                  dmnn_data_new(2 + dmnn_random_below(&random, 20), shape.size[0], shape.size[layers], false, &error));
    for (size_t i = 0; i < problem.data->rows * problem.data->inputs; i++)
        problem.data->values[i] = fmin(fmax(2 * dmnn_random_unit(&random) - 0.5, 0), 1);
    for (size_t i = 0; i < problem.data->rows * problem.data->outputs; i++)
        problem.data->targets[i] = 0.6 * dmnn_random_unit(&random);
    problem.options.seed = seed;
    problem.options.rate = 0.02;
    problem.options.spread = 0.5;
    problem.options.attempts = 1;
    return problem;
}

static test_problem create_xor_problem(dmnn_thesis_rule rule) {
    dmnn_error error;
    test_problem problem = {.synapses = 9, .options = dmnn_thesis_get_defaults(rule)};
    assert_ok(problem.net = dmnn_net_new(&(dmnn_shape){.bits = 9, .layers = 2, .size = {2, 2, 1}}, &error));
    assert_ok(problem.data = dmnn_data_new(4, 2, 1, false, &error));
    memcpy(problem.data->values, (double[]){0, 0, 0, 1, 1, 0, 1, 1}, 8 * sizeof(double));
    memcpy(problem.data->targets, (double[]){0.45, 0.55, 0.55, 0.45}, 4 * sizeof(double));
    return problem;
}

static void release_problem(const test_problem *problem) {
    dmnn_net_free(problem->net);
    dmnn_data_free(problem->data);
}

static dmnn_thesis_result train_problem(test_problem *problem, uint32_t iterations) {
    dmnn_error error;
    dmnn_thesis_result result;
    problem->options.iterations = iterations;
    assert_ok(dmnn_thesis_train(problem->net, problem->data, &problem->options, &result, &error));
    return result;
}

static double compute_pattern_error(const test_problem *problem, size_t row, double *units) {
    memcpy(units, problem->data->values + row * problem->data->inputs, problem->data->inputs * sizeof *units);
    dmnn_run_ideal_pattern(problem->net, units);
    double sum = 0;
    for (uint32_t k = 0; k < problem->data->outputs; k++)
        sum += pow(dmnn_data_target(problem->data, row, k) -
                       units[dmnn_shape_get_pulse_source_count(&problem->net->shape) + k],
                   2) /
               2;
    return sum;
}

static double compute_total_error(const test_problem *problem) {
    double sum = 0, units[MAX_COUNT];
    for (size_t row = 0; row < problem->data->rows; row++)
        sum += compute_pattern_error(problem, row, units);
    return sum;
}

// Minus the derivative of one pattern's error by one weight.
static double estimate_descent(const test_problem *problem, size_t row, size_t synapse) {
    double *w = &problem->net->weights[synapse], units[MAX_COUNT];
    const double saved = *w, h = 1e-6;
    *w = saved - h;
    const double below = compute_pattern_error(problem, row, units);
    *w = saved + h;
    const double above = compute_pattern_error(problem, row, units);
    *w = saved;
    return (below - above) / (2 * h);
}

// One iteration with registers as the thesis has them: one per pattern (4.4.1.3), or Kim's one per weight (4.4.1.1).
static void run_reference_step(const test_problem *problem, double (*registers)[MAX_COUNT], double rate,
                               double momentum) {
    double sum[MAX_COUNT] = {0};
    for (size_t row = 0; row < problem->data->rows; row++)
        for (size_t s = 0; s < problem->synapses; s++) {
            const double past = problem->options.rule != DMNN_THESIS_KIM ? registers[row][s]
                                : row                                    ? registers[row - 1][s]
                                                                         : 0;
            sum[s] += registers[row][s] = rate * estimate_descent(problem, row, s) + momentum * past;
        }
    for (size_t s = 0; s < problem->synapses; s++)
        problem->net->weights[s] += sum[s];
}

// Returns the number of steps undone.
static uint32_t run_reference_training(const test_problem *problem, uint32_t iterations) {
    double registers[32][MAX_COUNT] = {{0}}, saved[MAX_COUNT], rate = problem->options.rate,
           momentum = problem->options.momentum;
    const double first = compute_total_error(problem), goal = problem->options.tolerance;
    uint32_t rejected = 0;
    for (uint32_t i = 0; i < iterations; i++) {
        const double before = compute_total_error(problem);
        if (problem->options.rule == DMNN_THESIS_FUZZY)
            rate = problem->options.rate *
                   dmnn_get_fuzzy_factor(log(before / goal) / log(first / goal), (double)i / iterations);
        memcpy(saved, problem->net->weights, problem->synapses * sizeof *saved);
        run_reference_step(problem, registers, rate, momentum);
        if (problem->options.rule == DMNN_THESIS_ADAPTIVE && compute_total_error(problem) < before) {
            rate *= 1.05;
            momentum = problem->options.momentum;
        } else if (problem->options.rule == DMNN_THESIS_ADAPTIVE && compute_total_error(problem) > 1.04 * before) {
            memcpy(problem->net->weights, saved, problem->synapses * sizeof *saved);
            rate *= 0.7;
            momentum = 0;
            rejected++;
        }
    }
    return rejected;
}

static void expect_reference_weights(dmnn_thesis_rule rule, double rate, double tolerance) {
    uint32_t negative = 0, rejected = 0;
    for (uint32_t seed = 0; seed < 12; seed++) {
        test_problem problem = create_random_problem(rule, 1 + seed % 3, seed);
        double trained[MAX_COUNT];
        problem.options.rate = rate;
        const dmnn_thesis_result result = train_problem(&problem, 8);
        assert_near(result.error, compute_total_error(&problem), 1e-10);
        memcpy(trained, problem.net->weights, problem.synapses * sizeof *trained);
        train_problem(&problem, 0);
        rejected += run_reference_training(&problem, 8);
        for (size_t s = 0; s < problem.synapses; s++) {
            assert_near(trained[s], problem.net->weights[s], tolerance);
            negative += trained[s] < 0;
        }
        release_problem(&problem);
    }
    assert_true(negative > 10); // so that inhibitory gradients were tested
    assert_true(rule != DMNN_THESIS_ADAPTIVE || rejected > 5);
}

TEST(test_kim_follows_finite_differences) {
    expect_reference_weights(DMNN_THESIS_KIM, 0.02, 1e-8);
}

TEST(test_malik_follows_finite_differences) {
    expect_reference_weights(DMNN_THESIS_MALIK, 0.02, 1e-8);
}

TEST(test_adaptive_follows_finite_differences) {
    expect_reference_weights(DMNN_THESIS_ADAPTIVE, 0.2, 1e-6);
}

// The rule's logarithm is only piecewise linear, which moves the rate by under 1%.
TEST(test_fuzzy_follows_finite_differences) {
    expect_reference_weights(DMNN_THESIS_FUZZY, 0.01, 2e-3);
}

TEST(test_sigmoid_follows_finite_differences) {
    expect_reference_weights(DMNN_THESIS_SIGMOID, 0.2, 1e-8);
}

// Equations 6.1 and 6.2 for one pattern. A hidden source S becomes S + delta, which scales the step by (S + delta) / S.
// The error depends on S and its weights through w S alone, so delta = sum of w * descent(w) / S.
TEST(test_samad_uses_expected_sources) {
    for (uint32_t seed = 0; seed < 12; seed++) {
        test_problem problem = create_random_problem(DMNN_THESIS_SAMAD, 2, seed);
        const dmnn_shape *shape = &problem.net->shape;
        const size_t second = dmnn_shape_get_synapse_offset(shape, 2), columns = dmnn_shape_get_fan_in(shape, 2);
        double trained[MAX_COUNT], units[MAX_COUNT], delta[MAX_COUNT] = {0};
        problem.data->rows = 1;
        train_problem(&problem, 1);
        memcpy(trained, problem.net->weights, problem.synapses * sizeof *trained);
        train_problem(&problem, 0);
        compute_pattern_error(&problem, 0, units);
        const double *source = units + shape->size[0];
        for (size_t s = second; s < problem.synapses; s++)
            delta[(s - second) % columns] +=
                problem.net->weights[s] * estimate_descent(&problem, 0, s) / source[(s - second) % columns];
        for (size_t s = 0; s < problem.synapses; s++) {
            const size_t j = s < second ? columns - 1 : (s - second) % columns;
            const double scale = j < columns - 1 ? 1 + delta[j] / source[j] : 1;
            assert_near(trained[s] - problem.net->weights[s],
                        problem.options.rate * estimate_descent(&problem, 0, s) * scale, 1e-9);
        }
        release_problem(&problem);
    }
}

TEST(test_fuzzy_rules_are_table_6_1) {
    const double very_small = 0.4, small = 0.8, large = 1.2, very_large = 1.6;
    const double table[] = {small, large,      very_large, very_large, very_small, small,
                            large, very_large, very_small, small,      large,      large};
    for (int time = 0; time < 3; time++)
        for (int size = 0; size < 4; size++)
            assert_near(dmnn_get_fuzzy_factor(size / 3.0, time / 2.0), table[4 * time + size], 1e-12);
    assert_near(dmnn_get_fuzzy_factor(1 / 6.0, 0.25), (small + large + very_small + small) / 4, 1e-12);
    assert_near(dmnn_get_fuzzy_factor(5, 0), very_large, 1e-12);
}

TEST(test_every_rule_learns_xor) {
    for (dmnn_thesis_rule rule = DMNN_THESIS_KIM; rule <= DMNN_THESIS_SIGMOID; rule++) {
        test_problem problem = create_xor_problem(rule);
        problem.options.attempts = 10; // Kim's one start mostly diverges
        uint32_t converged = 0;
        for (problem.options.seed = 0; problem.options.seed < 6; problem.options.seed++) {
            const bool done = train_problem(&problem, 30000).outcome == DMNN_THESIS_CONVERGED;
            assert_true(!done || compute_total_error(&problem) <= problem.options.tolerance + 1e-12);
            converged += done;
        }
        assert_true(converged > 0);
        assert_int_equal(problem.net->sigmoid, rule == DMNN_THESIS_SIGMOID);
        release_problem(&problem);
    }
}

// From a build without AVX and without optimisation.
TEST(test_results_are_the_same_on_every_cpu) {
    const double errors[] = {0x1.7d940f42d724p-8,  0x1.4c7ee53d7ae3p-8,  0x1.3f3a0bd6a8c2ap-8,
                             0x1.5357645ea2516p-8, 0x1.46a4a9093ba47p-8, 0x1.47ba6b286f68cp-8};
    for (dmnn_thesis_rule rule = DMNN_THESIS_KIM; rule <= DMNN_THESIS_SIGMOID; rule++) {
        test_problem problem = create_xor_problem(rule);
        assert_true(train_problem(&problem, 100).error == errors[rule]);
        release_problem(&problem);
    }
}

TEST(test_failures_are_reported) {
    dmnn_error error;
    test_problem problem = create_xor_problem(DMNN_THESIS_MALIK);
    dmnn_thesis_result result = train_problem(&problem, 5);
    assert_int_equal(result.outcome, DMNN_THESIS_STALLED);
    assert_int_equal(result.iterations, 5);
    assert_int_equal(result.attempts, 1);
    problem.options.rate = 100;
    result = train_problem(&problem, 30000);
    assert_int_equal(result.outcome, DMNN_THESIS_INVALID);
    assert_int_equal(result.attempts, problem.options.attempts);
    assert_true(result.iterations < 100);
    problem.data->outputs = 0;
    assert_refused(dmnn_thesis_train(problem.net, problem.data, &problem.options, &result, &error), "0 targets");
    release_problem(&problem);
}

TEST(test_masked_weights_keep_their_values) {
    test_problem problem = create_xor_problem(DMNN_THESIS_MALIK);
    problem.options.mask = (const bool[]){false, false, true, true, true, true, true, true, true};
    problem.net->weights[0] = 1; // with an input of 1, a factor of 0
    const double before = train_problem(&problem, 0).error;
    assert_true(train_problem(&problem, 20).error < before);
    assert_true(problem.net->weights[0] == 1 && problem.net->weights[1] == 0);
    release_problem(&problem);
}

TEST(test_classes_become_the_thesis_targets) {
    dmnn_error error;
    test_problem problem = {.options = dmnn_thesis_get_defaults(DMNN_THESIS_MALIK)};
    assert_ok(problem.net = dmnn_net_new(&(dmnn_shape){.bits = 9, .layers = 1, .size = {1, 2}}, &error));
    assert_ok(problem.data = dmnn_data_new(1, 1, 2, true, &error));
    problem.data->labels[0] = 1;
    assert_int_equal(train_problem(&problem, 1000).outcome, DMNN_THESIS_CONVERGED);
    assert_near(problem.net->weights[1], 0.45, 0.005); // the input is 0, so an output equals its bias
    assert_near(problem.net->weights[3], 0.55, 0.005);
    release_problem(&problem);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_kim_follows_finite_differences),
        cmocka_unit_test(test_malik_follows_finite_differences),
        cmocka_unit_test(test_adaptive_follows_finite_differences),
        cmocka_unit_test(test_fuzzy_follows_finite_differences),
        cmocka_unit_test(test_sigmoid_follows_finite_differences),
        cmocka_unit_test(test_samad_uses_expected_sources),
        cmocka_unit_test(test_fuzzy_rules_are_table_6_1),
        cmocka_unit_test(test_every_rule_learns_xor),
        cmocka_unit_test(test_results_are_the_same_on_every_cpu),
        cmocka_unit_test(test_failures_are_reported),
        cmocka_unit_test(test_masked_weights_keep_their_values),
        cmocka_unit_test(test_classes_become_the_thesis_targets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
