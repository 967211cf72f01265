// Reduces the difference between the expected values and the hardware's counts. The work done is proportional to that
// of the `initial` schedule, with which the network was trained.
#ifndef DMNN_TRAIN_ADAM_FINE_TUNE_H
#define DMNN_TRAIN_ADAM_FINE_TUNE_H

#include "model/train/adam/sgd_loop.h"

// Layer by layer, chooses the seeds under which the bit-true counts come nearest to the expected ones.
bool dmnn_choose_seeds(dmnn_train_context *training, const dmnn_sgd_schedule *initial, dmnn_error *error);
// Trains again, with the bit-true counts in the loss.
bool dmnn_fine_tune(dmnn_train_context *training, const dmnn_sgd_schedule *initial, dmnn_error *error);

#endif
