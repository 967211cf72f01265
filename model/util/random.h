// SplitMix64. Parallel jobs each take their own `stream` of one seed, so results never depend on the thread count.
#ifndef DMNN_UTIL_RANDOM_H
#define DMNN_UTIL_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} dmnn_random;

dmnn_random dmnn_random_stream(uint64_t seed, uint64_t stream);
uint64_t dmnn_random_next(dmnn_random *random);
uint32_t dmnn_random_below(dmnn_random *random, uint32_t bound);
double dmnn_random_unit(dmnn_random *random); // in [0, 1)
// Fills `order` with a random permutation of 0 .. count - 1 (Fisher-Yates).
void dmnn_random_fill_permutation(dmnn_random *random, uint32_t *order, uint32_t count);

#endif
