// Fills a seed array (see dmnn_shape_get_seed_count).
#ifndef DMNN_SPEC_SEED_ASSIGNMENT_H
#define DMNN_SPEC_SEED_ASSIGNMENT_H

#include "model/spec/shape.h"
#include "model/util/random.h"

// The file format's rule (variant 0), for networks that store no seeds: pseudo-random, but the streams of one sequence
// that meet in a neuron repeat no seed until they have used all P. Other variants draw other seeds.
bool dmnn_seeds_spread(const dmnn_shape *shape, uint64_t variant, uint16_t *seeds, dmnn_error *error);
// Independent uniform seeds, under which every product has exactly the model's mean.
void dmnn_assign_random_seeds(const dmnn_shape *shape, dmnn_random *random, uint16_t *seeds);

#endif
