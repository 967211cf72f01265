// Builds Verilog into a shared object with Verilator, through the build cache, and loads it.
#ifndef DMNN_VERILATOR_MODEL_BUILDER_H
#define DMNN_VERILATOR_MODEL_BUILDER_H

#include "model/spec/image.h"
#include "sim/verilator/shim.h"

#define DMNN_VERILOG_FILES "*.?(s)v?(h)"

// Zero selects the installed coprocessor, optimised for simulation speed.
typedef struct {
    const char *rtl_directory;        // an edited copy of rtl/, or NULL
    bool probed;                      // keeps the signals of probe.h readable, which is slower
    bool traced;                      // enables open_trace in the shim
    bool quick_build;                 // compiles several times faster, and simulates several times slower
    uint32_t depth;                   // the parameter DEPTH; 0 for the RTL's default
    const dmnn_image *frozen_image;   // sets FROZEN, with this image's weights as WEIGHTS; or NULL
    const char *testbench;            // a top level with the coprocessor's parameters and ports, as "sim/..."; or NULL
    const char *testbench_sources[2]; // further modules, or .svh files that it includes, likewise
} dmnn_model_options;

// The absolute path of `requested`, or for NULL of the installed rtl/. Fails if it has no dmnn_coprocessor.v.
bool dmnn_resolve_rtl_directory(const char *requested, dmnn_string_buffer *directory, dmnn_error *error);

// The model stays loaded until the process ends.
const dmnn_shim *dmnn_verilate(const dmnn_shape *shape, const dmnn_model_options *options, dmnn_error *error);

#endif
