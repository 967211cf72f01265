// GTKWave's save file (.gtkw): the rows in order, their formats and colours, the markers and the viewport.
#ifndef DMNN_WAVE_GTKW_WRITER_H
#define DMNN_WAVE_GTKW_WRITER_H

#include <stdio.h>

#include "sim/wave/trace.h"

// The first line of a save file from dmnn. GTKWave drops it when a user saves over the file.
#define WAVE_GTKW_HEADER "[*] Written by dmnn\n"

enum { WAVE_WINDOW_WIDTH = 1400 };
// The height in pixels that shows every row outside the closed groups.
size_t wave_get_window_height(const wave_trace *trace);

// Writes the header, for a file at `view_path` that belongs to the trace at `trace_path`.
void wave_write_gtkw_header(const char *trace_path, const char *view_path, size_t window_height, FILE *file);
// Writes the rest: the rows of `trace`.
void wave_write_gtkw_rows(const wave_trace *trace, FILE *file);
// Or, for a dump of the Verilog's hierarchy: the bus pins, beside the tree of modules.
void wave_write_gtkw_hierarchy(const wave_trace *trace, FILE *file);

#endif
