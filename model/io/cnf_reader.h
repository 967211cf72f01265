// The thesis's .cnf: a square matrix with a 1 in row i, column j if neuron j feeds neuron i. Inputs feed only
// themselves, and so does the bias, which is the last neuron.
#ifndef DMNN_IO_CNF_READER_H
#define DMNN_IO_CNF_READER_H

#include "model/network/network.h"

typedef struct {
    uint32_t neurons;
    uint32_t *layer; // of each neuron
    dmnn_net *net;   // weight 1 for each connection; a layer's neurons keep the matrix's order
} dmnn_wiring;

bool dmnn_wiring_read(const char *path, dmnn_wiring *wiring, dmnn_error *error);
void dmnn_wiring_release(dmnn_wiring *wiring);

#endif
