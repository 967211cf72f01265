// Traces of failed checks and tests. Each function simulates `run` again from power-up, and saves `files`.
#ifndef DMNN_WAVE_FAILURE_TRACE_H
#define DMNN_WAVE_FAILURE_TRACE_H

#include "sim/wave/trace_files.h"

// Runs in lockstep, and saves the clocks around the first mismatch with the cursor on it and expected values above
// actual ones. A wrong RESULT or a hang gives the bus view. Fails if the run passes.
bool wave_save_failure(const wave_run *run, const wave_files *files, dmnn_error *error);
// The bus view of the clocks around `clock`.
bool wave_save_bus_failure(const wave_run *run, uint64_t clock, const wave_files *files, dmnn_error *error);
// The neuron view, which shows the count beside the model's. `net` may be NULL. A dense layer has position 0.
bool wave_save_neuron(const wave_run *run, const dmnn_net *net, uint32_t layer, uint32_t neuron, uint32_t position,
                      const wave_files *files, dmnn_error *error);

#endif
