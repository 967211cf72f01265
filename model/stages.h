// Input stages: what the host does to a row of data before the network sees it. This file and stages.c are
// freestanding, so firmware computes the same codes as dmnn does.
#ifndef DMNN_STAGES_H
#define DMNN_STAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Every stage gives values in [0, 1], and all but scaling take them.
typedef enum {
    DMNN_STAGE_SCALE,     // maps low .. high to 0 .. 1, and saturates
    DMNN_STAGE_SQUARE,    // the inputs, then (2x - 1)^2 of each
    DMNN_STAGE_LUT,       // the inputs, then an entry of each look-up table
    DMNN_STAGE_DELAY,     // the inputs, then those of 1 .. size rows ago; the first row substitutes for earlier ones
    DMNN_STAGE_THRESHOLD, // `size` units per input; unit i ramps from 0 to 1 as x goes from i / size to (i + 1) / size
    DMNN_STAGE_SELECT,    // `size` of the inputs
} dmnn_stage_kind;

typedef struct {
    dmnn_stage_kind kind;
    uint32_t inputs;
    uint32_t size;           // as above; for look-up tables, the levels that an input is cut into
    uint32_t tables, arity;  // each table is addressed by `arity` inputs, the first being the most significant
    const double *numbers;   // scaling: every low, then every high; look-up: tables x size^arity entries
    const uint32_t *indices; // look-up: tables x arity inputs; selection: the inputs that are kept
} dmnn_stage;

size_t dmnn_stage_outputs(const dmnn_stage *stage);
// The lengths of a stage's two arrays.
size_t dmnn_stage_numbers(const dmnn_stage *stage);
size_t dmnn_stage_indices(const dmnn_stage *stage);
// The index in `numbers` of the entry that these inputs address in one look-up table.
size_t dmnn_stage_entry(const dmnn_stage *stage, uint32_t table, const double *inputs);

// Rows passing through a list of stages, in order of time.
typedef struct {
    const dmnn_stage *stages;
    uint32_t count;
    double *memory; // dmnn_stream_memory() doubles
    bool started;   // false begins a new series
} dmnn_stream;

size_t dmnn_stream_memory(const dmnn_stage *stages, uint32_t count);
// The network's inputs for the next row, valid until the next call. With no stages that is `row` itself.
const double *dmnn_stream_step(dmnn_stream *stream, const double *row);

// Maps low .. high to 0 .. 1, and saturates.
static inline double dmnn_scale_value(double x, double low, double high) {
    const double scaled = (x - low) / (high - low), positive = scaled > 0 ? scaled : 0;
    return positive < 1 ? positive : 1;
}

// The code of x in [0, 1] at a register length: x (2^(bits - 1) - 1) to the nearest, halves upward.
static inline uint16_t dmnn_input_code(double x, uint32_t bits) {
    const uint32_t twice_period = (UINT32_C(1) << bits) - 2;
    return (uint16_t)(((uint32_t)(x * twice_period) + 1) / 2);
}

#ifdef __cplusplus
}
#endif

#endif
