// What each kind of neuron computes: clock by clock, as an expected value, and as the moments of its count under the
// hypergeometric model (docs/model.md). Each kind is one file. A row of weights or codes has the bias last.
#ifndef DMNN_SPEC_NEURON_H
#define DMNN_SPEC_NEURON_H

#include "model/spec/shape.h"
#include "model/util/macros.h"

typedef struct {
    double mean, variance;
} dmnn_moments;

// What the model says of a count before any clamp, whatever the distribution of the streams: its mean lies from
// moments.mean - rounding_loss to moments.mean.
typedef struct {
    dmnn_moments moments;
    double rounding_loss;
} dmnn_unclamped_count;

typedef struct {
    // What one clock adds to the accumulator, given the number of product pulses of each sign.
    int32_t (*get_increment)(uint32_t excitatory, uint32_t inhibitory);
    uint16_t (*get_count)(const dmnn_layer *layer, int32_t accumulator);
    // In [0, 1], for inputs in [0, 1].
    double (*get_expected_value)(const dmnn_layer *layer, const double *weights, const double *inputs);
    // `inputs` are the moments of the inputs' counts, which are taken as independent.
    dmnn_unclamped_count (*predict_unclamped)(const dmnn_layer *layer, const int16_t *codes,
                                              const dmnn_moments *inputs);
    // The count's moments from those. NULL if the neuron does not clamp, so that they are the same.
    dmnn_moments (*clamp_moments)(const dmnn_layer *layer, dmnn_moments unclamped);
    bool combines_streams; // the streams of different synapses meet in a gate, so their correlation matters
} dmnn_neuron_model;

extern const dmnn_neuron_model dmnn_or_neuron, dmnn_sum_neuron;

static inline const dmnn_neuron_model *dmnn_get_neuron_model(const dmnn_layer *layer) {
    return layer->neuron == DMNN_NEURON_SUM ? &dmnn_sum_neuron : &dmnn_or_neuron;
}

// The probabilities that a synapse's product pulses on one given clock of a window, and on both of two.
typedef struct {
    double once, twice;
} dmnn_pulse_probability;

static inline dmnn_pulse_probability dmnn_get_pulse_probability(double period, int16_t code, dmnn_moments input) {
    const double weight = fabs((double)code), clock_pairs = period * (period - 1);
    const double input_pairs = input.variance + input.mean * (input.mean - 1);
    return (dmnn_pulse_probability){weight * input.mean * (1 / (period * period)),
                                    weight * (weight - 1) * input_pairs * (1 / (clock_pairs * clock_pairs))};
}

// The `sum` neuron's count. The shift is arithmetic, so it rounds down.
static inline uint16_t dmnn_scale_sum(int32_t accumulator, dmnn_layer_scale scale, uint32_t window_length) {
    const int32_t shifted = accumulator >> scale.shift, offset = (int32_t)scale.offset;
    return (uint16_t)(DMNN_MIN(DMNN_MAX(shifted, -offset), (int32_t)window_length - offset) + offset);
}

static inline double dmnn_get_weighted_sum(const dmnn_layer *layer, const double *weights, const double *inputs) {
    double sum = weights[layer->input_count];
    for (uint32_t i = 0; i < layer->input_count; i++)
        sum += weights[i] * inputs[i];
    return sum;
}

// The thesis's baseline neuron, which no hardware runs.
static inline double dmnn_get_logistic_value(const dmnn_layer *layer, const double *weights, const double *inputs) {
    return 1 / (1 + exp(-dmnn_get_weighted_sum(layer, weights, inputs)));
}

#endif
