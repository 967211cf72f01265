// Choosing seeds that suit the weights.
#ifndef DMNN_TRAIN_ADAM_SEED_SEARCH_H
#define DMNN_TRAIN_ADAM_SEED_SEARCH_H

#include "model/train/adam/minibatch.h"

// Patterns come in multiples of this.
enum { DMNN_SEED_BLOCK = 64 };

// Both arrays have a row of `patterns` numbers per unit.
typedef struct {
    uint32_t layer, patterns;
    const uint16_t *inputs; // the codes that reach the layer
    int16_t *errors;        // each neuron's target count, which the search replaces with target minus actual count
    uint32_t tries;         // candidate seeds, per random source and pass
    uint32_t passes;
    uint64_t seed;
} dmnn_seed_search;

// For n up to 13. Changes the seeds of a layer's synapses, one at a time, to bring the bit-true counts nearer to the
// targets in the sum of squares. Adds no seed collision, as long as codes of 0 and +-P do not change.
bool dmnn_search_seeds(dmnn_train_context *training, const dmnn_seed_search *search, dmnn_error *error);

#endif
