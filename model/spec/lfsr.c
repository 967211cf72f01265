#include "model/spec/lfsr.h"

static uint16_t get_tap_mask(uint32_t bits, uint32_t slot) {
    static const uint16_t tap_masks[DMNN_MAX_BITS][DMNN_SLOT_COUNT] = {
#include "taps.inc"
    };
    return tap_masks[bits - 1][slot];
}

uint16_t dmnn_get_synapse_tap_mask(uint32_t bits, uint32_t layer, uint32_t column) {
    return get_tap_mask(bits, dmnn_get_synapse_slot(layer, column));
}

uint16_t dmnn_get_body_tap_mask(uint32_t bits, uint32_t layer, uint32_t unit) {
    return get_tap_mask(bits, dmnn_get_body_slot(layer, unit));
}

void dmnn_lfsr_fill_states(uint16_t taps, uint32_t bits, uint16_t *states) {
    states[0] = 1;
    for (uint32_t phase = 1; phase < dmnn_get_window_length(bits); phase++)
        states[phase] = dmnn_lfsr_step(states[phase - 1], taps, bits);
}

static void fill_cycle(uint16_t taps, uint32_t bits, uint16_t *numbers, uint16_t *seed_phases) {
    dmnn_lfsr_fill_states(taps, bits, numbers);
    for (uint32_t phase = 0; phase < dmnn_get_window_length(bits); phase++)
        seed_phases[numbers[phase]] = (uint16_t)phase;
}

// At n = 9, slot 0 holds the polynomial of the thesis's figure 3.4, which taps stages 2, 3, 4 and 8.
static uint16_t get_single_tap_mask(uint32_t bits, uint32_t slot) {
    (void)slot;
    return get_tap_mask(bits, 0);
}

const dmnn_random_source dmnn_lfsr_source = {.get_sequence_id = get_tap_mask, .fill_cycle = fill_cycle};
const dmnn_random_source dmnn_single_lfsr_source = {.get_sequence_id = get_single_tap_mask, .fill_cycle = fill_cycle};
