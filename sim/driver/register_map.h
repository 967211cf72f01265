// The register map of rtl/dmnn_registers.vh for hosted code: names, access directions and word encodings.
#ifndef DMNN_DRIVER_REGISTER_MAP_H
#define DMNN_DRIVER_REGISTER_MAP_H

#include "model/spec/shape.h"

// The default of the RTL's parameter DEPTH.
enum { DMNN_DEFAULT_DEPTH = 4 };

typedef struct {
    const char *name;
    bool readable, writable;
} dmnn_register_info;

// NULL if a coprocessor of this shape has no register at `address`.
const dmnn_register_info *dmnn_find_register(const dmnn_shape *shape, uint32_t address);
// "-" for an unmapped address.
const char *dmnn_get_register_name(const dmnn_shape *shape, uint32_t address);

// The value of CONFIG, given the parameters DEPTH and FROZEN.
uint32_t dmnn_encode_config(const dmnn_shape *shape, uint32_t depth, bool frozen);
// The value of ID, CONFIG, CIRCUIT, SIZE or CAPACITY, with the default DEPTH and loadable weights. False for any other
// address.
bool dmnn_read_constant_register(const dmnn_shape *shape, uint32_t address, uint32_t *value);

// A weight register holds the magnitude in its low `bits` - 1 bits, and the sign above it.
static inline uint32_t dmnn_encode_sign_magnitude(int16_t code, uint32_t bits) {
    return code < 0 ? 1U << (bits - 1) | (uint32_t)-code : (uint32_t)code;
}

// Ignores the bits above the sign.
static inline int16_t dmnn_decode_sign_magnitude(uint32_t word, uint32_t bits) {
    const int magnitude = (int)(word & dmnn_get_window_length(bits));
    return (int16_t)(word >> (bits - 1) & 1 ? -magnitude : magnitude);
}

#endif
