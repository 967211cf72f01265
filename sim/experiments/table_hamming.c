// Kaminski and Samborski's Hamming network on eight stand-in signs, and its form in pulses on Kim's digits.

#include "model/classifiers/hamming_maxnet.h"
#include "model/dataset/fit_preprocessing.h"
#include "model/train/train.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "model/util/string.h"
#include "sim/experiments/claims.h"
#include "sim/experiments/experiment.h"

enum { PIXELS = 15, SIGNS = 8, INPUTS = 1 << PIXELS, PAPER_CYCLES = 15, MANY_CYCLES = 1000, TRIALS = 1000, BITS = 9 };

static const char *get_decision_name(const dmnn_data *signs, int32_t decision) {
    if (decision >= 0)
        return signs->classes[signs->labels[decision]];
    return decision == DMNN_MAXNET_TIE ? "tie" : "";
}

// Each pixel moves towards the other level by up to `noise`.
static void add_noise(const dmnn_data *signs, size_t sign, double noise, dmnn_random *random, double *input) {
    for (uint32_t i = 0; i < PIXELS; i++)
        input[i] = fabs(dmnn_data_input(signs, sign, i) - noise * dmnn_random_unit(random));
}

static report_table *create_cycle_table(dmnn_hamming *network, const dmnn_data *signs, uint32_t seed) {
    const double noise = 0.6;
    report_table *table = report_table_new("cycle", "Hamming network: the MaxNet, shown sign %s with input noise %g",
                                           get_decision_name(signs, 0), noise);
    for (int32_t j = 0; j < SIGNS; j++)
        report_table_add_column(table, "%s", get_decision_name(signs, j));
    report_table_add_column(table, "1 of M");
    dmnn_random random = dmnn_random_stream(seed, 0);
    double input[PIXELS];
    add_noise(signs, 0, noise, &random, input);
    int32_t decision = DMNN_MAXNET_UNDECIDED;
    for (uint32_t cycle = 0; decision == DMNN_MAXNET_UNDECIDED; cycle++) {
        decision = cycle ? dmnn_maxnet_run_cycle(network) : dmnn_hamming_load_input(network, input);
        report_table_add_number(table, cycle, 0);
        for (uint32_t j = 0; j < SIGNS; j++)
            report_table_add_number(table, network->activity[j], 3);
        report_table_add_string(table, "%s", get_decision_name(signs, decision));
    }
    report_table_add_footnote(table, "The eight 3x5 signs are stand-ins: our copy of the paper lacks its pictures.");
    return table;
}

// Percent right, wrong and without a winner after `cycles`.
static void add_noise_cells(report_table *table, dmnn_hamming network, const dmnn_data *signs, double input_noise,
                            uint32_t cycles, uint32_t seed) {
    dmnn_random random = dmnn_random_stream(seed, 1);
    network.random = dmnn_random_stream(seed, 2);
    uint32_t outcomes[3] = {0};
    for (int32_t trial = 0; trial < TRIALS * SIGNS; trial++) {
        double input[PIXELS];
        add_noise(signs, (size_t)trial % SIGNS, input_noise, &random, input);
        const int32_t decision = dmnn_hamming_classify(&network, input, cycles);
        outcomes[decision < 0 ? 2 : decision != trial % SIGNS]++;
    }
    for (size_t k = 0; k < DMNN_ARRAY_SIZE(outcomes); k++)
        report_table_add_number(table, 100.0 * outcomes[k] / (TRIALS * SIGNS), 1);
}

static report_table *create_noise_table(dmnn_hamming network, const dmnn_data *signs, uint32_t seed) {
    static const double noise[][2] = {{0, 0}, {0.4, 0}, {0.6, 0}, {0.8, 0}, {1, 0}, {0, 0.05}, {0, 0.2}, {0.6, 0.05}};
    report_table *table =
        report_table_new("input noise|element noise|15 cycles: right|wrong|undecided|1000 cycles: right|then wrong|"
                         "then undecided",
                         "Hamming network: percent of %d noisy signs", TRIALS * SIGNS);
    for (size_t row = 0; row < DMNN_ARRAY_SIZE(noise); row++) {
        network.noise = noise[row][1];
        report_table_add_number(table, noise[row][0], 2);
        report_table_add_number(table, network.noise, 2);
        add_noise_cells(table, network, signs, noise[row][0], PAPER_CYCLES, seed);
        add_noise_cells(table, network, signs, noise[row][0], MANY_CYCLES, seed);
    }
    report_table_add_footnote(table, "Input noise moves each pixel up to that far towards the other level.");
    report_table_add_footnote(table,
                              "Element noise puts each neuron's output off by up to that fraction, in every cycle.");
    report_table_add_footnote(
        table, "The paper gives no rates. It allows %d cycles, and finds them too few under strong noise.",
        PAPER_CYCLES);
    return table;
}

// The single sign at the least Hamming distance, or a tie.
static int32_t find_nearest_sign(const dmnn_data *signs, const double *input) {
    int32_t nearest = DMNN_MAXNET_TIE;
    uint32_t min = PIXELS + 1;
    for (int32_t j = 0; j < SIGNS; j++) {
        uint32_t distance = 0;
        for (uint32_t i = 0; i < PIXELS; i++)
            distance += input[i] != dmnn_data_input(signs, (size_t)j, i);
        if (distance <= min)
            nearest = distance < min ? j : DMNN_MAXNET_TIE;
        min = DMNN_MIN(min, distance);
    }
    return nearest;
}

static report_table *create_exhaustive_table(dmnn_hamming *network, const dmnn_data *signs) {
    enum { SAME, OTHER, MAXNET_TIE, DISTANCE_TIE, BOTH_TIE, KINDS };
    static const char *const names[KINDS] = {"the same sign", "different signs", "a tie in the MaxNet only",
                                             "a tie in distance only", "a tie in both"};
    uint32_t count[KINDS] = {0}, undecided_count = 0;
    for (uint32_t bits = 0; bits < INPUTS; bits++) {
        double input[PIXELS];
        for (uint32_t i = 0; i < PIXELS; i++)
            input[i] = bits >> i & 1;
        undecided_count += dmnn_hamming_classify(network, input, PAPER_CYCLES) == DMNN_MAXNET_UNDECIDED;
        const int32_t cosine = dmnn_hamming_classify(network, input, MANY_CYCLES),
                      nearest = find_nearest_sign(signs, input);
        if (nearest < 0)
            count[cosine < 0 ? BOTH_TIE : DISTANCE_TIE]++;
        else
            count[cosine < 0 ? MAXNET_TIE : cosine == nearest ? SAME : OTHER]++;
    }
    report_table *table =
        report_table_new("outcome|inputs|percent",
                         "Hamming network: its cosine against the least Hamming distance, on all %d inputs", INPUTS);
    for (size_t kind = 0; kind < KINDS; kind++) {
        report_table_add_string(table, "%s", names[kind]);
        report_table_add_number(table, count[kind], 0);
        report_table_add_number(table, 100.0 * count[kind] / INPUTS, 1);
    }
    report_table_add_footnote(table, "%.1f%% of these inputs need more than the paper's %d cycles.",
                              100.0 * undecided_count / INPUTS, PAPER_CYCLES);
    return table;
}

static bool add_sign_tables(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    dmnn_data *signs = experiment_read_data("signs_standin.csv", 0, error);
    const bool has_expected_size =
        signs && ((signs->rows == SIGNS && signs->inputs == PIXELS) ||
                  DMNN_FAIL(error, "signs_standin.csv must hold %d signs of %d pixels", SIGNS, PIXELS));
    dmnn_hamming *network = has_expected_size ? dmnn_hamming_new(signs, error) : NULL;
    const bool ok = network;
    if (ok) {
        experiment_add_table(results, create_cycle_table(network, signs, config->seed));
        experiment_add_table(results, create_noise_table(*network, signs, config->seed));
        experiment_add_table(results, create_exhaustive_table(network, signs));
        claim_add(results, "the Hamming network's recall", CLAIM_UNDECIDED,
                  "the paper gives no rates, and the signs are stand-ins");
    }
    dmnn_hamming_free(network);
    dmnn_data_free(signs);
    return ok;
}

enum { IDEAL, NOISE10, NOISE20, DIGIT_SETS };

typedef struct {
    const char *name;
    bool hamming;
    double noise; // in training
} digit_rule;

static dmnn_net *create_classifier(const digit_rule *rule, const dmnn_data *ideal, uint64_t seed, dmnn_error *error) {
    if (rule->hamming)
        return dmnn_hamming_compile(ideal, BITS, false, error);
    const dmnn_shape shape = {.bits = BITS, .layers = 2, .size = {0, dmnn_get_default_hidden_size(ideal)}};
    dmnn_net *net = dmnn_net_for_data(ideal, &shape, error);
    if (net && dmnn_train(net, ideal, &(dmnn_train_options){.seed = seed, .noise = rule->noise}, error))
        return net;
    dmnn_net_free(net);
    return NULL;
}

static bool add_rule_row(const experiment_config *config, const digit_rule *rule, dmnn_data *const *digits,
                         report_table *table, dmnn_error *error) {
    summary_statistics errors[DIGIT_SETS] = {0};
    dmnn_string_buffer shape = {0};
    bool ok = true;
    for (uint32_t run = 0; ok && run < (rule->hamming ? 1 : config->run_count); run++) {
        dmnn_random random = dmnn_random_stream(config->seed, run);
        dmnn_net *net = create_classifier(rule, digits[IDEAL], dmnn_random_next(&random), error);
        if (!net)
            return false;
        shape = dmnn_shape_to_string(&net->shape);
        for (size_t set = NOISE10; ok && set < DIGIT_SETS; set++) {
            dmnn_metrics metrics = {0};
            ok = dmnn_evaluate_bit_exact(net, digits[set], BITS, config->open_engine, config->engine_context, &metrics,
                                         error);
            summary_statistics_add(&errors[set], metrics.argmax);
        }
        dmnn_net_free(net);
    }
    report_table_add_string(table, "%s", rule->name);
    report_table_add_string(table, "%s", shape.text);
    report_table_add_mean(table, &errors[NOISE10], 1);
    report_table_add_mean(table, &errors[NOISE20], 1);
    return ok;
}

static bool add_digit_table(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    static const char *const files[DIGIT_SETS] = {"digits5_ideal.csv", "digits5_noise10.csv", "digits5_noise20.csv"};
    static const digit_rule rules[] = {
        {"--rule hamming", true, 0}, {"--rule adam", false, 0}, {"--noise 0.2", false, 0.2}};
    dmnn_data *digits[DIGIT_SETS] = {0};
    bool ok = true;
    for (size_t set = 0; ok && set < DIGIT_SETS; set++)
        ok = (digits[set] = experiment_read_data(files[set], 0, error)) != NULL;
    report_table *table = experiment_add_table(
        results,
        report_table_new(
            "training|shape|10% flipped|" REPORT_CI95 "|20% flipped|" REPORT_CI95,
            "Kim's five digits, learnt from the ideal ones: percent wrong by argmax on the hardware, n = %d", BITS));
    for (size_t rule = 0; ok && rule < DMNN_ARRAY_SIZE(rules); rule++)
        ok = add_rule_row(config, &rules[rule], digits, table, error);
    report_table_add_footnote(table, "Trained rows are means of %u networks. Table 3.4 has Kim's own figures.",
                              config->run_count);
    for (size_t set = 0; set < DIGIT_SETS; set++)
        dmnn_data_free(digits[set]);
    return ok;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    return add_sign_tables(config, results, error) && add_digit_table(config, results, error);
}

const experiment_definition experiment_hamming = {.name = "hamming",
                                                  .summary =
                                                      "the Hamming network and its MaxNet, and the same rule in pulses",
                                                  .is_in_report = true,
                                                  .run = run_experiment};
