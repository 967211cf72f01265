// A trace as text for a terminal.
#ifndef DMNN_WAVE_TEXT_RENDERER_H
#define DMNN_WAVE_TEXT_RENDERER_H

#include <stdio.h>

#include "sim/wave/trace.h"

// A line per row, with the first clocks of each pulse stream, and its count and density over complete windows.
void wave_print_raster(const wave_trace *trace, FILE *stream);
// A line per pattern, with the neuron's count and the model's. Nothing unless the view shows one neuron's counter.
void wave_print_counts(const wave_trace *trace, FILE *stream);

#endif
