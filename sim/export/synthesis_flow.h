// Runs a sequence of tools on a design's exported hardware, through the build cache.
#ifndef DMNN_EXPORT_SYNTHESIS_FLOW_H
#define DMNN_EXPORT_SYNTHESIS_FLOW_H

#include "sim/export/synthesis.h"

// Yosys commands that flatten dmnn_top and sweep out the bit planes' padding, which a stock script removes slowly.
#define DMNN_YOSYS_PREPARE \
    "read_verilog -defer -Irtl rtl/*.v; hierarchy -check -top dmnn_top; proc; opt_clean -purge; flatten; opt_expr; " \
    "opt_clean -purge; opt_dff; opt_clean; wreduce; memory -nomap; simplemap; opt_clean -purge; "

typedef struct {
    const char *name;    // for the progress callback
    const char *package; // the Debian package of argv[0]
    const char *const *argv;
    // Optional. Runs before the tool, with the path of the product so far; false ends the flow.
    bool (*check)(const char *product_path, void *context, dmnn_error *error);
} dmnn_flow_stage;

typedef struct {
    const dmnn_design *design;
    const dmnn_flow_stage *stages; // they run in one directory, and leave their result in the file "product"
    size_t stage_count;
    const char *liberty_path; // linked there as "cells.lib"; or NULL
    const char *tcl_script;   // written there as "script.tcl"; or NULL
    void *context;            // for the stages' `check`
    const dmnn_progress *progress;
} dmnn_synthesis_flow;

// For flows without a device to bound the design: fails if Yosys would take too long.
bool dmnn_check_synthesis_size(const dmnn_design *design, dmnn_error *error);
// The cache appends a checksum to the product.
bool dmnn_run_synthesis_flow(const dmnn_synthesis_flow *flow, dmnn_string_buffer *product_path, dmnn_error *error);

// Sets `fmax_mhz` and `patterns_per_second`.
void dmnn_set_synthesis_rate(dmnn_synthesis_result *result, const dmnn_shape *shape, double fmax_mhz);

#endif
