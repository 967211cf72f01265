// The thesis's trainers: batch gradient descent on half the summed squared error, one update per iteration.
// docs/thesis.md says what each rule assumes where the thesis is silent.
#ifndef DMNN_TRAIN_THESIS_RULES_H
#define DMNN_TRAIN_THESIS_RULES_H

#include "model/dataset/dataset.h"

typedef enum {
    DMNN_THESIS_KIM,      // momentum from the previous pattern (4.4.1.1)
    DMNN_THESIS_MALIK,    // momentum per pattern (4.4.1.3), and a restart after invalid weights (5.2.2)
    DMNN_THESIS_ADAPTIVE, // malik, with a rate that follows the error (4.4.3)
    DMNN_THESIS_SAMAD,    // malik, with expected source values (equation 6.2)
    DMNN_THESIS_FUZZY,    // malik, with the rate of Table 6.1
    DMNN_THESIS_SIGMOID,  // malik, on logistic neurons: the baseline, which no hardware runs
} dmnn_thesis_rule;
#define DMNN_THESIS_RULES "kim|malik|adaptive|samad|fuzzy|sigmoid"
const char *dmnn_thesis_get_rule_name(dmnn_thesis_rule rule);

typedef struct {
    dmnn_thesis_rule rule;
    double rate, momentum;
    double tolerance;    // converged when the error is at most this
    uint32_t iterations; // the limit, per attempt
    uint32_t attempts;   // starts allowed while the weights end up invalid
    double spread;       // starting weights are drawn from 0 to this
    double off, on;      // the targets that a class stands for; targets that are values are taken as they are
    double l1_decay;     // every trainable weight moves this far towards 0 in each iteration
    bool resume;         // start from the network's weights, instead of drawing them
    uint64_t seed;
    const bool *mask; // per synapse, or NULL for all: only these are drawn and trained, and the rest keep their values
} dmnn_thesis_options;

// The thesis's settings for a rule (Table 5.1), with targets of 0.45 and 0.55. Every rule has the spread that Malik
// prints for his own runs, since the 1.0 that he prints for Kim's cannot train the digits.
dmnn_thesis_options dmnn_thesis_get_defaults(dmnn_thesis_rule rule);

typedef enum {
    DMNN_THESIS_CONVERGED,
    DMNN_THESIS_STALLED, // reached the iteration limit
    DMNN_THESIS_INVALID, // in every attempt the weights diverged, or ended outside [-1, 1]
} dmnn_thesis_outcome;

typedef struct {
    dmnn_thesis_outcome outcome;
    uint32_t attempts;
    uint32_t iterations; // of the last attempt
    double error;        // half the summed squared error, at the end
} dmnn_thesis_result;

// Trains `net`, which gives the shape and input stages (see dmnn_net_for_data), on one thread, and sets net->sigmoid.
// Not converging is an outcome, not a failure; after DMNN_THESIS_INVALID the weights are unusable.
bool dmnn_thesis_train(dmnn_net *net, const dmnn_data *data, const dmnn_thesis_options *options,
                       dmnn_thesis_result *result, dmnn_error *error);

// The fuzzy rule's factor on the rate, from 0.4 (very small) to 1.6 (very large). `error` runs from 0 at the tolerance
// to 1 at the first error, and `time` from 0 to 1 at the iteration limit.
double dmnn_get_fuzzy_factor(double error, double time);

#endif
