// Classifiers whose weights are computed from stored patterns, not trained.
#ifndef DMNN_CLASSIFIERS_HAMMING_MAXNET_H
#define DMNN_CLASSIFIERS_HAMMING_MAXNET_H

#include "model/dataset/dataset.h"
#include "model/util/random.h"

// A coprocessor network that stores every row of `data`, which must have classes and inputs of two levels. Each output
// counts exactly P minus the Hamming distance to the nearest pattern of its class. That holds only with the seeds that
// the network stores, and at these `bits`.
dmnn_net *dmnn_hamming_compile(const dmnn_data *data, uint32_t bits, bool shared, dmnn_error *error);

// Kaminski and Samborski's analog network: a neuron per stored pattern, which responds with the cosine between that
// pattern and the input, and then a MaxNet.
typedef struct {
    uint32_t inputs, patterns;
    double *weights;  // patterns x inputs, each row of unit length
    double *activity; // the MaxNet's outputs, one per pattern
    double noise;     // below 1: each output of each neuron is off by up to this fraction, uniformly
    dmnn_random random;
} dmnn_hamming;

// Stores every row of `data`. The network starts without noise.
dmnn_hamming *dmnn_hamming_new(const dmnn_data *data, dmnn_error *error);
void dmnn_hamming_free(dmnn_hamming *network);

// The MaxNet's result is the index of the one neuron still active, or one of these.
enum { DMNN_MAXNET_TIE = -1, DMNN_MAXNET_UNDECIDED = -2 };

// Loads the MaxNet with the input layer's responses, and returns its result.
int32_t dmnn_hamming_load_input(dmnn_hamming *network, const double *input);
// One cycle with the input removed: self-weight 1 and lateral weights -1/M, in rows of unit length.
int32_t dmnn_maxnet_run_cycle(dmnn_hamming *network);
// Loads the input, then runs until the result is decided or `cycles` have passed.
int32_t dmnn_hamming_classify(dmnn_hamming *network, const double *input, uint32_t cycles);

#endif
