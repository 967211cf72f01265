// The loss that the Adam rule minimises.
#ifndef DMNN_TRAIN_ADAM_LOSS_H
#define DMNN_TRAIN_ADAM_LOSS_H

#include "model/dataset/dataset.h"

typedef struct {
    float softmax_gain, hinge_weight;
} dmnn_loss_settings;

dmnn_loss_settings dmnn_get_loss_settings(const dmnn_shape *shape, double regularisation);

// Returns a row's loss, given the network's outputs, and sets its derivative by each output.
float dmnn_compute_loss(const dmnn_data *data, size_t row, dmnn_loss_settings settings, const float *outputs,
                        float *gradients);
// A bounded loss for comparing networks: the Brier score of the softmax for a class, else the summed squared error.
double dmnn_compute_validation_loss(const dmnn_data *data, size_t row, dmnn_loss_settings settings,
                                    const float *outputs);

#endif
