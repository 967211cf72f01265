// Creates untrained networks whose input stages are fitted to a data set.
#ifndef DMNN_DATASET_FIT_PREPROCESSING_H
#define DMNN_DATASET_FIT_PREPROCESSING_H

#include "model/dataset/dataset.h"

// A network of zero weights for this data: `shape` gives the hardware options, layers and the hidden sizes; the scale
// stage, column and class names, size[0] and the output size come from the data.
dmnn_net *dmnn_net_for_data(const dmnn_data *data, const dmnn_shape *shape, dmnn_error *error);
// Zero weights again, with further stages, fitted to `data`. `spec` is a list such as "delay:4,threshold:8" of square,
// threshold:UNITS, delay:STEPS, lut:LEVELS (tables for each input) and lut:LEVELS:0+1 (for those inputs together).
dmnn_net *dmnn_net_encode(const dmnn_net *net, const dmnn_data *data, const char *spec, dmnn_error *error);
// Whether a spec (or NULL) has a delay, which makes the data a series.
bool dmnn_encoding_has_delay(const char *spec);

#endif
