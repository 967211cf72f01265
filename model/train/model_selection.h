// Chooses the regularisation, the epochs, the depth and the input ranges by cross-validation within the training rows.
#ifndef DMNN_TRAIN_MODEL_SELECTION_H
#define DMNN_TRAIN_MODEL_SELECTION_H

#include "model/dataset/dataset.h"
#include "model/train/adam/options.h"

// A second hidden layer is tried where one leaves this much error.
enum { DMNN_UNDERFIT_PERCENT = 5 };

// Whether the options leave the settings open, and the data are a sample small enough to overfit and to validate
// quickly.
bool dmnn_is_selection_enabled(const dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options);
// Sets options->regularisation and options->epochs, and may trim the ranges of a sole scale stage. `*net` is an
// untrained network; it is replaced by `deep_net`, if that is not NULL and validates better. With a `deep_net`,
// options->mask must be NULL.
bool dmnn_select_model(dmnn_net **net, dmnn_net *deep_net, const dmnn_data *data, dmnn_train_options *options,
                       dmnn_error *error);

#endif
