// The analog Hamming network and its MaxNet.
#include "model/classifiers/hamming_maxnet.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"

// Equal cosines can differ by rounding, which the MaxNet would amplify into a false winner.
static const double TIE_TOLERANCE = 1e-9;

static double compute_dot_product(const double *a, const double *b, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static bool store_patterns(dmnn_hamming *network, const dmnn_data *data, dmnn_error *error) {
    for (size_t row = 0; row < data->rows; row++) {
        double *weights = network->weights + row * data->inputs;
        for (uint32_t i = 0; i < data->inputs; i++)
            weights[i] = dmnn_data_input(data, row, i);
        const double length = sqrt(compute_dot_product(weights, weights, data->inputs));
        if (!(length > 0))
            return DMNN_FAIL(error, "pattern %zu is all zeros, so it cannot be normalised", row);
        for (uint32_t i = 0; i < data->inputs; i++)
            weights[i] /= length;
    }
    return true;
}

dmnn_hamming *dmnn_hamming_new(const dmnn_data *data, dmnn_error *error) {
    dmnn_hamming *network = dmnn_calloc(1, sizeof *network, error);
    if (!network)
        return NULL;
    network->inputs = data->inputs;
    network->patterns = (uint32_t)data->rows;
    network->weights = dmnn_calloc(data->rows * data->inputs, sizeof *network->weights, error);
    network->activity = dmnn_calloc(data->rows, sizeof *network->activity, error);
    if (network->weights && network->activity && store_patterns(network, data, error))
        return network;
    dmnn_hamming_free(network);
    return NULL;
}

void dmnn_hamming_free(dmnn_hamming *network) {
    if (!network)
        return;
    free(network->weights);
    free(network->activity);
    free(network);
}

// The paper's transfer function is missing from our copy; this is the MaxNet's usual one.
static double apply_transfer_function(dmnn_hamming *network, double sum) {
    return sum > 0 ? sum * (1 + network->noise * (2 * dmnn_random_unit(&network->random) - 1)) : 0;
}

static int32_t get_winner(const dmnn_hamming *network) {
    uint32_t active = 0, last = 0;
    double min = INFINITY, max = 0;
    for (uint32_t j = 0; j < network->patterns; j++)
        if (network->activity[j] > 0) {
            active++;
            last = j;
            min = DMNN_MIN(min, network->activity[j]);
            max = DMNN_MAX(max, network->activity[j]);
        }
    if (active == 1)
        return (int32_t)last;
    return min >= max * (1 - TIE_TOLERANCE) ? DMNN_MAXNET_TIE : DMNN_MAXNET_UNDECIDED;
}

int32_t dmnn_hamming_load_input(dmnn_hamming *network, const double *input) {
    const double length = sqrt(compute_dot_product(input, input, network->inputs));
    for (uint32_t j = 0; j < network->patterns; j++) {
        const double sum = compute_dot_product(network->weights + (size_t)j * network->inputs, input, network->inputs);
        network->activity[j] = apply_transfer_function(network, length > 0 ? sum / length : 0);
    }
    return get_winner(network);
}

int32_t dmnn_maxnet_run_cycle(dmnn_hamming *network) {
    const double m = network->patterns, row_length = sqrt(1 + (m - 1) / (m * m));
    double total = 0;
    for (uint32_t j = 0; j < network->patterns; j++)
        total += network->activity[j];
    for (uint32_t j = 0; j < network->patterns; j++) {
        const double activity = network->activity[j];
        network->activity[j] = apply_transfer_function(network, (activity - (total - activity) / m) / row_length);
    }
    return get_winner(network);
}

int32_t dmnn_hamming_classify(dmnn_hamming *network, const double *input, uint32_t cycles) {
    int32_t result = dmnn_hamming_load_input(network, input);
    for (uint32_t cycle = 0; cycle < cycles && result == DMNN_MAXNET_UNDECIDED; cycle++)
        result = dmnn_maxnet_run_cycle(network);
    return result;
}
