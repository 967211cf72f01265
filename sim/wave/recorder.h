// Simulates the RTL and samples the rows of a view on each clock.
#ifndef DMNN_WAVE_RECORDER_H
#define DMNN_WAVE_RECORDER_H

#include "sim/wave/trace.h"

enum { WAVE_MAX_SAMPLES = 1 << 25 };

// If the hardware fails after the first requested clock, this succeeds and sets `stopped`.
bool wave_trace_record(wave_trace *trace, const wave_request *request, dmnn_error *error);

#endif
