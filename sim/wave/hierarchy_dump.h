// `dmnn wave --all-signals`: every signal of the Verilog's own hierarchy, through Verilator's tracing. It uses no
// probes.
#ifndef DMNN_WAVE_HIERARCHY_DUMP_H
#define DMNN_WAVE_HIERARCHY_DUMP_H

#include "sim/wave/trace_files.h"

// Simulates `request->run`, and saves the dump with a view of the bus pins. `trace` gets no rows, only its clock range
// and stop state. The dump starts at `request->start_clock`; by default at the reset, or for a large network after the
// download.
bool wave_dump_hierarchy(wave_trace *trace, const wave_request *request, const wave_files *files, dmnn_error *error);

#endif
