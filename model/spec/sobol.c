// The first two dimensions of Sobol's sequence, in natural order: dimension 1 for inputs, and 2 for weights. The seed
// is the first index. Index 0 is skipped, since its point is 0.
#include "model/spec/random_source.h"

static uint16_t get_dimension(uint32_t bits, uint32_t slot) {
    (void)bits;
    return slot % 2 ? 1 : 2;
}

// A point is the XOR of the direction numbers that its index's bits select. They are v[j + 1] = v[j] / 2 in dimension
// 1, and v[j + 1] = v[j] ^ v[j] / 2 in dimension 2, from v[0] = 1/2.
static void fill_cycle(uint16_t dimension, uint32_t bits, uint16_t *numbers, uint16_t *seed_phases) {
    const uint32_t period = dmnn_get_window_length(bits);
    uint32_t direction = (period + 1) / 2;
    for (uint32_t top_bit = 1; top_bit <= period; top_bit *= 2) {
        for (uint32_t index = top_bit; index < 2 * top_bit; index++) {
            numbers[index - 1] = (uint16_t)(direction ^ (index == top_bit ? 0 : numbers[index - top_bit - 1]));
            seed_phases[index] = (uint16_t)(index - 1);
        }
        direction = direction >> 1 ^ (dimension == 2 ? direction : 0);
    }
}

const dmnn_random_source dmnn_sobol_source = {
    .get_sequence_id = get_dimension, .fill_cycle = fill_cycle, .pairs_seeds = true};
