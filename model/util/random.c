#include "model/util/random.h"

uint64_t dmnn_random_next(dmnn_random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

dmnn_random dmnn_random_stream(uint64_t seed, uint64_t stream) {
    dmnn_random random = {seed};
    random.state = dmnn_random_next(&random) ^ stream;
    return (dmnn_random){dmnn_random_next(&random)};
}

uint32_t dmnn_random_below(dmnn_random *random, uint32_t bound) {
    return (uint32_t)((dmnn_random_next(random) >> 32) * bound >> 32);
}

double dmnn_random_unit(dmnn_random *random) {
    return (double)(dmnn_random_next(random) >> 11) * 0x1p-53;
}

void dmnn_random_fill_permutation(dmnn_random *random, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t j = dmnn_random_below(random, i + 1);
        order[i] = i;
        order[i] = order[j];
        order[j] = i;
    }
}
