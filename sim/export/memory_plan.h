// The memories of a core, and the RAM blocks that they take on an iCE40.
#ifndef DMNN_EXPORT_MEMORY_PLAN_H
#define DMNN_EXPORT_MEMORY_PLAN_H

#include "sim/export/device.h"

typedef struct {
    size_t bit_count; // of all memories
    size_t block_rams, sprams;
    bool weights_in_spram, seeds_in_spram;
} dmnn_memory_plan;

// A folded core's weights go to SPRAM if the device has any, and its own seeds too if they fit beside them.
dmnn_memory_plan dmnn_plan_memories(const dmnn_shape *shape, const dmnn_device *device);

// Verilog's $clog2.
static inline uint32_t dmnn_ceil_log2(size_t value) {
    return value > 1 ? 64 - (uint32_t)__builtin_clzll(value - 1) : 0;
}

// The parameter A of dmnn_folded_network.v: the width of its counters.
uint32_t dmnn_get_folded_counter_width(const dmnn_core *core);

#endif
