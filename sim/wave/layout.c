#include "sim/wave/layout.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/wave/parallel_sampler.h"
#include "sim/wave/selection.h"
#include "sim/wave/tile_signals.h"

enum { MAX_UNITS_PER_LAYER = 4, MAX_OUTPUT_UNITS = 10, DEFAULT_EXPANDED_COLUMNS = 8, PULSE_COUNT_WIDTH = 24 };

typedef struct {
    wave_trace *trace;
    const wave_request *request;
    const dmnn_shape *shape;
    wave_selection selection;
    bool in_collapsed_group, in_tile; // for the rows being added
} layout;

// While `rows` is NULL, this only counts them.
static void add_row(layout *self, wave_row row) {
    row.collapsed = self->in_collapsed_group;
    if (self->trace->rows)
        self->trace->rows[self->trace->row_count] = row;
    self->trace->row_count++;
}

__attribute__((format(printf, 2, 3))) static void begin_group(layout *self, const char *format, ...) {
    wave_row row = {.kind = WAVE_GROUP_BEGIN};
    dmnn_string_buffer title;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(title.text, sizeof title.text, format, arguments);
    va_end(arguments);
    dmnn_string_copy(row.title, sizeof row.title, title.text);
    add_row(self, row);
}

static void end_group(layout *self) {
    add_row(self, (wave_row){.kind = WAVE_GROUP_END});
}

// A `sum` neuron has the outputs of two parallel counters where an `or` neuron has its two lines.
static void set_row_format(wave_row *row, const dmnn_shape *shape) {
    const wave_signal *signal = &wave_signals[row->signal];
    row->format = signal->format;
    row->width = signal->format == WAVE_REAL ? 1 : signal->bits ? signal->bits : shape->bits - 1;
    if (shape->neuron == DMNN_NEURON_SUM && (row->signal == DMNN_EXCITATORY || row->signal == DMNN_INHIBITORY)) {
        row->format = WAVE_PULSE_COUNT;
        row->width = PULSE_COUNT_WIDTH;
    }
    if (row->signal == DMNN_WEIGHT && dmnn_shape_is_folded(shape) && !row->in_tile) { // a real cannot be undriven
        row->format = WAVE_SIGNED;
        row->width = shape->bits;
    }
}

bool wave_core_has_row(const dmnn_shape *shape, const wave_row *row) {
    return wave_signals[row->signal].scope == WAVE_BUS ||
           (dmnn_shape_is_folded(shape) ? wave_folded_core_has_row : wave_parallel_core_has_row)(shape, row);
}

// A neuron's fault is the first mismatch, so its synapses have their expected values.
static bool needs_expected_row(const wave_request *request, const wave_row *row) {
    const wave_scope scope = wave_signals[row->signal].scope;
    return request->fault && (scope == WAVE_UNIT || (scope == WAVE_SYNAPSE && !request->fault->pulses) ||
                              wave_is_faulty_row(request, row));
}

static void add_signal(layout *self, uint32_t signal, uint32_t layer, uint32_t index, uint32_t height) {
    wave_row row = {.in_tile = self->in_tile, .signal = signal, .layer = layer, .index = index, .height = height};
    if (!wave_core_has_row(self->shape, &row))
        return;
    set_row_format(&row, self->shape);
    wave_row expected_row = row;
    expected_row.expected = true;
    if (needs_expected_row(self->request, &row))
        add_row(self, expected_row);
    add_row(self, row);
}

static void add_entries(layout *self, wave_subject subject, uint32_t layer, uint32_t index) {
    const wave_view *view = &self->request->view;
    for (uint32_t i = 0; i < view->entry_count; i++)
        if (view->entries[i].subject == subject)
            add_signal(self, view->entries[i].signal, layer, index, view->entries[i].height);
}

static dmnn_string_buffer format_neuron_title(const layout *self) {
    const wave_request *request = self->request;
    if (self->in_tile || !request->layer)
        return dmnn_string_format(self->in_tile ? "Row %u of the tile" : "Input %u", request->neuron);
    const dmnn_layer_scale scale = self->shape->scale[request->layer];
    dmnn_string_buffer title = wave_describe_neuron(request);
    *title.text = (char)toupper(*title.text);
    if (self->shape->neuron == DMNN_NEURON_SUM)
        dmnn_string_append(&title, " (shift %u, offset %u)", scale.shift, scale.offset);
    if (request->net && request->layer == self->shape->layers)
        dmnn_string_append(&title, ": \"%s\"", dmnn_net_get_output_name(request->net, request->neuron).text);
    return title;
}

static void add_neuron(layout *self) {
    if (self->in_tile && !self->request->layer) // the fault is in the sequencer's signals
        return;
    begin_group(self, "%s", format_neuron_title(self).text);
    add_entries(self, WAVE_SUBJECT_NEURON, self->request->layer, self->request->neuron);
    end_group(self);
}

static void begin_synapse_group(layout *self, const wave_synapse *synapse) {
    const wave_fault *fault = self->request->fault;
    const double window_length = dmnn_get_window_length(self->shape->bits), weight = synapse->code / window_length;
    const char *suffix = fault && fault->pulses && fault->pulses[synapse->column] ? ", pulsing" : "";
    if (self->in_tile)
        begin_group(self, "Column %u of the tile%s", synapse->column, suffix);
    else if (!fault && synapse->column == self->selection.column_count - 1)
        begin_group(self, "Bias: %+.2f", weight);
    else if (fault || self->request->run.patterns > 1)
        begin_group(self, "Synapse %u: %+.2f%s", synapse->column, weight, suffix);
    else
        begin_group(self, "Synapse %u: %+.2f x %.2f", synapse->column, weight, synapse->input / window_length);
}

static void begin_collapsed_group(layout *self, uint32_t count, uint32_t total) {
    self->in_collapsed_group = true;
    begin_group(self, "%u more of the %u %s", count, total, self->in_tile ? "columns" : "synapses");
}

static void end_collapsed_group(layout *self) {
    if (self->in_collapsed_group)
        end_group(self);
    self->in_collapsed_group = false;
}

static void add_synapses(layout *self) {
    const wave_selection *selection = &self->selection;
    for (uint32_t i = 0; i < selection->traced_count; i++) {
        if (i == selection->expanded_count)
            begin_collapsed_group(self, selection->traced_count - i, selection->column_count);
        begin_synapse_group(self, &selection->synapses[i]);
        add_entries(self, WAVE_SUBJECT_SYNAPSES, self->request->layer,
                    self->request->neuron * selection->column_count + selection->synapses[i].column);
        end_group(self);
    }
    end_collapsed_group(self);
}

// The tile's row that holds the neuron.
static void add_tile_columns(layout *self) {
    if (!dmnn_shape_is_folded(self->shape))
        return;
    const uint32_t columns = wave_get_tile_columns(self->shape),
                   row = self->request->neuron % wave_get_tile_rows(self->shape);
    self->in_tile = true;
    for (uint32_t column = 0; column < columns; column++) {
        if (column == DEFAULT_EXPANDED_COLUMNS)
            begin_collapsed_group(self, columns - column, columns);
        begin_group(self, "Row %u, column %u", row, column);
        add_entries(self, WAVE_SUBJECT_COLUMNS, self->request->layer, row * columns + column);
        end_group(self);
    }
    end_collapsed_group(self);
    self->in_tile = false;
}

static void add_layers(layout *self) {
    for (uint32_t layer = 0; layer <= self->shape->layers; layer++) {
        const uint32_t size = self->shape->size[layer];
        const uint32_t units = DMNN_MIN(size, layer == self->shape->layers ? MAX_OUTPUT_UNITS : MAX_UNITS_PER_LAYER);
        if (units < size)
            begin_group(self, "Layer %u: the first %u of %u", layer, units, size);
        else
            begin_group(self, "Layer %u", layer);
        if (layer)
            add_signal(self, WAVE_PATTERN, layer, 0, 0);
        for (uint32_t unit = 0; unit < units; unit++)
            add_entries(self, WAVE_SUBJECT_LAYERS, layer, unit);
        end_group(self);
    }
}

static void add_rows(layout *self) {
    const wave_view *view = &self->request->view;
    self->trace->row_count = 0;
    add_signal(self, WAVE_ACLK, 0, 0, 0);
    add_signal(self, DMNN_NEW_ITER, 0, 0, 0);
    add_signal(self, WAVE_CAPTURE, 0, 0, 0);
    add_signal(self, DMNN_NET_ENABLE, 0, 0, 0);
    add_entries(self, WAVE_SUBJECT_CONTROLLER, 0, 0);
    for (uint32_t i = 0, added_subjects = 0; i < view->entry_count;
         added_subjects |= 1U << view->entries[i++].subject) {
        const wave_subject subject = view->entries[i].subject;
        if (added_subjects >> subject & 1)
            continue;
        if (subject == WAVE_SUBJECT_BUS) {
            begin_group(self, "AXI4-Lite");
            add_entries(self, subject, 0, 0);
            end_group(self);
        } else if (subject == WAVE_SUBJECT_NEURON) {
            add_neuron(self);
        } else if (subject == WAVE_SUBJECT_SYNAPSES) {
            add_synapses(self);
        } else if (subject == WAVE_SUBJECT_LAYERS) {
            add_layers(self);
        } else if (subject == WAVE_SUBJECT_COLUMNS) {
            add_tile_columns(self);
        }
    }
}

bool wave_create_rows(wave_trace *trace, dmnn_error *error) {
    layout self = {trace, &trace->request, wave_get_shape(trace)};
    if (!wave_select(&self.selection, &trace->request, error))
        return false;
    self.in_tile = trace->request.fault && dmnn_shape_is_folded(self.shape);
    add_rows(&self);
    if ((trace->rows = dmnn_calloc(trace->row_count, sizeof *trace->rows, error)))
        add_rows(&self);
    free(self.selection.synapses);
    return trace->rows;
}
