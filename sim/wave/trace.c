#include "sim/wave/trace.h"

#include <stdlib.h>

void wave_trace_release(wave_trace *trace) {
    if (!trace)
        return;
    free(trace->rows);
    free(trace->samples);
    *trace = (wave_trace){0};
}

size_t wave_find_row(const wave_trace *trace, uint32_t signal) {
    const wave_row *row = trace->rows, *end = row + trace->row_count;
    while (row < end && (row->kind != WAVE_SIGNAL_ROW || row->signal != signal || row->expected))
        row++;
    return (size_t)(row - trace->rows);
}

size_t wave_find_marker(const wave_trace *trace, size_t offset) {
    const size_t row = wave_find_row(trace, dmnn_shape_is_folded(wave_get_shape(trace)) ? WAVE_CAPTURE : DMNN_NEW_ITER);
    while (offset < trace->clock_count && (row == trace->row_count || wave_get_sample(trace, offset, row) != 1))
        offset++;
    return offset;
}

static dmnn_string_buffer get_scope_path(const dmnn_shape *shape, const wave_row *row) {
    const wave_scope scope = wave_signals[row->signal].scope;
    if (scope <= WAVE_BUS)
        return dmnn_string_format("%s", scope == WAVE_BUS ? "bus." : "");
    if (scope == WAVE_LAYER)
        return dmnn_string_format("layer%u.", row->layer);
    if (scope == WAVE_UNIT)
        return row->in_tile
                   ? dmnn_string_format("tile.row%u.", row->index)
                   : dmnn_string_format("layer%u.%s%u.", row->layer, row->layer ? "neuron" : "input", row->index);
    const uint32_t columns = row->in_tile ? wave_get_tile_columns(shape) : dmnn_shape_get_fan_in(shape, row->layer);
    return row->in_tile ? dmnn_string_format("tile.row%u.column%u.", row->index / columns, row->index % columns)
                        : dmnn_string_format("layer%u.neuron%u.synapse%u.", row->layer, row->index / columns,
                                             row->index % columns);
}

dmnn_string_buffer wave_get_row_name(const wave_trace *trace, const wave_row *row) {
    const wave_signal *signal = &wave_signals[row->signal];
    dmnn_string_buffer name = dmnn_string_format("dmnn.%s", get_scope_path(wave_get_shape(trace), row).text);
    dmnn_string_append(&name, "%s%s", signal->name, row->expected ? "_expected" : "");
    if (row->width > 1)
        dmnn_string_append(&name, "[%u:0]", row->width - 1);
    return name;
}

dmnn_string_buffer wave_get_row_label(const wave_trace *trace, const wave_row *row) {
    const wave_signal *signal = &wave_signals[row->signal];
    dmnn_string_buffer label = dmnn_string_format("%s", row->expected ? "expected " : "");
    if (signal->scope == WAVE_UNIT && wave_view_has_subject(&trace->request.view, WAVE_SUBJECT_LAYERS))
        dmnn_string_append(&label, "%s%u ", row->layer ? "neuron" : "input", row->index);
    dmnn_string_append(&label, "%s", signal->name);
    return label;
}
