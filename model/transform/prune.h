// Pruning, after Mazumdar and Rawal: training with L1 weight decay shrinks the redundant synapses, and successive
// approximation finds how many of the smallest can be removed. docs/smaller-networks.md describes it.
#ifndef DMNN_TRANSFORM_PRUNE_H
#define DMNN_TRANSFORM_PRUNE_H

#include "model/eval/evaluate.h"
#include "model/train/thesis/rules.h"
#include "model/util/progress.h"

typedef struct {
    double limit; // on dmnn_get_pruning_metric(); NAN allows no more error than the network has
    double noise; // train, and measure the error, with this fraction of the inputs flipped
    uint64_t seed;
    const dmnn_thesis_options *sigmoid; // for retraining a sigmoid network, which is rejected without them
    const dmnn_progress *progress;      // or NULL; counts the synapses removed
} dmnn_prune_options;

typedef enum { DMNN_BY_ARGMAX, DMNN_BY_STRICT, DMNN_BY_RMS } dmnn_metric_kind;
// Argmax for classes; strict for targets that are each one of two values, on and off; rms for other targets.
dmnn_metric_kind dmnn_get_pruning_metric(const dmnn_data *data);

typedef struct {
    dmnn_net *net;              // the caller's to free
    dmnn_metrics before, after; // on the patterns by which the limit was tested
} dmnn_prune_result;

// For classes, the strict error may rise by as many points as the limit lets the argmax error rise. Fails if the limit
// cannot be met even with every synapse.
bool dmnn_prune(const dmnn_net *net, const dmnn_data *data, const dmnn_prune_options *options,
                dmnn_prune_result *result, dmnn_error *error);

// Whether a weight is a synapse of the hardware: its code is not 0.
static inline bool dmnn_is_live(const dmnn_net *net, double weight) {
    return net->sigmoid ? weight != 0 : dmnn_quantise(weight, net->shape.bits) != 0;
}
// Biases included.
size_t dmnn_count_live_synapses(const dmnn_net *net);

// The same expected values from a network without seeds, in which constant hidden neurons are folded into the next
// biases where possible, and inputs and hidden neurons with no path to an output are removed. A layer keeps at least
// one unit.
dmnn_net *dmnn_remove_dead_units(const dmnn_net *net, dmnn_error *error);

#endif
