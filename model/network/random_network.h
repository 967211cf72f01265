// Seeded random networks and patterns, for regressions, benchmarks and tests.
#ifndef DMNN_NETWORK_RANDOM_NETWORK_H
#define DMNN_NETWORK_RANDOM_NETWORK_H

#include "model/network/network.h"
#include "model/util/random.h"

// Weights are scaled to the fan-in, so that outputs saturate at neither 0 nor 1; a few are exactly 0, 1 and -1.
// Seeds are random, and so are the shifts and offsets of `sum` layers.
dmnn_net *dmnn_create_random_network(const dmnn_shape *shape, dmnn_random *random, dmnn_error *error);
// Replaces the topology of `shape` with a small convolutional one, and keeps its hardware options: an image of up to
// `max_side` x `max_side` x 3, then 0 to 3 convolutions of any stride and padding, and 1 or 2 dense layers, with pools.
// `max_side` is 2 to 64.
void dmnn_draw_convolutional_shape(dmnn_shape *shape, uint32_t max_side, dmnn_random *random);
// Patterns x size[0] codes, for free(); a few are exactly 0 and P.
uint16_t *dmnn_create_random_patterns(const dmnn_shape *shape, size_t patterns, dmnn_random *random, dmnn_error *error);

#endif
