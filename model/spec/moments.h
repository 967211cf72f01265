// The hypergeometric model: what a neuron would count if every stream were shuffled independently.
#ifndef DMNN_SPEC_MOMENTS_H
#define DMNN_SPEC_MOMENTS_H

#include "model/spec/image.h"
#include "model/spec/neuron.h"

// The probability that streams of `a` and `b` pulses in `slots` slots coincide in exactly `overlap` of them.
double dmnn_compute_hypergeometric_pmf(uint32_t slots, uint32_t a, uint32_t b, uint32_t overlap);

// The exact moments of an `or` neuron's count. `codes` has `count` + 1 weights, the bias last; `inputs` has `count`
// codes.
dmnn_moments dmnn_neuron_moments(uint32_t bits, const int16_t *codes, const uint16_t *inputs, uint32_t count);

// The moments of the count of any kind of neuron, given those of its inputs.
dmnn_moments dmnn_predict_count(const dmnn_layer *layer, const int16_t *codes, const dmnn_moments *inputs);

// The moments of each output's count for one pattern of input codes. Over P, the mean is the quantised network's ideal
// value and the root of the variance its standard deviation. The variance includes the hidden layers' noise, with the
// units of a layer taken as independent.
bool dmnn_output_moments(const dmnn_image *image, const uint16_t *inputs, dmnn_moments *outputs, dmnn_error *error);

#endif
