// One network on one data set at each register length of a range, averaged over draws of seeds.
//
// Stored seeds were searched for one length, which would make that length look better than its neighbours. They are not
// used.
#ifndef DMNN_EXPERIMENTS_NETWORK_SWEEP_H
#define DMNN_EXPERIMENTS_NETWORK_SWEEP_H

#include "model/eval/inference.h"
#include "sim/report/summary_statistics.h"

typedef struct {
    uint32_t min_bits, max_bits;
    uint32_t round_count; // draws of seeds per length; 0 selects 20, and fewer for more than 1,000 patterns
    uint32_t seed;
    bool keep_outputs;
    dmnn_inference_engine engine;
    const dmnn_progress *progress;
} network_sweep_options;

typedef struct {
    uint32_t bits;
    summary_statistics strict, argmax, rms;
    // With keep_outputs, rows x outputs of each: count / P over the rounds, and the model's moments of the count.
    summary_statistics *outputs;
    dmnn_moments *moments;
} network_sweep_length;

typedef struct {
    dmnn_inference_result ideal; // unquantised
    double class_targets[2];     // the off and on levels that a class was trained towards
    uint32_t round_count, length_count;
    network_sweep_length lengths[DMNN_MAX_BITS];
} network_sweep;

bool network_sweep_init(network_sweep *sweep, const dmnn_net *net, const dmnn_data *data,
                        const network_sweep_options *options, dmnn_error *error);
void network_sweep_release(network_sweep *sweep);

#endif
