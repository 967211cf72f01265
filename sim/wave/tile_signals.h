// The correspondence between a view's signals and the folded core's probes.
#ifndef DMNN_WAVE_TILE_SIGNALS_H
#define DMNN_WAVE_TILE_SIGNALS_H

#include "sim/verify/lockstep.h"
#include "sim/wave/trace.h"

bool wave_folded_core_has_row(const dmnn_shape *shape, const wave_row *row);

// The probe that a signal is read from; DMNN_TILE_SIGNAL_COUNT if there is none.
dmnn_tile_signal wave_get_tile_probe(uint32_t signal, const dmnn_shape *shape);
// The signal's value, given that probe's.
double wave_decode_tile_value(uint32_t signal, const dmnn_shape *shape, uint32_t value);
// A mismatch of the folded core, in terms of a view's signals.
wave_fault wave_convert_tile_mismatch(const dmnn_mismatch *mismatch, const dmnn_shape *shape);

#endif
