// The signals that a view can name: the probed signals, the bus pins, and values derived from them.
#ifndef DMNN_WAVE_SIGNALS_H
#define DMNN_WAVE_SIGNALS_H

#include "sim/verilator/probe.h"

// These continue dmnn_probe_signal. The other pins follow WAVE_RDATA, and are known by name only.
enum {
    WAVE_MODEL = DMNN_SIGNAL_COUNT, // the count that the hypergeometric model expects so far
    WAVE_ERROR,                     // counter - model
    WAVE_SIGMA,                     // the model's standard deviation for the whole window
    WAVE_PATTERN,                   // the index of the pattern that a layer is processing
    // The folded core's alone. From WAVE_CURRENT_PATTERN to WAVE_FIRST_COLUMN they are the position in the schedule.
    WAVE_CURRENT_PATTERN,
    WAVE_CURRENT_LAYER,
    WAVE_POSITION,
    WAVE_FIRST_NEURON,
    WAVE_FIRST_COLUMN,
    WAVE_STATE,
    WAVE_CAPTURE, // a group's counts are final
    WAVE_FIRST_TILE,
    WAVE_LAST_TILE,
    WAVE_INTAKE_VALID,
    WAVE_INTAKE_VALUE,
    WAVE_OUTPUT_VALID,
    WAVE_OUTPUT_VALUE,
    WAVE_TILE_EXCITATORY, // an `or` neuron's lines within one tile
    WAVE_TILE_INHIBITORY,
    WAVE_INPUT, // a column's input code, and its source
    WAVE_INPUT_LFSR,
    WAVE_ACLK,
    WAVE_WRITING, // the register's name, from the address phase to the response
    WAVE_READING,
    WAVE_LOAD_WEIGHT, // the fields of a write to LOAD
    WAVE_LOAD_SEED,
    WAVE_RDATA
};

typedef enum { WAVE_CONTROLLER, WAVE_BUS, WAVE_LAYER, WAVE_UNIT, WAVE_SYNAPSE } wave_scope;
// WAVE_PULSE_COUNT is the number of pulses on one clock.
typedef enum { WAVE_PULSE, WAVE_PULSE_COUNT, WAVE_DECIMAL, WAVE_SIGNED, WAVE_HEX, WAVE_REAL, WAVE_NAME } wave_format;
// In GTKWave's numbering. Its blue and indigo are too dark to read.
typedef enum { WAVE_RED = 1, WAVE_ORANGE, WAVE_YELLOW, WAVE_GREEN, WAVE_VIOLET = 7 } wave_colour;

typedef struct {
    const char *name;
    wave_scope scope;
    wave_format format;
    wave_colour colour;
    uint32_t bits;       // the width; 0 for n - 1
    size_t offset, size; // of a pin in dmnn_axi_pins
} wave_signal;

// Ends with a NULL name.
extern const wave_signal wave_signals[];

static inline bool wave_is_model_signal(uint32_t signal) {
    return signal >= WAVE_MODEL && signal <= WAVE_SIGMA;
}

// The text of a value of the format WAVE_NAME.
const char *wave_get_value_name(uint32_t signal, const dmnn_shape *shape, uint32_t value);
// The number that the bits of a signal stand for.
double wave_decode_value(uint32_t signal, uint32_t bits, uint32_t value);

#endif
