// The parallel-counter neuron: it accumulates excitatory minus inhibitory pulses, then shifts, offsets and clamps.
#include "model/spec/neuron.h"

static int32_t get_increment(uint32_t excitatory, uint32_t inhibitory) {
    return (int32_t)excitatory - (int32_t)inhibitory;
}

static uint16_t get_count(const dmnn_layer *layer, int32_t accumulator) {
    return dmnn_scale_sum(accumulator, layer->scale, layer->window_length);
}

// Independent partial sums hide the latency of an addition. Their order is fixed, so every processor gives one result.
static double get_dot_product(const double *weights, const double *inputs, size_t count) {
    enum { LANES = 8 };
    double sums[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += weights[i + lane] * inputs[i + lane];
    double sum = ((sums[0] + sums[2]) + (sums[4] + sums[6])) + ((sums[1] + sums[3]) + (sums[5] + sums[7]));
    for (; i < count; i++)
        sum += weights[i] * inputs[i];
    return sum;
}

static double get_expected_value(const dmnn_layer *layer, const double *weights, const double *inputs) {
    const double sum = get_dot_product(weights, inputs, layer->input_count) + weights[layer->input_count];
    const double value = sum / (1U << layer->scale.shift) + layer->scale.offset / (double)layer->window_length;
    return DMNN_MIN(DMNN_MAX(value, 0), 1);
}

static dmnn_unclamped_count predict_unclamped(const dmnn_layer *layer, const int16_t *codes,
                                              const dmnn_moments *inputs) {
    const double period = layer->window_length, step = 1.0 / (1U << layer->scale.shift);
    dmnn_moments sum = {codes[layer->input_count], 0};
    for (uint32_t i = 0; i < layer->input_count; i++) {
        const dmnn_pulse_probability pulse = dmnn_get_pulse_probability(period, codes[i], inputs[i]);
        const double mean = period * pulse.once;
        sum.mean += copysign(mean, codes[i]);
        sum.variance += mean + period * (period - 1) * pulse.twice - mean * mean;
    }
    return (dmnn_unclamped_count){{sum.mean * step + layer->scale.offset, fmax(sum.variance, 0) * step * step},
                                  1 - step};
}

// Takes the accumulator as normal, with a continuity correction, and sums the probability that the count reaches each
// level within RANGE standard deviations.
static dmnn_moments clamp_moments(const dmnn_layer *layer, dmnn_moments unclamped) {
    enum { RANGE = 8 };
    const double period = layer->window_length, deviation = fmax(sqrt(unclamped.variance), 1e-9);
    const double centre = unclamped.mean + 0.5 / (1U << layer->scale.shift);
    const uint32_t lowest = (uint32_t)fmin(fmax(centre - RANGE * deviation, 0), period),
                   highest = (uint32_t)fmin(fmax(centre + RANGE * deviation, 0), period);
    double mean = 0, square = 0; // of the count less `lowest`
    for (uint32_t level = lowest + 1; level <= highest; level++) {
        const double probability = erfc((level - centre) / (deviation * M_SQRT2)) / 2;
        mean += probability;
        square += (2 * (level - lowest) - 1) * probability;
    }
    return (dmnn_moments){lowest + mean, fmax(square - mean * mean, 0)};
}

const dmnn_neuron_model dmnn_sum_neuron = {.get_increment = get_increment,
                                           .get_count = get_count,
                                           .get_expected_value = get_expected_value,
                                           .predict_unclamped = predict_unclamped,
                                           .clamp_moments = clamp_moments};
