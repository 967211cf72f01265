// Seeds for `sum` neurons. Their streams meet only in each synapse's AND, so only its relative phase matters.
#ifndef DMNN_TRAIN_ADAM_PHASE_SEARCH_H
#define DMNN_TRAIN_ADAM_PHASE_SEARCH_H

#include "model/network/network.h"

// Gives each synapse, or each column of shared sources, the seed under which its product counts are nearest to
// w x over all input codes. `budget` limits the table entries that are evaluated, and so the phases that are tried.
bool dmnn_choose_product_phases(dmnn_net *net, double budget, dmnn_error *error);

#endif
