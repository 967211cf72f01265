// The folded core clock by clock: the expected values of the signals in sim/verilator/tile_probe.h.
// The RTL chooses the clock on which a value moves or a window opens. The reference predicts their order, each window's
// length, and every value.
#ifndef DMNN_VERIFY_TILE_REFERENCE_H
#define DMNN_VERIFY_TILE_REFERENCE_H

#include "model/spec/image.h"
#include "sim/verilator/tile_probe.h"

// The expected value of an instance that the design leaves unspecified, such as a row past the layer's neurons.
#define DMNN_TILE_UNDEFINED 0x80000000U

// The RTL's values of these signals on a clock.
typedef struct {
    bool intake_valid, net_enable, output_valid;
} dmnn_tile_strobes;

typedef enum {
    DMNN_PHASE_INTAKE,
    DMNN_PHASE_POOL,
    DMNN_PHASE_WINDOWS,
    DMNN_PHASE_STORE,
    DMNN_PHASE_DONE
} dmnn_tile_phase;

// The position in the schedule. Between windows, the tile is the one that ran last.
typedef struct {
    size_t pattern;
    dmnn_tile_phase phase;
    uint32_t layer;  // while pooling, the layer whose input is pooled
    size_t position; // in the layer's output map
    uint32_t tile;   // counts the windows of this position, from 0
    uint32_t first_neuron;
    int32_t first_column;  // negative if the tile starts before the first input
    uint32_t window_clock; // from 0; P outside a window
    size_t value_index;    // of the next value to move: in the pattern, the pooled map or the group of neurons
} dmnn_tile_cursor;

typedef struct dmnn_tile_reference dmnn_tile_reference;

// The core when `batch` starts. It keeps both pointers, and writes the counts that it predicts to batch->counts.
dmnn_tile_reference *dmnn_tile_reference_new(const dmnn_image *image, const dmnn_batch *batch, dmnn_error *error);
void dmnn_tile_reference_free(dmnn_tile_reference *reference);

// Advances to the next clock, on which the RTL has these strobes.
void dmnn_tile_reference_step(dmnn_tile_reference *reference, dmnn_tile_strobes strobes);
// The expected instances on this clock, by index; NULL if the whole signal is unspecified on it.
const uint32_t *dmnn_tile_reference_read(const dmnn_tile_reference *reference, dmnn_tile_signal signal);
const dmnn_tile_cursor *dmnn_tile_reference_get_cursor(const dmnn_tile_reference *reference);

static inline dmnn_tile_strobes dmnn_read_tile_strobes(const dmnn_tile_probe *probe) {
    return (dmnn_tile_strobes){dmnn_tile_probe_read(probe, DMNN_TILE_INTAKE_VALID, 0),
                               dmnn_tile_probe_read(probe, DMNN_TILE_NET_ENABLE, 0),
                               dmnn_tile_probe_read(probe, DMNN_TILE_OUTPUT_VALID, 0)};
}

#endif
