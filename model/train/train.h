// The default rule: mini-batch Adam on the expected value, aware of quantisation and pulse noise. docs/training.md
// describes it. The result depends on the data and the options alone, never on the threads.
#ifndef DMNN_TRAIN_TRAIN_H
#define DMNN_TRAIN_TRAIN_H

#include "model/train/adam/trainer.h"

// Trains `net`, which gives the shape, register length and input stages (see dmnn_net_for_data), and stores its seeds.
// With the same seed, the result is the network that `dmnn train` writes: for the same hidden sizes or, with
// options->choose_topology, for none given.
bool dmnn_train(dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options, dmnn_error *error);

// The size of one hidden layer that suits the data.
uint32_t dmnn_get_default_hidden_size(const dmnn_data *data);
// Sets the layers and sizes: those of the data's wiring, or else one hidden layer of `hidden_size`.
void dmnn_shape_set_default_topology(dmnn_shape *shape, const dmnn_data *data, uint32_t hidden_size);
// The default mask, for free(). It excludes the synapses of implanted neurons, and those that the data's wiring lacks
// if the network has the wiring's topology. `data` may be NULL.
bool *dmnn_create_training_mask(const dmnn_net *net, const dmnn_data *data, dmnn_error *error);

#endif
