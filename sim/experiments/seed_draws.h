// Copies of a network with freshly drawn LFSR seeds, so that an interval covers the choice of seeds too.
#ifndef DMNN_EXPERIMENTS_SEED_DRAWS_H
#define DMNN_EXPERIMENTS_SEED_DRAWS_H

#include "model/network/network.h"

typedef struct {
    uint32_t bits;
    dmnn_source_kind source;
    uint32_t seed; // the user's
    size_t index;  // of the draw
} seed_draw;

// A copy of `net` for that register length and source. Its seeds follow the default rule (dmnn_seeds_spread) from
// another random stream; they are never searched.
dmnn_net *seed_draw_copy_network(const dmnn_net *net, const seed_draw *draw, dmnn_error *error);

#endif
