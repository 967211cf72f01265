// The coprocessor's rate, in clocks.
#ifndef DMNN_DRIVER_TIMING_H
#define DMNN_DRIVER_TIMING_H

#include "model/spec/shape.h"
#include "model/util/macros.h"
#include "sim/driver/driver.h"

enum { DMNN_CLOCKS_PER_ACCESS = 3 };

// One window, and the clock of new_iter.
static inline uint32_t dmnn_get_clocks_per_iteration(const dmnn_shape *shape) {
    return dmnn_get_window_length(shape->bits) + 1;
}

// In a full pipeline: one iteration, or the transfer of a pattern or a result if that takes longer.
static inline uint32_t dmnn_get_clocks_per_pattern(const dmnn_shape *shape) {
    const uint32_t word_count = dmnn_get_packed_word_count(DMNN_MAX(shape->size[0], dmnn_outputs(shape)), shape->bits);
    return DMNN_MAX(dmnn_get_clocks_per_iteration(shape), DMNN_CLOCKS_PER_ACCESS * word_count);
}

#endif
