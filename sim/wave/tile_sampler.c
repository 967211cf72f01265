#include "sim/wave/tile_sampler.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "sim/verify/tile_reference.h"
#include "sim/wave/tile_signals.h"

// Whether the tile runs a window of the selected neuron on a clock.
typedef struct {
    bool enabled, last_tile;
} window_state;

typedef struct {
    wave_sampler sampler;
    const wave_request *request;
    const dmnn_shape *shape;
    dmnn_batch batch; // for the reference, which gives the position in the schedule
    dmnn_tile_reference *reference;
    const dmnn_tile_cursor *cursor;

    // The selected neuron.
    bool has_neuron;
    dmnn_layer layer;
    uint32_t tile_row;
    bool in_group;           // the tile works on its group of neurons
    bool is_counting;        // from that group's first window to its capture
    window_state windows[3]; // on this clock and the two before: its lines lag by one, and its count by two
    uint32_t counted_clocks; // that its count includes
    int32_t first_column;    // of its first tile
    int32_t total;           // its counter or accumulator, held outside that time
    double stored_count;

    // Its model.
    dmnn_moments *inputs;
    int16_t *codes;                    // scratch
    dmnn_moments unclamped;            // after every tile
    dmnn_moments tile_start, tile_end; // around tile `predicted_tile`
    uint32_t predicted_tile;
} tile_sampler;

static bool is_sum(const tile_sampler *self) {
    return self->shape->neuron == DMNN_NEURON_SUM;
}

// The unclamped count from the columns before `end_column`.
static dmnn_moments predict_columns(tile_sampler *self, int64_t end_column) {
    const dmnn_layer *layer = &self->layer;
    const int16_t *codes = wave_get_neuron_codes(self->request->run.image, layer->index, self->request->neuron);
    for (uint32_t column = 0; column < layer->fan_in; column++)
        self->codes[column] = (int16_t)(column < end_column ? codes[column] : 0);
    return dmnn_get_neuron_model(layer)->predict_unclamped(layer, self->codes, self->inputs).moments;
}

// The model uses the host's weights, and the inputs that the fast engine predicts.
static bool begin_group(tile_sampler *self, dmnn_error *error) {
    uint16_t *units = wave_predict_units(&self->request->run, self->cursor->pattern, error);
    if (!units)
        return false;
    const uint16_t *inputs = wave_gather_inputs(self->shape, &self->layer, self->request->position, units);
    for (uint32_t i = 0; i < self->layer.input_count; i++)
        self->inputs[i].mean = inputs[i];
    free(units);
    self->unclamped = predict_columns(self, self->layer.fan_in);
    self->predicted_tile = UINT32_MAX;
    self->counted_clocks = 0;
    self->total = 0;
    self->stored_count = NAN;
    return true;
}

// An `or` neuron counts in its last window. A `sum` neuron gains each tile's products in that tile's window.
static double predict_count(tile_sampler *self) {
    const uint32_t window_length = self->layer.window_length, tile = self->counted_clocks / window_length;
    if (!is_sum(self))
        return self->unclamped.mean * self->counted_clocks / window_length;
    if (tile != self->predicted_tile) {
        const int64_t columns = wave_get_tile_columns(self->shape);
        self->tile_start = predict_columns(self, self->first_column + columns * tile);
        self->tile_end = predict_columns(self, self->first_column + columns * (tile + 1));
        self->predicted_tile = tile;
    }
    return wave_interpolate_count(&self->layer, self->tile_start, self->tile_end,
                                  (double)(self->counted_clocks % window_length) / window_length)
        .mean;
}

static double read_probe(const tile_sampler *self, const dmnn_rtl_engine *rtl, uint32_t signal, uint32_t index,
                         bool expected) {
    const dmnn_tile_signal probe = wave_get_tile_probe(signal, self->shape);
    if (dmnn_tile_signal_get_scope(probe) == DMNN_TILE_PER_COLUMN)
        index %= wave_get_tile_columns(self->shape);
    if (!expected)
        return wave_decode_tile_value(signal, self->shape, dmnn_tile_probe_read(rtl->tile_probe, probe, index));
    const uint32_t *values = rtl->batch ? dmnn_tile_reference_read(self->reference, probe) : NULL;
    return values && values[index] != DMNN_TILE_UNDEFINED ? wave_decode_tile_value(signal, self->shape, values[index])
                                                          : NAN;
}

static bool follow_neuron(tile_sampler *self, const dmnn_rtl_engine *rtl, dmnn_tile_strobes strobes,
                          dmnn_error *error) {
    const dmnn_tile_cursor *cursor = self->cursor;
    const wave_request *request = self->request;
    const bool was_in_group = self->in_group;
    self->in_group = (cursor->phase == DMNN_PHASE_WINDOWS || cursor->phase == DMNN_PHASE_STORE) &&
                     cursor->layer == request->layer && cursor->position == request->position &&
                     cursor->first_neuron + self->tile_row == request->neuron;
    if (self->in_group && !was_in_group && !begin_group(self, error))
        return false;
    memmove(self->windows + 1, self->windows, 2 * sizeof *self->windows);
    self->windows[0] =
        (window_state){self->in_group && strobes.net_enable, read_probe(self, rtl, WAVE_LAST_TILE, 0, false) == 1};
    if (self->windows[0].enabled && !self->is_counting)
        self->first_column = cursor->first_column;
    self->is_counting = self->windows[0].enabled ||
                        (self->is_counting &&
                         (cursor->phase == DMNN_PHASE_WINDOWS || self->windows[1].enabled || self->windows[2].enabled));
    self->counted_clocks += self->windows[2].enabled && (is_sum(self) || self->windows[2].last_tile);
    if (self->is_counting)
        self->total =
            (int32_t)read_probe(self, rtl, is_sum(self) ? DMNN_ACCUMULATOR : DMNN_COUNTER, self->tile_row, false);
    const bool is_stored = self->in_group && strobes.output_valid && cursor->value_index == self->tile_row;
    if (is_stored)
        self->stored_count = read_probe(self, rtl, WAVE_OUTPUT_VALUE, 0, false);
    self->sampler.starts_range = self->in_group;
    self->sampler.ends_range = is_stored && cursor->pattern == request->run.patterns - 1;
    return true;
}

static bool begin_clock(wave_sampler *sampler, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    tile_sampler *self = (tile_sampler *)sampler;
    if (!rtl->batch)
        return true;
    const dmnn_tile_strobes strobes = dmnn_read_tile_strobes(rtl->tile_probe);
    dmnn_tile_reference_step(self->reference, strobes);
    sampler->starts_range = true;
    sampler->ends_range = self->cursor->phase == DMNN_PHASE_DONE;
    return !self->has_neuron || follow_neuron(self, rtl, strobes, error);
}

static double read_schedule(const tile_sampler *self, uint32_t signal) {
    const dmnn_tile_cursor *cursor = self->cursor;
    const bool in_layer = cursor->phase != DMNN_PHASE_INTAKE && cursor->phase != DMNN_PHASE_DONE;
    const bool in_group = in_layer && cursor->phase != DMNN_PHASE_POOL;
    switch (signal) {
    case WAVE_CURRENT_PATTERN:
        return cursor->phase == DMNN_PHASE_DONE ? NAN : (double)(self->request->run.first_pattern + cursor->pattern);
    case WAVE_CURRENT_LAYER:
        return in_layer ? (double)cursor->layer : NAN;
    case WAVE_POSITION:
        return in_group ? (double)cursor->position : NAN;
    case WAVE_FIRST_NEURON:
        return in_group ? (double)cursor->first_neuron : NAN;
    default:
        return in_group && cursor->window_clock < dmnn_get_window_length(self->shape->bits)
                   ? (double)cursor->first_column
                   : NAN;
    }
}

static double read_neuron(tile_sampler *self, const dmnn_rtl_engine *rtl, uint32_t signal) {
    const window_state lines = self->windows[1];
    const double counter = dmnn_get_neuron_model(&self->layer)->get_count(&self->layer, self->total);
    switch (signal) {
    case DMNN_BUFFER:
        return self->stored_count;
    case DMNN_COUNTER:
        return counter;
    case WAVE_MODEL:
        return predict_count(self);
    case WAVE_ERROR:
        return counter - predict_count(self);
    case WAVE_SIGMA:
        return sqrt(wave_interpolate_count(&self->layer, self->unclamped, self->unclamped, 1).variance);
    case DMNN_ACCUMULATOR:
        return self->total;
    default: // only in the last tile are the OR lines those of the entire neuron
        return lines.enabled && (is_sum(self) || lines.last_tile || signal >= WAVE_TILE_EXCITATORY)
                   ? read_probe(self, rtl, signal, self->tile_row, false)
                   : NAN;
    }
}

static double read_row(wave_sampler *sampler, const dmnn_rtl_engine *rtl, const wave_row *row) {
    tile_sampler *self = (tile_sampler *)sampler;
    const wave_scope scope = wave_signals[row->signal].scope;
    if (row->signal >= WAVE_CURRENT_PATTERN && row->signal <= WAVE_FIRST_COLUMN)
        return read_schedule(self, row->signal);
    if (row->signal == WAVE_CAPTURE && self->has_neuron && !self->in_group)
        return 0;
    if (row->in_tile || scope == WAVE_CONTROLLER)
        return read_probe(self, rtl, row->signal, row->index, row->expected);
    if (scope == WAVE_UNIT)
        return read_neuron(self, rtl, row->signal);
    const uint32_t columns = wave_get_tile_columns(self->shape),
                   tile_column = row->index % self->layer.fan_in - (uint32_t)self->cursor->first_column;
    return self->windows[0].enabled && tile_column < columns
               ? read_probe(self, rtl, row->signal, self->tile_row * columns + tile_column, false)
               : NAN;
}

static void free_sampler(wave_sampler *sampler) {
    tile_sampler *self = (tile_sampler *)sampler;
    dmnn_tile_reference_free(self->reference);
    free(self->batch.counts);
    free(self->inputs);
    free(self->codes);
    free(self);
}

wave_sampler *wave_tile_sampler_new(const wave_trace *trace, dmnn_error *error) {
    const wave_request *request = &trace->request;
    const wave_run *run = &request->run;
    tile_sampler *self = dmnn_calloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (tile_sampler){{begin_clock, NULL, read_row, free_sampler},
                           request,
                           wave_get_shape(trace),
                           .batch = {run->patterns, run->inputs},
                           .has_neuron = !request->fault && wave_view_shows_neuron(&request->view),
                           .stored_count = NAN};
    if (self->has_neuron) {
        self->layer = dmnn_shape_get_layer(self->shape, request->layer);
        self->tile_row = request->neuron % wave_get_tile_rows(self->shape);
    }
    if ((self->batch.counts = dmnn_calloc(run->patterns * dmnn_outputs(self->shape), sizeof(uint16_t), error)) &&
        (self->inputs = dmnn_calloc(self->layer.fan_in, sizeof *self->inputs, error)) &&
        (self->codes = dmnn_calloc(self->layer.fan_in, sizeof *self->codes, error)) &&
        (self->reference = dmnn_tile_reference_new(run->image, &self->batch, error))) {
        self->cursor = dmnn_tile_reference_get_cursor(self->reference);
        return &self->sampler;
    }
    free_sampler(&self->sampler);
    return NULL;
}
