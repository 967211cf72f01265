// The kernels, with the compiler flags that the makefile gives this file.
#include "model/engine/fast/by_pulses.h"
#include "model/engine/fast/by_streams.h"
#include "model/engine/fast/by_tables.h"

const fast_kernels dmnn_fast_baseline = {LANES, weight_streams, by_streams, by_pulses, by_tables};
