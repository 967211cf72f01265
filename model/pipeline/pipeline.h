// From a data set to a trained network by any rule: topology, input stages, implants, mask and weights.
#ifndef DMNN_PIPELINE_PIPELINE_H
#define DMNN_PIPELINE_PIPELINE_H

#include "model/train/thesis/rules.h"
#include "model/train/train.h"
#include "model/transform/implant.h"

typedef enum { DMNN_RULE_ADAM, DMNN_RULE_HAMMING, DMNN_RULE_THESIS } dmnn_rule_family;

typedef struct {
    dmnn_shape shape;       // the hardware options and hidden sizes; 0 layers chooses the topology
    const char *encoding;   // further input stages, as for dmnn_net_encode, or NULL
    dmnn_implants implants; // not owned
    dmnn_rule_family rule;
    dmnn_train_options adam;
    dmnn_thesis_options thesis;
    const char *data_name; // for messages, or NULL
} dmnn_pipeline;

// The pipeline's network before training: zero weights, except in implants. Not for the Hamming rule.
dmnn_net *dmnn_pipeline_create_network(const dmnn_pipeline *pipeline, const dmnn_data *data, dmnn_error *error);
// The trained network. Only a thesis's rule can have another outcome than DMNN_THESIS_CONVERGED.
dmnn_net *dmnn_pipeline_train(const dmnn_pipeline *pipeline, const dmnn_data *data, dmnn_thesis_result *result,
                              dmnn_error *error);

#endif
