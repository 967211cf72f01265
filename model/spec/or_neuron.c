// Kim's neuron: it counts the clocks with an excitatory pulse and no inhibitory one.
#include "model/spec/moments.h"

static int32_t get_increment(uint32_t excitatory, uint32_t inhibitory) {
    return excitatory && !inhibitory;
}

static uint16_t get_count(const dmnn_layer *layer, int32_t accumulator) {
    (void)layer;
    return (uint16_t)accumulator;
}

// Equation 3.24 of the thesis.
static double get_expected_value(const dmnn_layer *layer, const double *weights, const double *inputs) {
    const double bias = weights[layer->input_count];
    double no_excitation = 1 - fmax(bias, 0), no_inhibition = 1 + fmin(bias, 0);
    for (uint32_t i = 0; i < layer->input_count; i++) {
        const double product = weights[i] * inputs[i], excitation = (product + fabs(product)) / 2;
        no_excitation *= 1 - excitation;
        no_inhibition *= 1 + (product - excitation);
    }
    return (1 - no_excitation) * no_inhibition;
}

// The probabilities that an OR line is low on one given clock, and on both of two. Index 0 is the excitatory line.
typedef struct {
    double once[2], twice[2];
} low_probability;

static const low_probability no_synapses = {{1, 1}, {1, 1}};

static inline void add_synapse(low_probability *low, double period, int16_t code, dmnn_moments input) {
    const dmnn_pulse_probability pulse = dmnn_get_pulse_probability(period, code, input);
    low->once[code < 0] *= 1 - pulse.once;
    low->twice[code < 0] *= 1 - 2 * pulse.once + pulse.twice;
}

static dmnn_moments get_count_moments(low_probability low, double period, int16_t bias) {
    add_synapse(&low, period, bias, (dmnn_moments){period, 0});
    const double once = (1 - low.once[0]) * low.once[1];
    const double twice = (1 - 2 * low.once[0] + low.twice[0]) * low.twice[1];
    const double mean = period * once;
    return (dmnn_moments){mean, fmax(0, mean + period * (period - 1) * twice - mean * mean)};
}

dmnn_moments dmnn_neuron_moments(uint32_t bits, const int16_t *codes, const uint16_t *inputs, uint32_t count) {
    const double period = dmnn_get_window_length(bits);
    low_probability low = no_synapses;
    for (uint32_t i = 0; i < count; i++)
        add_synapse(&low, period, codes[i], (dmnn_moments){inputs[i], 0});
    return get_count_moments(low, period, codes[count]);
}

static dmnn_unclamped_count predict_unclamped(const dmnn_layer *layer, const int16_t *codes,
                                              const dmnn_moments *inputs) {
    low_probability low = no_synapses;
    for (uint32_t i = 0; i < layer->input_count; i++)
        add_synapse(&low, layer->window_length, codes[i], inputs[i]);
    return (dmnn_unclamped_count){get_count_moments(low, layer->window_length, codes[layer->input_count]), 0};
}

const dmnn_neuron_model dmnn_or_neuron = {.get_increment = get_increment,
                                          .get_count = get_count,
                                          .get_expected_value = get_expected_value,
                                          .predict_unclamped = predict_unclamped,
                                          .combines_streams = true};
