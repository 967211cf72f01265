#include "sim/experiments/seed_draws.h"

#include <stdlib.h>

#include "model/spec/seed_assignment.h"
#include "model/util/alloc.h"

dmnn_net *seed_draw_copy_network(const dmnn_net *net, const seed_draw *draw, dmnn_error *error) {
    dmnn_net *copy = dmnn_net_copy(net, error);
    if (!copy)
        return NULL;
    copy->shape = dmnn_shape_with_bits(&net->shape, draw->bits);
    copy->shape.source = draw->source;
    free(copy->seeds);
    copy->seeds = dmnn_calloc(dmnn_shape_get_seed_count(&copy->shape), sizeof *copy->seeds, error);
    // The complement keeps these streams apart from those of the starting weights.
    const uint64_t variant = dmnn_random_stream(~(uint64_t)draw->seed, draw->index).state;
    if (copy->seeds && dmnn_seeds_spread(&copy->shape, variant, copy->seeds, error))
        return copy;
    dmnn_net_free(copy);
    return NULL;
}
