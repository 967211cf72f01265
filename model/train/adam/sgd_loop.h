// The mini-batch gradient descent loop and its schedule.
#ifndef DMNN_TRAIN_ADAM_SGD_LOOP_H
#define DMNN_TRAIN_ADAM_SGD_LOOP_H

#include "model/train/adam/minibatch.h"

typedef struct {
    const char *stage; // for progress reports
    size_t step_count;
    uint32_t batch_size; // at most DMNN_MAX_MINIBATCH_SIZE
    float rate;          // at its peak
    const bool *mask;
    bool bit_true; // every neuron takes its count on the hardware, not its expected value with noise
} dmnn_sgd_schedule;

// In synapses visited. Besides its synapses, a pattern costs about as much as 300 do.
static inline double dmnn_sgd_estimate_work(const dmnn_sgd_schedule *schedule, const dmnn_shape *shape) {
    return (double)(schedule->step_count * schedule->batch_size) * (double)(dmnn_shape_get_product_count(shape) + 300);
}

bool dmnn_run_sgd(dmnn_train_context *training, const dmnn_sgd_schedule *schedule, dmnn_error *error);

#endif
