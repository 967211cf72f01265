// Implants, after Mazumdar and Rawal: trained networks placed inside a larger one, which trains around them.
#ifndef DMNN_TRANSFORM_IMPLANT_H
#define DMNN_TRANSFORM_IMPLANT_H

#include "model/dataset/dataset.h"

typedef struct {
    char *name; // for messages
    dmnn_net *net;
    uint32_t *inputs; // for each of its inputs, the data's input that feeds it
} dmnn_implant;

// A list, which starts as {0}.
typedef struct {
    uint32_t count;
    dmnn_implant *implant;
} dmnn_implants;

// Adds a copy of `net`. `inputs` lists the data's inputs that feed it, by name or by number from 0, as in "a+b" or
// "2+3". With NULL they are found by the names of its own columns or, failing that, are all of the data's, in order.
bool dmnn_implants_add(dmnn_implants *implants, const char *name, const dmnn_net *net, const char *inputs,
                       const dmnn_data *data, dmnn_error *error);
void dmnn_implants_release(dmnn_implants *implants);

// Grows the hidden layers until the implants fit beside `free_neuron_count` trainable neurons in each.
void dmnn_implants_grow_shape(const dmnn_implants *implants, uint32_t free_neuron_count, dmnn_shape *shape);
// Makes the host scale the implants' inputs as they do. Call before further stages are fitted.
void dmnn_implants_set_ranges(const dmnn_implants *implants, dmnn_net *host);
// Copies the implants' layers into the first neurons of the host's hidden layers, which must have zero weights, and
// marks those neurons. The host's stages must give every value that an implant's own stages do.
bool dmnn_implants_insert(const dmnn_implants *implants, dmnn_net *host, dmnn_error *error);

#endif
