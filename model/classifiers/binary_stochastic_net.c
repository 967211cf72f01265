#include "model/classifiers/binary_stochastic_net.h"

#include "model/util/macros.h"

enum { MAX_WIDTH = DMNN_STOCHASTIC_MAX_WIDTH, SAMPLE_COUNT = 1000, EPOCHS_PER_EVALUATION = 100 };
static const double TARGET_ACCURACY = 0.95;

// In each array of weights or values, the bias comes after the last source.
typedef struct {
    const dmnn_data *data;
    const dmnn_stochastic_options *options;
    dmnn_random random;
    int32_t hidden_weights[MAX_WIDTH][MAX_WIDTH + 1], output_weights[MAX_WIDTH + 1];
    bool input[MAX_WIDTH + 1], hidden[MAX_WIDTH + 1];
    int32_t hidden_sum[MAX_WIDTH], output_sum;
} network;

static int32_t compute_weighted_sum(const int32_t *weights, const bool *sources, uint32_t count) {
    int32_t sum = 0;
    for (uint32_t i = 0; i <= count; i++)
        sum += sources[i] ? weights[i] : 0;
    return sum;
}

static void add_to_weights(int32_t *weights, const bool *sources, uint32_t count, int32_t change) {
    for (uint32_t i = 0; i <= count; i++)
        weights[i] += sources[i] ? change : 0;
}

// Returns the target less the output: -1, 0 or 1.
static int32_t run_forward(network *net, size_t row) {
    const uint32_t inputs = net->data->inputs, hidden = net->options->hidden;
    for (uint32_t i = 0; i < inputs; i++)
        net->input[i] = dmnn_data_input(net->data, row, i) > 0.5;
    for (uint32_t j = 0; j < hidden; j++) {
        net->hidden_sum[j] = compute_weighted_sum(net->hidden_weights[j], net->input, inputs);
        net->hidden[j] = dmnn_stochastic_forward(net->hidden_sum[j], net->options->range, &net->random);
    }
    net->output_sum = compute_weighted_sum(net->output_weights, net->hidden, hidden);
    return (dmnn_data_target(net->data, row, 0) > 0.5) -
           dmnn_stochastic_forward(net->output_sum, net->options->range, &net->random);
}

static bool sample_reverse_activation(network *net, int32_t sum) {
    const int32_t range_factor = 1 + (int32_t)dmnn_random_below(&net->random, net->options->widest);
    return dmnn_stochastic_reverse(sum, range_factor * net->options->range, &net->random);
}

// Equations 1 and 2, with the reverse characteristic for each Y (1 - Y), and with the sign that lowers the error.
static void train_on_row(network *net, size_t row) {
    const dmnn_stochastic_options *options = net->options;
    const int32_t change = options->step * run_forward(net, row);
    if (!change || !sample_reverse_activation(net, net->output_sum))
        return;
    for (uint32_t j = 0; j < options->hidden; j++)
        if (sample_reverse_activation(net, net->hidden_sum[j]))
            add_to_weights(net->hidden_weights[j], net->input, net->data->inputs,
                           change * net->output_weights[j] / options->range);
    add_to_weights(net->output_weights, net->hidden, options->hidden, change);
}

static double measure_worst_accuracy(network *net) {
    uint32_t min_correct = SAMPLE_COUNT;
    for (size_t row = 0; row < net->data->rows; row++) {
        uint32_t correct_count = 0;
        for (uint32_t sample = 0; sample < SAMPLE_COUNT; sample++)
            correct_count += run_forward(net, row) == 0;
        min_correct = DMNN_MIN(min_correct, correct_count);
    }
    return (double)min_correct / SAMPLE_COUNT;
}

static void initialise_weights(network *net, int32_t *weights) {
    const int32_t amplitude = net->options->range / 2;
    for (uint32_t i = 0; i <= MAX_WIDTH; i++)
        weights[i] = (int32_t)dmnn_random_below(&net->random, 2 * (uint32_t)amplitude + 1) - amplitude;
}

bool dmnn_stochastic_train(const dmnn_data *data, const dmnn_stochastic_options *options,
                           dmnn_stochastic_result *result, dmnn_error *error) {
    if (data->inputs > MAX_WIDTH || options->hidden > MAX_WIDTH || data->outputs != 1)
        return DMNN_FAIL(error, "a stochastic network has one output, and at most %d inputs and hidden neurons",
                         MAX_WIDTH);
    network net = {.data = data, .options = options, .random = dmnn_random_stream(options->seed, 0)};
    net.input[data->inputs] = net.hidden[options->hidden] = true;
    initialise_weights(&net, net.output_weights);
    for (uint32_t j = 0; j < options->hidden; j++)
        initialise_weights(&net, net.hidden_weights[j]);
    *result = (dmnn_stochastic_result){0};
    while (!result->learnt && result->epochs < options->epochs) {
        for (size_t step = 0; step < EPOCHS_PER_EVALUATION * data->rows; step++)
            train_on_row(&net, step % data->rows);
        result->epochs += EPOCHS_PER_EVALUATION;
        result->accuracy = measure_worst_accuracy(&net);
        result->learnt = result->accuracy >= TARGET_ACCURACY;
    }
    return true;
}
