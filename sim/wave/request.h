// The description of a trace: the simulation to run and the signals to record.
#ifndef DMNN_WAVE_REQUEST_H
#define DMNN_WAVE_REQUEST_H

#include "model/network/network.h"
#include "sim/rtl.h"
#include "sim/wave/view.h"

#define WAVE_ANY UINT32_MAX

// A simulation of the RTL that is reproducible clock for clock.
typedef struct {
    const dmnn_image *image;
    dmnn_rtl_options rtl;             // `probed` and the observer are ignored
    dmnn_engine_factory *open_engine; // another engine that takes those options, or NULL
    const uint16_t *inputs;
    size_t patterns;
    size_t first_pattern; // the index in the data set of the first pattern in `inputs`
    // If set, drives the RTL from its reset, instead of the download and the patterns.
    bool (*drive_bus)(const void *context, dmnn_rtl_engine *rtl, dmnn_error *error);
    const void *context;
} wave_run;

// The first mismatch of a run.
typedef struct {
    uint64_t clock;
    uint32_t signal;                 // WAVE_ANY for a hang, whose clock is that of the last bus access
    uint32_t layer, index, expected; // on the folded core, `index` is a row of the tile, or row * columns + column
    // For a neuron's signal, the pulses that determined it: 1, -1 or 0 for each synapse or tile column. Else NULL.
    const int8_t *pulses;
} wave_fault;

typedef struct {
    wave_run run;
    wave_view view;
    const dmnn_net *net;     // for the outputs' names, or NULL
    uint32_t layer, neuron;  // WAVE_ANY: the last layer, and the neuron with the highest count
    uint32_t position;       // in a convolution's output map; WAVE_ANY: that of the highest count
    uint32_t synapse_count;  // how many to show, largest product first; 0: the default; WAVE_ANY: all
    uint32_t visible_clocks; // the initial zoom; 0: the view's default
    uint32_t start_clock;    // the first visible clock; 0: the view's default
    const wave_fault *fault; // or NULL. Selects the clocks around it, and adds rows of expected values.
} wave_request;

// The expected counts of the first `pattern_count` patterns, from the fast engine. `hidden` may be NULL.
bool wave_predict_counts(const wave_run *run, size_t pattern_count, uint16_t *counts, uint16_t *hidden,
                         dmnn_error *error);
// The expected inputs and counts of every layer for one pattern, as an array over units, for free().
uint16_t *wave_predict_units(const wave_run *run, size_t pattern, dmnn_error *error);
// The inputs of `layer` at `position`, which are stored behind the array that wave_predict_units gave.
const uint16_t *wave_gather_inputs(const dmnn_shape *shape, const dmnn_layer *layer, size_t position, uint16_t *units);
// Such as "layer 2, neuron 0" or "layer 1, filter 3, position 12 (row 2, column 4)".
dmnn_string_buffer wave_describe_neuron(const wave_request *request);
// Downloads the image to `rtl` and runs the patterns, or calls `drive_bus`. The counts are discarded.
bool wave_drive_rtl(const wave_run *run, dmnn_rtl_engine *rtl, dmnn_error *error);
// Runs the patterns on an engine that holds the image. The counts are discarded.
bool wave_run_patterns(const wave_run *run, dmnn_engine *engine, dmnn_error *error);

static inline uint32_t wave_get_tile_rows(const dmnn_shape *shape) {
    return shape->core.capacity[DMNN_CAPACITY_ROWS];
}

static inline uint32_t wave_get_tile_columns(const dmnn_shape *shape) {
    return shape->core.capacity[DMNN_CAPACITY_COLUMNS];
}

static inline const int16_t *wave_get_neuron_codes(const dmnn_image *image, uint32_t layer, uint32_t neuron) {
    return image->codes + dmnn_shape_get_synapse_offset(&image->shape, layer) +
           (size_t)neuron * dmnn_shape_get_fan_in(&image->shape, layer);
}

#endif
