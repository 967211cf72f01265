// Runs GTKWave's programs. They pass some file names to a shell or to Tcl, so conversion and rendering take place in a
// scratch directory, under the fixed names below.
#ifndef DMNN_WAVE_GTKWAVE_LAUNCHER_H
#define DMNN_WAVE_GTKWAVE_LAUNCHER_H

#include "model/util/error.h"

#define WAVE_SCRATCH_VCD "trace.vcd"
#define WAVE_SCRATCH_FST "trace.fst"
#define WAVE_SCRATCH_VIEW "trace.gtkw"
#define WAVE_SCRATCH_PNG "picture.png"

// Each fails, naming the Debian package, unless the programs for the corresponding function below are installed.
bool wave_check_fst_tools(dmnn_error *error);
bool wave_check_png_tools(dmnn_error *error);
bool wave_check_viewer(dmnn_error *error);

// From the VCD in `directory`, creates the FST.
bool wave_convert_to_fst(const char *directory, dmnn_error *error);
// From the VCD and the view in `directory`, creates the PNG on a virtual display.
bool wave_render_png(const char *directory, size_t window_height, dmnn_error *error);
// Returns when the user closes GTKWave.
bool wave_open_viewer(const char *trace_path, const char *view_path, dmnn_error *error);

#endif
