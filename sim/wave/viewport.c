#include "sim/wave/viewport.h"

#include "model/util/macros.h"

// Zoom levels, in clocks, at which the values are legible.
enum { FAULT_VISIBLE_CLOCKS = 32, BUS_VISIBLE_CLOCKS = 36 };
// The widest screen, as a multiple of the default window.
enum { MAX_WINDOW_SCALE = 4 };

static size_t get_visible_clock_count(const wave_trace *trace) {
    const wave_request *request = &trace->request;
    if (request->visible_clocks)
        return request->visible_clocks;
    if (request->fault)
        return FAULT_VISIBLE_CLOCKS;
    return wave_view_has_subject(&request->view, WAVE_SUBJECT_BUS) ? BUS_VISIBLE_CLOCKS
                                                                   : trace->clock_count - wave_get_start_offset(trace);
}

// The offset at which the first pattern's counters are final if that is visible, else `start`.
static size_t get_cursor_offset(const wave_trace *trace, size_t start, size_t visible_count) {
    const wave_request *request = &trace->request;
    const uint32_t window_count =
        wave_view_has_subject(&request->view, WAVE_SUBJECT_LAYERS) ? request->run.image->shape.layers : 1;
    size_t offset = wave_find_first_window(trace);
    for (uint32_t window = 0; window < window_count; window++)
        offset = wave_find_marker(trace, offset + 1);
    return offset >= start && offset < DMNN_MIN(trace->clock_count, start + visible_count) ? offset : start;
}

wave_viewport wave_get_viewport(const wave_trace *trace) {
    const wave_fault *fault = trace->request.fault;
    const size_t visible_count = get_visible_clock_count(trace);
    size_t start = wave_get_start_offset(trace);
    const size_t cursor = fault ? fault->clock - trace->first_clock : get_cursor_offset(trace, start, visible_count);
    if (fault)
        start = cursor - DMNN_MIN(cursor, visible_count * 2 / 3);
    return (wave_viewport){.first_clock = trace->first_clock + start,
                           .cursor_clock = trace->first_clock + cursor,
                           .clock_count = visible_count,
                           .min_end_clock = start ? trace->first_clock + start + MAX_WINDOW_SCALE * visible_count : 0};
}
