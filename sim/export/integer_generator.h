// Prints the integer form of a network's input stages, as part of network.h.
#ifndef DMNN_EXPORT_INTEGER_GENERATOR_H
#define DMNN_EXPORT_INTEGER_GENERATOR_H

#include <stdio.h>

#include "model/network/network.h"

void dmnn_print_integer_stages(FILE *stream, const dmnn_net *net, uint32_t bits);

#endif
