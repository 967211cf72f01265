// Mazumdar and Rawal's stochastic binary neurons, and their learning rule. Every number is an integer and no synapse
// multiplies. These neurons add their inputs, so they make no DMNN; `dmnn tables implants` measures them.
#ifndef DMNN_CLASSIFIERS_BINARY_STOCHASTIC_NET_H
#define DMNN_CLASSIFIERS_BINARY_STOCHASTIC_NET_H

#include "model/dataset/dataset.h"
#include "model/util/random.h"

// Their equations 3 and 4, drawn as in their figure 1, for a sum x and a dynamic range of -range to range.
static inline bool dmnn_stochastic_forward(int32_t x, int32_t range, dmnn_random *random) {
    return range - (int32_t)dmnn_random_below(random, 2 * (uint32_t)range + 1) + x > 0;
}

static inline bool dmnn_stochastic_reverse(int32_t x, int32_t range, dmnn_random *random) {
    return (int32_t)dmnn_random_below(random, (uint32_t)range) > (x < 0 ? -x : x);
}

enum { DMNN_STOCHASTIC_MAX_WIDTH = 16 }; // inputs, and hidden neurons

typedef struct {
    uint32_t hidden;
    int32_t range; // N
    int32_t step;  // the rate is step / range
    uint32_t epochs;
    uint32_t widest; // the paper's "N as random integer": in reverse, N is 1 to this many times the range
    uint64_t seed;
} dmnn_stochastic_options;

typedef struct {
    bool learnt;     // every pattern's output is correct in at least 95% of 1,000 samples
    uint32_t epochs; // that it took, to the next hundred
    double accuracy; // the fraction of correct samples, for the worst pattern
} dmnn_stochastic_result;

// Trains one hidden layer and one output, a pattern at a time. Inputs and the target are on above one half.
bool dmnn_stochastic_train(const dmnn_data *data, const dmnn_stochastic_options *options,
                           dmnn_stochastic_result *result, dmnn_error *error);

#endif
