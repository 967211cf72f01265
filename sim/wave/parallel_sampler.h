// The sampler of the parallel core.
#ifndef DMNN_WAVE_PARALLEL_SAMPLER_H
#define DMNN_WAVE_PARALLEL_SAMPLER_H

#include "sim/wave/sampler.h"

bool wave_parallel_core_has_row(const dmnn_shape *shape, const wave_row *row);
// `trace` has its rows, and outlives the sampler.
wave_sampler *wave_parallel_sampler_new(const wave_trace *trace, dmnn_error *error);

#endif
