// The sampler of the folded core. A neuron or synapse of the network has values only while the tile holds it.
#ifndef DMNN_WAVE_TILE_SAMPLER_H
#define DMNN_WAVE_TILE_SAMPLER_H

#include "sim/wave/sampler.h"

// `trace` has its rows, and outlives the sampler.
wave_sampler *wave_tile_sampler_new(const wave_trace *trace, dmnn_error *error);

#endif
