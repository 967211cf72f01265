// Mazumdar and Rawal's experiments: two implanted XORs, the circle with a square-law neuron, and stochastic neurons.
#include <stdlib.h>

#include "model/classifiers/binary_stochastic_net.h"
#include "model/dataset/fit_preprocessing.h"
#include "model/train/train.h"
#include "model/transform/implant.h"
#include "model/transform/prune.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "sim/experiments/claims.h"
#include "sim/experiments/planar_datasets.h"
#include "sim/os/parallel_for.h"

enum { CIRCLE_HIDDEN = 13, CIRCLE_SYNAPSES = CIRCLE_HIDDEN * 5 + CIRCLE_HIDDEN + 1 };
static const double CIRCLE_LIMIT = 5; // percent; the paper gives none

typedef enum {
    XORS_IMPLANTED,
    XORS_PLAIN,
    CIRCLE_SIGMOID,
    CIRCLE_SQUARED,
    CIRCLE_PLAIN,
    NETWORK_KIND_COUNT
} network_kind;
enum { ERROR_BEFORE, NEURONS, CONNECTIONS, ERROR_AFTER, AS_IN_PAPER, MEASUREMENT_COUNT };

typedef struct {
    const experiment_config *config;
    dmnn_data *single_xor, *xor_or;
    planar_dataset circle;
    double (*measurements)[MEASUREMENT_COUNT]; // runs x network kinds
} study_state;

static double count_connections(const dmnn_net *net) {
    size_t count = dmnn_count_live_synapses(net);
    for (uint32_t layer = 1; layer <= net->shape.layers; layer++)
        for (uint32_t neuron = 0; neuron < net->shape.size[layer]; neuron++)
            count -= dmnn_is_live(net, dmnn_net_get_neuron_weights(net, layer, neuron)[net->shape.size[layer - 1]]);
    return (double)count;
}

// Both implants intact, and no other hidden neuron.
static bool is_implants_alone(const dmnn_net *net) {
    return dmnn_shape_get_hidden_count(&net->shape) == 6 && net->shape.size[2] == 2 && dmnn_net_is_implanted(net, 2, 1);
}

// One neuron, whose only inputs are the two squares.
static bool is_square_law_alone(const dmnn_net *net) {
    const dmnn_stage *last = &net->stages[net->stage_count - 1];
    return net->shape.size[1] == 1 && last->kind == DMNN_STAGE_SELECT && last->size == 2 && last->indices[0] == 2;
}

static bool train_xors(const study_state *state, bool implanted, dmnn_random *random, dmnn_net **host,
                       dmnn_error *error) {
    dmnn_train_options options = {.seed = dmnn_random_next(random)};
    dmnn_implants implants = {0};
    dmnn_net *part =
        dmnn_net_for_data(state->single_xor, &(dmnn_shape){.bits = 9, .layers = 2, .size = {[1] = 2}}, error);
    *host = dmnn_net_for_data(state->xor_or, &(dmnn_shape){.bits = 9, .layers = 3, .size = {[1] = 6, 4}}, error);
    const bool ok = part && *host &&
                    (!implanted || (dmnn_train(part, state->single_xor, &options, error) &&
                                    dmnn_implants_add(&implants, "P", part, "a+b", state->xor_or, error) &&
                                    dmnn_implants_add(&implants, "Q", part, "c+d", state->xor_or, error) &&
                                    dmnn_implants_insert(&implants, *host, error)));
    dmnn_implants_release(&implants);
    dmnn_net_free(part);
    return ok && dmnn_train(*host, state->xor_or, &options, error);
}

// The square stage gives x, y and their squares. The last hidden neuron reads the squares, and the rest x and y.
static bool train_sigmoid_circle(const study_state *state, dmnn_net *net, dmnn_random *random, dmnn_error *error) {
    bool mask[CIRCLE_SYNAPSES];
    for (size_t i = 0; i < CIRCLE_SYNAPSES; i++) {
        const size_t neuron = i / 5, column = i % 5;
        mask[i] = neuron >= CIRCLE_HIDDEN || column == 4 || (column >= 2) == (neuron == CIRCLE_HIDDEN - 1);
    }
    dmnn_thesis_options options = planar_get_sigmoid_options(&state->circle, 8000);
    options.mask = mask;
    return planar_train_sigmoid(net, &state->circle, &options, random, &(dmnn_thesis_result){0}, error);
}

static bool train_network(const study_state *state, network_kind kind, dmnn_random *random, dmnn_net **net,
                          dmnn_error *error) {
    if (kind < CIRCLE_SIGMOID)
        return train_xors(state, kind == XORS_IMPLANTED, random, net, error);
    if (!(*net = planar_create_network(&state->circle, CIRCLE_HIDDEN, kind == CIRCLE_PLAIN ? NULL : "square", error)))
        return false;
    return kind == CIRCLE_SIGMOID
               ? train_sigmoid_circle(state, *net, random, error)
               : dmnn_train(*net, state->circle.training,
                            &(dmnn_train_options){.seed = dmnn_random_next(random), .skip_validation = true}, error);
}

static bool measure_strict_error(const dmnn_net *net, const dmnn_data *data, const experiment_config *engine,
                                 double *percent, dmnn_error *error) {
    dmnn_metrics metrics = {0};
    const bool ok = net->sigmoid ? dmnn_evaluate_ideal(net, data, 0, &metrics, error)
                                 : dmnn_evaluate_bit_exact(net, data, net->shape.bits, engine->open_engine,
                                                           engine->engine_context, &metrics, error);
    *percent = metrics.strict;
    return ok;
}

static bool train_and_prune(size_t index, void *context, dmnn_error *error) {
    const study_state *state = context;
    const network_kind kind = (network_kind)(index % NETWORK_KIND_COUNT);
    const bool circle = kind >= CIRCLE_SIGMOID;
    const dmnn_data *training = circle ? state->circle.training : state->xor_or,
                    *test = circle ? state->circle.test : state->xor_or;
    const experiment_config fast = {0};
    double *measurements = state->measurements[index], training_error = 0;
    dmnn_random random = dmnn_random_stream(state->config->seed, index);
    dmnn_net *net = NULL;
    dmnn_prune_result pruned = {0};
    bool ok = train_network(state, kind, &random, &net, error) &&
              measure_strict_error(net, training, &fast, &training_error, error) &&
              measure_strict_error(net, test, state->config, &measurements[ERROR_BEFORE], error);
    dmnn_thesis_options relearning = planar_get_sigmoid_options(&state->circle, 300);
    relearning.l1_decay = 0.003;
    const dmnn_prune_options options = {.limit = fmax(training_error, circle ? CIRCLE_LIMIT : 0),
                                        .seed = dmnn_random_next(&random),
                                        .sigmoid = &relearning};
    ok = ok && dmnn_prune(net, training, &options, &pruned, error) &&
         measure_strict_error(pruned.net, test, &fast, &measurements[ERROR_AFTER], error);
    if (ok) {
        measurements[NEURONS] = (double)dmnn_shape_get_hidden_count(&pruned.net->shape);
        measurements[CONNECTIONS] = count_connections(pruned.net);
        measurements[AS_IN_PAPER] = (circle ? is_square_law_alone : is_implants_alone)(pruned.net);
    }
    dmnn_net_free(net);
    dmnn_net_free(pruned.net);
    return ok;
}

static void add_row(const study_state *state, network_kind kind, const char *name, report_table *table) {
    summary_statistics sample[MEASUREMENT_COUNT] = {0};
    for (uint32_t run = 0; run < state->config->run_count; run++)
        for (int measurement = 0; measurement < MEASUREMENT_COUNT; measurement++)
            summary_statistics_add(&sample[measurement],
                                   state->measurements[run * NETWORK_KIND_COUNT + kind][measurement]);
    report_table_add_string(table, "%s", name);
    for (int measurement = 0; measurement < AS_IN_PAPER; measurement++)
        report_table_add_mean(table, &sample[measurement], 1);
    report_table_add_number(table, kind == XORS_PLAIN || kind == CIRCLE_PLAIN ? NAN : sample[AS_IN_PAPER].sum, 0);
}

static report_table *create_pruning_table(const char *title, double paper_neurons, double paper_connections) {
    report_table *table =
        report_table_new("network|error %|" REPORT_CI95 "|pruned: hidden|" REPORT_CI95 "|connections|" REPORT_CI95
                         "|pruned error %|" REPORT_CI95 "|runs as in the paper",
                         "Mazumdar and Rawal's experiment %s", title);
    report_table_add_string(table, "paper");
    const double cells[] = {NAN, NAN, paper_neurons, NAN, paper_connections, NAN, NAN, NAN, NAN};
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cells); i++)
        report_table_add_number(table, cells[i], 0);
    return table;
}

static void add_pruning_claim(const study_state *state, network_kind kind, const char *claim,
                              experiment_results *results) {
    const uint32_t run_count = state->config->run_count;
    uint32_t match_count = 0;
    for (uint32_t run = 0; run < run_count; run++)
        match_count += state->measurements[run * NETWORK_KIND_COUNT + kind][AS_IN_PAPER] > 0;
    claim_add(results, claim, claim_test_majority(match_count, run_count), "%u of %u runs end as in the paper",
              match_count, run_count);
}

static void add_pruning_tables(const study_state *state, experiment_results *results) {
    add_pruning_claim(state, XORS_IMPLANTED, "pruning leaves the two XOR implants", results);
    add_pruning_claim(state, CIRCLE_SIGMOID, "pruning leaves the square-law neuron", results);
    report_table *table =
        experiment_add_table(results, create_pruning_table("I: (a xor b) or (c xor d), 5x6x4x1, n = 9", 6, NAN));
    add_row(state, XORS_IMPLANTED, "DMNN, two XOR implants", table);
    add_row(state, XORS_PLAIN, "DMNN, no implant", table);
    report_table_add_footnote(
        table, "As in the paper: both implants are intact, and the four other hidden neurons have gone.");
    report_table_add_footnote(
        table, "Connections leave out biases. Pruned networks vary in shape, so they run on the fast engine.");
    table = experiment_add_table(results, create_pruning_table("II: the circle, 13 hidden neurons", 1, 3));
    add_row(state, CIRCLE_SIGMOID, "sigmoid, one square-law", table);
    add_row(state, CIRCLE_SQUARED, "DMNN, square stage", table);
    add_row(state, CIRCLE_PLAIN, "DMNN, no stage", table);
    report_table_add_footnote(table,
                              "As in the paper: one hidden neuron is left, and its only inputs are the two squares.");
    report_table_add_footnote(
        table, "Pruned to %g%% on %zu points, or to the network's own error if greater; tested on %zu others.",
        CIRCLE_LIMIT, state->circle.training->rows, state->circle.test->rows);
}

// The settings were chosen on other seeds, among steps of 16, 64 and 256, and N up to 1, 2 and 4 times the range.
static bool add_stochastic_table(const study_state *state, experiment_results *results, dmnn_error *error) {
    dmnn_stochastic_options options = {.hidden = 4, .range = 1024, .step = 64, .epochs = 10000};
    report_table *table = experiment_add_table(
        results, report_table_new("N in reverse|paper|runs|learnt|epochs|" REPORT_CI95,
                                  "Stochastic binary neurons: XOR with %u hidden", options.hidden));
    for (options.widest = 1; options.widest <= 4; options.widest *= 4) {
        summary_statistics epochs = {0};
        for (uint32_t run = 0; run < state->config->run_count; run++) {
            dmnn_stochastic_result result;
            options.seed = dmnn_random_stream(state->config->seed, run).state;
            if (!dmnn_stochastic_train(state->single_xor, &options, &result, error))
                return false;
            summary_statistics_add(&epochs, result.learnt ? (double)result.epochs : NAN);
        }
        report_table_add_string(table, options.widest == 1 ? "fixed" : "random");
        report_table_add_string(table, options.widest == 1 ? "converges" : "converges better");
        report_table_add_number(table, state->config->run_count, 0);
        report_table_add_number(table, epochs.count, 0);
        report_table_add_mean(table, &epochs, 0);
    }
    report_table_add_footnote(table, "learnt: within %u epochs, every pattern is right in 95%% of 1,000 samples.",
                              options.epochs);
    report_table_add_footnote(table, "These neurons add their inputs, so they make no DMNN.");
    return true;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    const size_t task_count = (size_t)config->run_count * NETWORK_KIND_COUNT;
    study_state state = {.config = config, .measurements = dmnn_calloc(task_count, sizeof *state.measurements, error)};
    bool ok = state.measurements && (state.single_xor = experiment_read_data("xor_01.csv", 1, error)) &&
              (state.xor_or = experiment_read_data("xor_or.csv", 1, error)) &&
              planar_dataset_init(PLANAR_CIRCLE, &state.circle, error) &&
              dmnn_parallel_for(task_count, train_and_prune, &state, config->progress, "implants", error);
    if (ok)
        add_pruning_tables(&state, results);
    ok = ok && add_stochastic_table(&state, results, error);
    planar_dataset_release(&state.circle);
    dmnn_data_free(state.single_xor);
    dmnn_data_free(state.xor_or);
    free(state.measurements);
    return ok;
}

const experiment_definition experiment_implants = {
    .name = "implants",
    .summary = "implants, pruning and stochastic neurons, beside Mazumdar and Rawal's",
    .run = run_experiment};
