// The structural check of stored seeds, which re-seeding cannot see.
#ifndef DMNN_EVAL_SEED_CHECK_H
#define DMNN_EVAL_SEED_CHECK_H

#include "model/spec/image.h"

typedef struct {
    size_t clashes; // collisions: streams that needlessly repeat another's sequence and seed at some neuron
    // The first of them:
    uint32_t layer, neuron, columns[2];
    bool bodies; // the two streams are the columns' inputs, not their weights
    uint16_t seed;
} dmnn_seed_audit;

// An `or` neuron's weight streams all meet, on one line or in its AND NOT, except the constant ones of codes 0 and +-P;
// so do the input streams of its weights other than 0. Among streams that meet, one sequence and seed may serve only
// one, or ceil(U / P) if U columns have that sequence. A `sum` neuron's streams never meet.
// dmnn_seeds_spread passes for any weights, and so does moving a synapse to a seed that is unused in its neuron and
// sequence. Returns false only if the check could not run.
bool dmnn_audit_seeds(const dmnn_image *image, dmnn_seed_audit *report, dmnn_error *error);

#endif
