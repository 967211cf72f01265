// Selects the neuron and the synapses that a trace shows.
#ifndef DMNN_WAVE_SELECTION_H
#define DMNN_WAVE_SELECTION_H

#include "sim/wave/request.h"

typedef struct {
    uint32_t column, input, priority;
    int16_t code;
} wave_synapse;

typedef struct {
    wave_synapse *synapses; // for free(): the expanded ones, then the collapsed ones
    uint32_t expanded_count, traced_count;
    uint32_t column_count; // the neuron's fan-in or, for a fault of the folded core, the tile's columns
} wave_selection;

// Also resolves the layer, the neuron and the position in `request`. For a fault of the folded core, the neuron is a
// row of the tile.
bool wave_select(wave_selection *selection, wave_request *request, dmnn_error *error);

#endif
