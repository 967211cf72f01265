// Mini-batches: sampled rows, their input codes and their bit-true counts.
#ifndef DMNN_TRAIN_ADAM_MINIBATCH_H
#define DMNN_TRAIN_ADAM_MINIBATCH_H

#include "model/spec/image.h"
#include "model/train/adam/backprop.h"
#include "model/train/adam/context.h"

typedef struct {
    dmnn_batch batch;
    uint16_t *inputs;
    uint32_t *rows;
} dmnn_minibatch;

// For free().
dmnn_minibatch *dmnn_minibatch_new(const dmnn_shape *shape, size_t patterns, dmnn_error *error);
// Takes the next rows, epoch after epoch, with the options' noise and regularisation.
void dmnn_minibatch_sample(dmnn_minibatch *minibatch, dmnn_train_context *training);
// Fills in every neuron's count, from the options' engine.
bool dmnn_minibatch_run_engine(dmnn_minibatch *minibatch, const dmnn_train_context *training, dmnn_error *error);
// A pattern's codes in one layer; layer 0 is the inputs.
const uint16_t *dmnn_minibatch_get_codes(const dmnn_minibatch *minibatch, const dmnn_shape *shape, size_t pattern,
                                         uint32_t layer);
// Gives patterns first .. first + count - 1 of `backprop` these codes, taken from pattern `offset` + first on.
void dmnn_minibatch_load_activations(const dmnn_minibatch *minibatch, size_t offset, dmnn_backprop_state *backprop,
                                     uint32_t layer, uint32_t first, uint32_t count);

#endif
