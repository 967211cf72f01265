// Parses the text that lists input stages, such as "delay:4,lut:2:0+1".
#ifndef DMNN_DATASET_ENCODING_SPEC_H
#define DMNN_DATASET_ENCODING_SPEC_H

#include "model/network/network.h"

enum { DMNN_MAX_LUT_ARITY = 22 }; // two levels each fill DMNN_MAX_ENTRIES

// Parses one stage, whose `inputs` the caller has set, and advances `*spec` to the comma or NUL after it. The inputs
// that address a joint look-up table go to `from`.
bool dmnn_parse_stage_spec(const char **spec, dmnn_stage *stage, uint32_t *from, dmnn_error *error);

#endif
