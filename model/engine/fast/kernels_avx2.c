// The kernels, with the compiler flags that the makefile gives this file.
#include "model/engine/fast/by_pulses.h"
#include "model/engine/fast/by_streams.h"
#include "model/engine/fast/by_tables.h"

#if defined __x86_64__ && !defined __AVX2__
#error Without its flags this file would be the baseline kernel again
#endif

const fast_kernels dmnn_fast_avx2 = {LANES, weight_streams, by_streams, by_pulses, by_tables};
