// A trace in memory: the rows of a view, and each row's value on each clock.
// An offset counts clocks from the start of the trace.
#ifndef DMNN_WAVE_TRACE_H
#define DMNN_WAVE_TRACE_H

#include "sim/wave/request.h"

// A clock lasts one nanosecond, so that a time in the viewer equals the clock's number.
enum { WAVE_CLOCK_PICOSECONDS = 1000 };

typedef enum { WAVE_SIGNAL_ROW, WAVE_GROUP_BEGIN, WAVE_GROUP_END } wave_row_kind;

typedef struct {
    wave_row_kind kind;
    bool collapsed; // in a group that is initially closed
    bool expected;  // holds the reference's values instead of the RTL's
    bool in_tile;   // `index` is a row of the folded core's tile, or row * columns + column, whatever is loaded there
    uint32_t signal, layer, index, height;
    wave_format format;
    uint32_t width; // in bits; 1 for a real
    char title[96]; // of a group
} wave_row;

typedef struct {
    wave_request request; // with `layer`, `neuron` and `position` resolved
    wave_row *rows;
    size_t row_count;
    uint64_t first_clock;
    size_t clock_count;
    double *samples; // clock_count x row_count; NAN is unknown
    bool stopped;    // the hardware failed before the last requested clock
    dmnn_error stop_reason;
} wave_trace;

void wave_trace_release(wave_trace *trace);

static inline const dmnn_shape *wave_get_shape(const wave_trace *trace) {
    return &trace->request.run.image->shape;
}

static inline double wave_get_sample(const wave_trace *trace, size_t offset, size_t row) {
    return trace->samples[offset * trace->row_count + row];
}

// The offset of the request's `start_clock`.
static inline size_t wave_get_start_offset(const wave_trace *trace) {
    return trace->request.start_clock ? trace->request.start_clock - trace->first_clock : 0;
}

// Whether `row` shows the signal of the request's fault.
static inline bool wave_is_faulty_row(const wave_request *request, const wave_row *row) {
    const wave_fault *fault = request->fault;
    return fault && fault->signal == row->signal && fault->layer == row->layer && fault->index == row->index;
}

// The first row with the actual values of `signal`; `row_count` if there is none.
size_t wave_find_row(const wave_trace *trace, uint32_t signal);
// The first offset from `offset` at which new_iter or, on the folded core, capture is high; `clock_count` or more if
// there is none.
size_t wave_find_marker(const wave_trace *trace, size_t offset);
// The offset from which wave_find_marker finds the end of the first window.
static inline size_t wave_find_first_window(const wave_trace *trace) {
    return dmnn_shape_is_folded(wave_get_shape(trace)) ? 0 : wave_find_marker(trace, 0);
}

// The hierarchical name, such as "dmnn.layer1.neuron0.counter[7:0]".
dmnn_string_buffer wave_get_row_name(const wave_trace *trace, const wave_row *row);
// The displayed name: "counter", "expected counter" or, among several neurons, "neuron0 counter".
dmnn_string_buffer wave_get_row_label(const wave_trace *trace, const wave_row *row);

#endif
