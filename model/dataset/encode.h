// Passes a data set's rows through a network's input stages.
#ifndef DMNN_DATASET_ENCODE_H
#define DMNN_DATASET_ENCODE_H

#include "model/dataset/dataset.h"

// Rows first .. first + count - 1 after the network's input stages, count x size[0]: as values in [0, 1], or as codes.
bool dmnn_preprocess_rows(const dmnn_net *net, const dmnn_data *data, size_t first, size_t count, double *values,
                          dmnn_error *error);
bool dmnn_encode_rows(const dmnn_net *net, const dmnn_data *data, size_t first, size_t count, uint32_t bits,
                      uint16_t *codes, dmnn_error *error);
// A copy whose values have been through the network's stages, which will not be applied to it again.
dmnn_data *dmnn_data_staged(const dmnn_net *net, const dmnn_data *data, dmnn_error *error);

// How many values lie outside the range that the network scales from.
size_t dmnn_count_saturated_values(const dmnn_net *net, const dmnn_data *data);

#endif
