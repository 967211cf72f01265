// The claims made for the threshold logic transform, measured on our reconstruction of it.
#include <stdlib.h>

#include "model/train/train.h"
#include "model/util/alloc.h"
#include "model/util/random.h"
#include "sim/experiments/claims.h"
#include "sim/experiments/planar_datasets.h"
#include "sim/os/parallel_for.h"

enum { HIDDEN = 16, ITERATIONS = 8000, PLAIN = 0, TRANSFORMED = 1, ARMS = 2 };
#define TRANSFORM "threshold:16"
static const char *const arm_names[ARMS] = {"plain", TRANSFORM};

static const double PAPER_CONVERGED[ARMS] = {33.3, 99.3}, PAPER_MIN_SPEED_UP = 5, PAPER_MAX_SPEED_UP = 20;

typedef struct {
    dmnn_thesis_result sigmoid_training;
    dmnn_metrics sigmoid_test, training, test;
} run_result;

typedef struct {
    const experiment_config *config;
    planar_dataset task[PLANAR_DATASET_COUNT];
    run_result *run_results; // runs x tasks x arms
} study_state;

static const run_result *get_run_result(const study_state *state, uint32_t run, uint32_t task, uint32_t arm) {
    return &state->run_results[(run * PLANAR_DATASET_COUNT + task) * ARMS + arm];
}

static bool has_converged(const run_result *result) {
    return result->sigmoid_training.outcome == DMNN_THESIS_CONVERGED;
}

static bool train_both(size_t index, void *context, dmnn_error *error) {
    const study_state *state = context;
    const planar_dataset *task = &state->task[index / ARMS % PLANAR_DATASET_COUNT];
    run_result *result = &state->run_results[index];
    dmnn_random random = dmnn_random_stream(state->config->seed, index);
    const dmnn_thesis_options options = planar_get_sigmoid_options(task, ITERATIONS);
    dmnn_net *net = planar_create_network(task, HIDDEN, index % ARMS == TRANSFORMED ? TRANSFORM : NULL, error);
    bool ok = net && planar_train_sigmoid(net, task, &options, &random, &result->sigmoid_training, error) &&
              dmnn_evaluate_ideal(net, task->test, 0, &result->sigmoid_test, error);
    if (ok)
        net->sigmoid = false;
    ok = ok &&
         dmnn_train(net, task->training,
                    &(dmnn_train_options){.seed = dmnn_random_next(&random), .skip_validation = true}, error) &&
         dmnn_evaluate_bit_exact(net, task->training, net->shape.bits, state->config->open_engine,
                                 state->config->engine_context, &result->training, error) &&
         dmnn_evaluate_bit_exact(net, task->test, net->shape.bits, state->config->open_engine,
                                 state->config->engine_context, &result->test, error);
    dmnn_net_free(net);
    return ok;
}

typedef struct {
    summary_statistics iterations; // of the runs that converged
    summary_statistics sigmoid_test, training, test;
} arm_summary;

static arm_summary summarise_arm(const study_state *state, uint32_t task, uint32_t arm) {
    arm_summary totals = {0};
    for (uint32_t run = 0; run < state->config->run_count; run++) {
        const run_result *result = get_run_result(state, run, task, arm);
        summary_statistics_add(&totals.iterations,
                               has_converged(result) ? (double)result->sigmoid_training.iterations : NAN);
        summary_statistics_add(&totals.sigmoid_test, result->sigmoid_test.strict);
        summary_statistics_add(&totals.training, result->training.strict);
        summary_statistics_add(&totals.test, result->test.strict);
    }
    return totals;
}

static void add_measurements(const study_state *state, experiment_results *results) {
    report_table *sigmoid = experiment_add_table(
        results, report_table_new("task|inputs|converged|iterations|" REPORT_CI95 "|test error %|" REPORT_CI95,
                                  "Threshold logic transform (a reconstruction): %d sigmoid hidden neurons", HIDDEN));
    report_table *pulse = experiment_add_table(
        results, report_table_new("task|inputs|training error %|" REPORT_CI95 "|test error %|" REPORT_CI95,
                                  "The same shapes as DMNNs: default trainer, bit-true, n = 9"));
    for (uint32_t task = 0; task < PLANAR_DATASET_COUNT; task++)
        for (uint32_t arm = 0; arm < ARMS; arm++) {
            const arm_summary totals = summarise_arm(state, task, arm);
            report_table_add_string(sigmoid, "%s", state->task[task].name);
            report_table_add_string(sigmoid, "%s", arm_names[arm]);
            report_table_add_number(sigmoid, totals.iterations.count, 0);
            report_table_add_mean(sigmoid, &totals.iterations, 0);
            report_table_add_mean(sigmoid, &totals.sigmoid_test, 1);
            report_table_add_string(pulse, "%s", state->task[task].name);
            report_table_add_string(pulse, "%s", arm_names[arm]);
            report_table_add_mean(pulse, &totals.training, 1);
            report_table_add_mean(pulse, &totals.test, 1);
        }
    report_table_add_footnote(sigmoid,
                              "converged: of %u runs, those that reach a mean squared error of 0.01 in %d iterations.",
                              state->config->run_count, ITERATIONS);
    report_table_add_footnote(sigmoid,
                              "The paper is cut off before its formula, tasks and settings, so all of those are ours.");
}

// A plain run that did not converge counts as the limit, which makes the ratio a lower bound.
static void add_speed_up(const study_state *state, uint32_t task, report_table *table) {
    const summary_statistics plain = summarise_arm(state, task, PLAIN).iterations;
    const summary_statistics transformed = summarise_arm(state, task, TRANSFORMED).iterations;
    const uint32_t runs = state->config->run_count, stalled = runs - plain.count;
    report_table_add_string(table, "times fewer iterations, %s", state->task[task].name);
    report_table_add_string(table, "%g to %g", PAPER_MIN_SPEED_UP, PAPER_MAX_SPEED_UP);
    if (transformed.count)
        report_table_add_string(table, "%s%.1f", stalled ? "over " : "",
                                (plain.sum + (double)stalled * ITERATIONS) / runs /
                                    summary_statistics_get_mean(&transformed));
    else
        report_table_add_string(table, "no run converged");
}

static void add_comparison(const study_state *state, experiment_results *results) {
    report_table *table = experiment_add_table(
        results, report_table_new("figure|paper|ours", "The paper's claims, on the sigmoid networks"));
    for (uint32_t arm = 0; arm < ARMS; arm++) {
        double count = 0;
        for (uint32_t task = 0; task < PLANAR_DATASET_COUNT; task++)
            count += summarise_arm(state, task, arm).iterations.count;
        report_table_add_string(table, "%% of runs that converge, %s", arm_names[arm]);
        report_table_add_string(table, "%.1f", PAPER_CONVERGED[arm]);
        report_table_add_string(table, "%.1f", 100 * count / (PLANAR_DATASET_COUNT * state->config->run_count));
    }
    for (uint32_t task = 0; task < PLANAR_DATASET_COUNT; task++)
        add_speed_up(state, task, table);
    report_table_add_footnote(table, "over: plain runs that did not converge count as %d iterations.", ITERATIONS);
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    const size_t task_count = (size_t)config->run_count * PLANAR_DATASET_COUNT * ARMS;
    study_state state = {.config = config, .run_results = dmnn_calloc(task_count, sizeof *state.run_results, error)};
    bool ok = state.run_results;
    for (uint32_t task = 0; ok && task < PLANAR_DATASET_COUNT; task++)
        ok = planar_dataset_init(task, &state.task[task], error);
    ok = ok && dmnn_parallel_for(task_count, train_both, &state, config->progress, "threshold transform", error);
    if (ok) {
        add_measurements(&state, results);
        add_comparison(&state, results);
        claim_add(results, "the threshold transform trains faster", CLAIM_UNDECIDED,
                  "the formula, tasks and settings are our reconstruction");
    }
    for (uint32_t task = 0; task < PLANAR_DATASET_COUNT; task++)
        planar_dataset_release(&state.task[task]);
    free(state.run_results);
    return ok;
}

const experiment_definition experiment_threshold = {
    .name = "threshold", .summary = "the threshold logic transform, beside its paper's claims", .run = run_experiment};
