// Builds a network's list of input stages. Used by the network reader and by the code that fits stages to data.
#ifndef DMNN_NETWORK_STAGE_LIST_H
#define DMNN_NETWORK_STAGE_LIST_H

#include "model/network/network.h"

bool dmnn_stage_parse_kind(const char *name, dmnn_stage_kind *kind, dmnn_error *error);
// Checks the sizes only, after which the lengths of the stage's arrays are within the limits.
bool dmnn_stage_check_sizes(const dmnn_stage *stage, dmnn_error *error);
// Checks a stage and appends a copy, leaving the shape unchanged.
bool dmnn_net_append_stage(dmnn_net *net, const dmnn_stage *stage, dmnn_error *error);

// Whether high - low is positive and finite.
static inline bool dmnn_is_valid_range(double low, double high) {
    return low < high && isfinite(high - low);
}

#endif
