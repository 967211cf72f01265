// The first stage of the Adam rule: from random weights, descent on the expected values.
#ifndef DMNN_TRAIN_ADAM_INITIAL_DESCENT_H
#define DMNN_TRAIN_ADAM_INITIAL_DESCENT_H

#include "model/train/adam/sgd_loop.h"

// Data of this many rows or fewer are a truth table: a wrong row means that descent is in a local minimum.
enum { DMNN_MAX_TRUTH_TABLE_ROWS = 32 };

uint32_t dmnn_get_default_epochs(const dmnn_data *data);
// The schedule depends on all the data's rows, so that a subset of them is trained for as many steps.
dmnn_sgd_schedule dmnn_plan_initial_descent(const dmnn_train_context *training);
bool dmnn_run_initial_descent(dmnn_train_context *training, dmnn_error *error);

#endif
