// Expands a view into rows for one network: a group for each neuron, synapse or layer that is shown.
#ifndef DMNN_WAVE_LAYOUT_H
#define DMNN_WAVE_LAYOUT_H

#include "sim/wave/trace.h"

// Rows of signals that the shape's core or neuron lacks are omitted.
bool wave_core_has_row(const dmnn_shape *shape, const wave_row *row);

// Resolves the layer and the neuron of the trace's request, and allocates its rows.
bool wave_create_rows(wave_trace *trace, dmnn_error *error);

#endif
