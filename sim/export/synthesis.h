// Area and speed of a design, from Yosys, nextpnr and OpenSTA. Results are kept in the build cache.
#ifndef DMNN_EXPORT_SYNTHESIS_H
#define DMNN_EXPORT_SYNTHESIS_H

#include "sim/export/export.h"

typedef struct {
    dmnn_resources resources; // on an ECP5 or a 7 series, `logic_cells` are LUTs and `block_rams` have 18 kbit
    size_t flip_flops;        // for those two families
    bool too_large, is_estimate;
    double fmax_mhz;            // rounded to 0.01; NAN if the flow gives none
    double patterns_per_second; // of the core, at that frequency
    // For a cell library, in its unit of area. Memories are left out, to be built as macros.
    double area;
    size_t memory_bits;
} dmnn_synthesis_result;

// Places and routes an iCE40, and counts the cells of a family. A design that does not fit fails with `too_large` and
// `resources` set; without running a tool, if the estimate shows that.
bool dmnn_synthesize(const dmnn_design *design, uint32_t placer_seed, const dmnn_progress *progress,
                     dmnn_synthesis_result *result, dmnn_error *error);
// Maps the design to the standard cells of a Liberty file, and times it without wires. Ignores the design's device.
bool dmnn_synthesize_asic(const dmnn_design *design, const char *liberty_path, const dmnn_progress *progress,
                          dmnn_synthesis_result *result, dmnn_error *error);
// For an iCE40. Stops after packing, which gives the same `logic_cells`, and so also measures a design that is too
// large.
bool dmnn_measure_logic_cells(const dmnn_design *design, const dmnn_progress *progress, uint32_t *logic_cells,
                              dmnn_error *error);

#endif
