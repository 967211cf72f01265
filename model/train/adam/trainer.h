// The Adam rule for one topology: descent, seed search and fine-tuning, with restarts for small networks.
#ifndef DMNN_TRAIN_ADAM_TRAINER_H
#define DMNN_TRAIN_ADAM_TRAINER_H

#include "model/dataset/dataset.h"
#include "model/train/adam/options.h"

// Here a NULL options->mask trains every synapse, and neither the topology nor the regularisation is chosen.
bool dmnn_train_adam(dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options, dmnn_error *error);
// Stores the seeds of the file format's rule in the network, so that its file states them.
bool dmnn_store_default_seeds(dmnn_net *net, dmnn_error *error);

#endif
