#include "sim/wave/selection.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"

enum {
    DEFAULT_EXPANDED_SYNAPSES = 4,
    MAX_COLLAPSED_SYNAPSES = 60,            // also traced by default, in a closed group
    MAX_COLLAPSED_SYNAPSE_CLOCKS = 1 << 16, // limits their number in a long trace
    MAX_SYNAPSES_AT_FAULT = 16,
};

static int compare_columns(const void *a, const void *b) {
    return (int)((const wave_synapse *)a)->column - (int)((const wave_synapse *)b)->column;
}

static int compare_priorities(const void *a, const void *b) {
    const uint32_t first = ((const wave_synapse *)a)->priority, second = ((const wave_synapse *)b)->priority;
    return first == second ? compare_columns(a, b) : first > second ? -1 : 1;
}

// Orders the synapses for display: those of the highest priority, expanded and then collapsed, each part by column.
static void sort_synapses(wave_selection *self) {
    qsort(self->synapses, self->column_count, sizeof *self->synapses, compare_priorities);
    qsort(self->synapses, self->expanded_count, sizeof *self->synapses, compare_columns);
    qsort(self->synapses + self->expanded_count, self->traced_count - self->expanded_count, sizeof *self->synapses,
          compare_columns);
}

static size_t estimate_clock_count(const wave_request *request, uint32_t fan_in) {
    const dmnn_shape *shape = &request->run.image->shape;
    const size_t window_length = dmnn_get_window_length(shape->bits);
    if (!dmnn_shape_is_folded(shape))
        return request->run.patterns * window_length;
    return (fan_in / wave_get_tile_columns(shape) + 1) * window_length +
           (request->run.patterns - 1) * dmnn_count_folded_clocks(shape);
}

// A synapse's priority is its expected product. One of weight zero comes last.
static void select_synapses(wave_selection *self, const wave_request *request, const uint16_t *inputs) {
    const dmnn_shape *shape = &request->run.image->shape;
    const uint32_t fan_in = self->column_count, window_length = dmnn_get_window_length(shape->bits);
    const int16_t *codes = wave_get_neuron_codes(request->run.image, request->layer, request->neuron);
    uint32_t nonzero_count = 0;
    for (uint32_t column = 0; column < fan_in; column++) {
        const uint32_t input = column == fan_in - 1 ? window_length : inputs[column];
        const uint32_t priority = (uint32_t)abs(codes[column]) * input + (codes[column] != 0);
        self->synapses[column] = (wave_synapse){column, input, priority, codes[column]};
        nonzero_count += codes[column] != 0;
    }
    self->expanded_count = self->traced_count = DMNN_MIN(request->synapse_count, fan_in);
    if (!request->synapse_count) {
        const size_t collapsed_count = DMNN_MIN(MAX_COLLAPSED_SYNAPSE_CLOCKS / estimate_clock_count(request, fan_in),
                                                (size_t)MAX_COLLAPSED_SYNAPSES);
        self->expanded_count = DMNN_MIN(nonzero_count, (uint32_t)DEFAULT_EXPANDED_SYNAPSES);
        self->traced_count = DMNN_MIN(fan_in, self->expanded_count + (uint32_t)collapsed_count);
    }
    sort_synapses(self);
}

// The synapses behind a neuron's fault. First come one excitatory and one inhibitory synapse that pulse, then the
// others that do, then the rest; each class by the magnitude of the weight, if `codes` is not NULL.
static void select_pulsing_synapses(wave_selection *self, const int8_t *pulses, const int16_t *codes) {
    bool sign_seen[2] = {false, false};
    uint32_t pulsing_count = 0;
    for (uint32_t column = 0; column < self->column_count; column++) {
        const int16_t code = (int16_t)(codes ? codes[column] : 0);
        const bool pulsing = pulses[column], negative = pulses[column] < 0;
        const uint32_t rank = pulsing ? 2U - sign_seen[negative] : 0;
        sign_seen[negative] |= pulsing;
        pulsing_count += pulsing;
        self->synapses[column] = (wave_synapse){column, 0, rank << DMNN_MAX_BITS | (uint32_t)abs(code), code};
    }
    self->expanded_count =
        DMNN_MIN(pulsing_count ? pulsing_count : self->column_count, (uint32_t)DEFAULT_EXPANDED_SYNAPSES);
    self->traced_count = DMNN_MIN(self->column_count, (uint32_t)MAX_SYNAPSES_AT_FAULT);
    sort_synapses(self);
}

static void select_fault_location(wave_selection *self, wave_request *request) {
    const wave_fault *fault = request->fault;
    const bool in_synapse = fault->signal != WAVE_ANY && wave_signals[fault->signal].scope == WAVE_SYNAPSE;
    request->neuron = in_synapse ? fault->index / self->column_count : fault->index;
    if (!in_synapse && !fault->pulses)
        return;
    const dmnn_image *image = request->run.image;
    const int16_t *codes =
        dmnn_shape_is_folded(&image->shape) ? NULL : wave_get_neuron_codes(image, fault->layer, request->neuron);
    if (fault->pulses) {
        select_pulsing_synapses(self, fault->pulses, codes);
    } else {
        const uint32_t column = fault->index % self->column_count;
        self->synapses[0] = (wave_synapse){.column = column, .code = (int16_t)(codes ? codes[column] : 0)};
        self->expanded_count = self->traced_count = 1;
    }
}

// Uses the expected counts of the first pattern, so that the selection precedes the simulation.
static bool select_neuron(wave_selection *self, wave_request *request, dmnn_error *error) {
    const dmnn_shape *shape = &request->run.image->shape;
    const dmnn_layer layer = dmnn_shape_get_layer(shape, request->layer);
    uint16_t *units = wave_predict_units(&request->run, 0, error);
    if (!units)
        return false;
    const uint16_t *counts = units + dmnn_shape_get_unit_offset(shape, request->layer);
    size_t highest = SIZE_MAX;
    for (size_t unit = 0; unit < dmnn_map_get_size(layer.output_map); unit++)
        if ((request->neuron == WAVE_ANY || request->neuron == unit % layer.neuron_count) &&
            (request->position == WAVE_ANY || request->position == unit / layer.neuron_count) &&
            (highest == SIZE_MAX || counts[unit] > counts[highest]))
            highest = unit;
    request->neuron = (uint32_t)(highest % layer.neuron_count);
    request->position = (uint32_t)(highest / layer.neuron_count);
    select_synapses(self, request, wave_gather_inputs(shape, &layer, request->position, units));
    free(units);
    return true;
}

bool wave_select(wave_selection *selection, wave_request *request, dmnn_error *error) {
    const dmnn_shape *shape = &request->run.image->shape;
    const wave_fault *fault = request->fault;
    const bool in_tile = fault && dmnn_shape_is_folded(shape);
    if (fault)
        request->layer = !in_tile && fault->signal < DMNN_SYNAPSE_LFSR ? 1 : fault->layer;
    else if (request->layer == WAVE_ANY)
        request->layer = shape->layers;
    *selection = (wave_selection){.column_count = in_tile          ? wave_get_tile_columns(shape)
                                                  : request->layer ? dmnn_shape_get_fan_in(shape, request->layer)
                                                                   : 0};
    if (!(selection->synapses = dmnn_calloc(selection->column_count, sizeof *selection->synapses, error)))
        return false;
    if (fault)
        select_fault_location(selection, request);
    if (fault || select_neuron(selection, request, error))
        return true;
    free(selection->synapses);
    return false;
}
