// The bit-exact check: the RTL and the reference run side by side, and are compared on every clock.
#ifndef DMNN_VERIFY_LOCKSTEP_H
#define DMNN_VERIFY_LOCKSTEP_H

#include "sim/rtl.h"

// On the parallel core, every neuron and input body is compared on every clock, and so is every synapse of a network up
// to this size. In a larger one the synapses are compared after the download, and when a neuron differs.
enum { DMNN_LOCKSTEP_SYNAPSES = 2048 };

// The first signal that differs, in causal order.
typedef struct {
    bool found;
    uint64_t clock; // counted from the reset, which is clock 0
    size_t pattern; // in that layer on that clock; while the pipeline fills or drains, the nearest one
    dmnn_probe_signal signal;
    uint32_t layer, index; // as for dmnn_probe_read
    uint32_t expected, actual;
    // On a folded core, `signal` is DMNN_SIGNAL_COUNT, and `index` is as for dmnn_tile_probe_read.
    dmnn_tile_signal tile_signal;
} dmnn_mismatch;

// Loads `image` into the probed `rtl`, runs `batch`, and also checks the counts that arrive over the bus. The engine's
// own observer still sees every clock. Fails at the first difference or timeout. `mismatch` may be NULL.
bool dmnn_run_lockstep(dmnn_rtl_engine *rtl, const dmnn_image *image, const dmnn_batch *batch, dmnn_mismatch *mismatch,
                       dmnn_error *error);

#endif
