// The part of a trace that is visible when GTKWave opens it.
#ifndef DMNN_WAVE_VIEWPORT_H
#define DMNN_WAVE_VIEWPORT_H

#include "sim/wave/trace.h"

typedef struct {
    uint64_t first_clock, cursor_clock;
    size_t clock_count;
    // GTKWave jumps to the start of a trace that ends inside its window. A dump that lasts until this clock does not.
    uint64_t min_end_clock;
} wave_viewport;

wave_viewport wave_get_viewport(const wave_trace *trace);

#endif
