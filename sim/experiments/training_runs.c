#include "sim/experiments/training_runs.h"

#include <stdlib.h>

#include "model/dataset/fit_preprocessing.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "sim/os/parallel_for.h"

const thesis_problem thesis_problems[PROBLEM_COUNT] = {
    {"XOR", "xor.csv", 1, 2},
    {"the encoder", "encoder.csv", 3, 3},
    {"five digits", "digits5_ideal.csv", 0, 4},
    {"ten digits in a stand-in font", "digits10_standin_ideal.csv", 0, 9},
};

dmnn_shape training_get_shape(const dmnn_data *data, uint32_t first_hidden, uint32_t second_hidden) {
    dmnn_shape shape = {
        .bits = DMNN_MAX_BITS, .layers = second_hidden ? 3 : 2, .size = {data->inputs, first_hidden, second_hidden}};
    shape.size[shape.layers] = data->outputs;
    return shape;
}

dmnn_thesis_options training_get_table_3_3_options(void) {
    dmnn_thesis_options options = dmnn_thesis_get_defaults(DMNN_THESIS_KIM);
    options.spread = SPREAD_INFERRED;
    return options;
}

dmnn_thesis_options training_get_table_3_5_options(void) {
    dmnn_thesis_options options = training_get_table_3_3_options();
    options.rate = 0.05;
    options.momentum = 0;
    options.tolerance = 0.005;
    return options;
}

dmnn_thesis_options training_get_sigmoid_options(void) {
    dmnn_thesis_options options = training_get_table_3_3_options();
    options.rule = DMNN_THESIS_SIGMOID;
    options.rate = 1;
    options.tolerance = 0.01;
    options.off = 0;
    options.on = 1;
    return options;
}

dmnn_net *training_run_once(const dmnn_data *data, const dmnn_shape *shape, dmnn_thesis_options options, size_t start,
                            dmnn_thesis_result *result, dmnn_error *error) {
    options.seed = dmnn_random_stream(options.seed, start).state;
    dmnn_net *net = dmnn_net_for_data(data, shape, error);
    if (net && dmnn_thesis_train(net, data, &options, result, error))
        return net;
    dmnn_net_free(net);
    return NULL;
}

// Stores a converged network in slot network_count + index, and otherwise leaves that slot NULL.
static bool run_start(size_t index, void *context, dmnn_error *error) {
    training_run_set *run_set = context;
    dmnn_thesis_result result;
    dmnn_net *net = training_run_once(run_set->data, &run_set->shape, run_set->options, run_set->start_count + index,
                                      &result, error);
    if (!net)
        return false;
    const bool converged = result.outcome == DMNN_THESIS_CONVERGED;
    if (!run_set->start_count)
        run_set->iterations[index] = converged ? result.iterations : run_set->options.iterations;
    if (converged)
        run_set->networks[run_set->network_count + index] = net;
    else
        dmnn_net_free(net);
    return true;
}

void training_apply_config(const experiment_config *config, dmnn_thesis_options *options) {
    options->seed = config->seed;
    if (config->spread > 0)
        options->spread = config->spread;
}

bool training_run_set_init(training_run_set *run_set, const experiment_config *config, dmnn_error *error) {
    training_apply_config(config, &run_set->options);
    run_set->options.attempts = 1;
    // Starts allowed per network. XOR converges rarely from Kim's weights, but a start so small costs little.
    const size_t max_starts_per_network =
        30 + 30000 / (dmnn_shape_get_synapse_count(&run_set->shape) * run_set->data->rows);
    do {
        const uint32_t missing_count = config->run_count - run_set->network_count;
        if (!dmnn_parallel_for(missing_count, run_start, run_set, config->progress,
                               dmnn_shape_to_string(&run_set->shape).text, error)) {
            training_run_set_release(run_set);
            return false;
        }
        run_set->start_count += missing_count;
        for (uint32_t slot = run_set->network_count; slot < config->run_count; slot++) {
            dmnn_net *net = run_set->networks[slot];
            run_set->networks[slot] = NULL;
            if (net)
                run_set->networks[run_set->network_count++] = net;
        }
    } while (!run_set->keep_first_starts && run_set->network_count < config->run_count &&
             run_set->start_count < max_starts_per_network * (run_set->network_count + 1));
    return true;
}

void training_run_set_release(training_run_set *run_set) {
    for (size_t i = 0; run_set && i < DMNN_ARRAY_SIZE(run_set->networks); i++)
        g_clear_pointer(&run_set->networks[i], dmnn_net_free);
}

dmnn_string_buffer training_format_spread(double spread) {
    return dmnn_string_format("0 to %g%s", spread,
                              spread == SPREAD_KIM        ? " (printed for Kim)"
                              : spread == SPREAD_MALIK    ? " (printed for Malik)"
                              : spread == SPREAD_INFERRED ? " (inferred from Table 3.3)"
                                                          : "");
}

dmnn_string_buffer training_format_options(const dmnn_thesis_options *options) {
    return dmnn_string_format("rule %s, tolerance %g, weights %s, targets %g/%g",
                              dmnn_thesis_get_rule_name(options->rule), options->tolerance,
                              training_format_spread(options->spread).text, options->off, options->on);
}

void training_add_footnote(report_table *table, const training_run_set *run_set, const char *label) {
    report_table_add_footnote(table, "%s: %s, %s, rate %g, momentum %g; %u of %u starts converged.", label,
                              dmnn_shape_to_string(&run_set->shape).text,
                              training_format_options(&run_set->options).text, run_set->options.rate,
                              run_set->options.momentum, run_set->network_count, run_set->start_count);
}

uint16_t *training_run_hardware(const training_run_set *run_set, size_t index, const experiment_config *config,
                                const dmnn_data *data, const seed_draw *draw, dmnn_error *error) {
    dmnn_net *net = seed_draw_copy_network(run_set->networks[index], draw, error);
    uint16_t *counts =
        net ? dmnn_run_hardware(net, data, draw->bits, config->open_engine, config->engine_context, error) : NULL;
    dmnn_net_free(net);
    return counts;
}

typedef struct {
    const training_run_set *run_set;
    const experiment_config *config;
    const dmnn_data *data;
    uint32_t bits;
    dmnn_source_kind source;
    dmnn_metrics *metrics;
} evaluation_task;

static bool evaluate_network(size_t index, void *context, dmnn_error *error) {
    const evaluation_task *task = context;
    if (!task->bits)
        return dmnn_evaluate_ideal(task->run_set->networks[index], task->data, 0, &task->metrics[index], error);
    const seed_draw draw = {task->bits, task->source, task->config->seed, index};
    uint16_t *counts = training_run_hardware(task->run_set, index, task->config, task->data, &draw, error);
    if (!counts)
        return false;
    task->metrics[index] = dmnn_judge(&(dmnn_results){.counts = counts, .bits = task->bits}, task->data);
    free(counts);
    return true;
}

bool training_evaluate(const training_run_set *run_set, const experiment_config *config, const dmnn_data *data,
                       uint32_t bits, dmnn_source_kind source, dmnn_metrics *metrics, dmnn_error *error) {
    evaluation_task task = {run_set, config, data, bits, source, metrics};
    return dmnn_parallel_for(run_set->network_count, evaluate_network, &task, config->progress, "testing", error);
}
