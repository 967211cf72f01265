// Fits the integer form of a network's input stages (template/host/integer_stages.h), and verifies it exhaustively.
#ifndef DMNN_EXPORT_INTEGER_FIT_H
#define DMNN_EXPORT_INTEGER_FIT_H

#include <glib.h>

#include "model/network/network.h"
#include "sim/export/template/host/integer_stages.h"

// The number of decimal places, which may be negative, with which a raw input's samples are given.
int dmnn_get_sample_decimals(const dmnn_net *net, uint32_t column);
// Returns NULL if every input has an integer form, and else the reason why one has none.
const char *dmnn_check_integer_form(const dmnn_net *net);
// Sets `input` for that input of layer 1, and replaces the contents of `segments`, an array of dmnn_segment that
// input->segments then points to. Returns whether every sample gives the code that the stages give.
bool dmnn_fit_integer_input(const dmnn_net *net, uint32_t index, uint32_t bits, dmnn_integer_input *input,
                            GArray *segments);

#endif
