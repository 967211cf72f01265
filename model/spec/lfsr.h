// Linear feedback shift registers, Kim's random source. The seed is the first state, and the state is the number.
#ifndef DMNN_SPEC_LFSR_H
#define DMNN_SPEC_LFSR_H

#include "model/spec/random_source.h"

uint16_t dmnn_get_synapse_tap_mask(uint32_t bits, uint32_t layer, uint32_t column);
uint16_t dmnn_get_body_tap_mask(uint32_t bits, uint32_t layer, uint32_t unit);

static inline uint16_t dmnn_lfsr_step(uint16_t state, uint16_t taps, uint32_t bits) {
    return (uint16_t)(((uint32_t)state << 1 | (uint32_t)__builtin_parity(state & taps)) & dmnn_get_window_length(bits));
}

// Writes the P states that follow from state 1, itself first. A state's index is its phase.
void dmnn_lfsr_fill_states(uint16_t taps, uint32_t bits, uint16_t *states);

#endif
