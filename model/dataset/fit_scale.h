// Fits a network's scale stage to its training data.
#ifndef DMNN_DATASET_FIT_SCALE_H
#define DMNN_DATASET_FIT_SCALE_H

#include "model/dataset/dataset.h"

// Appends the stage to a network that has none. Bytes that span 0 to 255 need no stage.
bool dmnn_fit_scale_stage(dmnn_net *net, const dmnn_data *data, dmnn_error *error);

#endif
