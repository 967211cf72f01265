// Follows a download from the accepted writes to LAYER and LOAD, as the hardware's loader does.
#ifndef DMNN_DRIVER_DOWNLOAD_TRACKER_H
#define DMNN_DRIVER_DOWNLOAD_TRACKER_H

#include "sim/driver/folded_core.h"

// Zero is the state after a reset.
typedef struct {
    bool loaded;
    uint64_t remaining_word_count; // of the image or, on the folded core, of the current layer
    uint32_t output_count;         // valid once `loaded`
    // On the folded core:
    uint32_t fields[DMNN_FIELD_COUNT]; // the current descriptor
    uint32_t field_index, descriptor_count;
    uint64_t clocks_per_pattern; // for the descriptors so far
} dmnn_download_tracker;

// `shape` is the hardware's. Of a folded core's, only the options and the core matter.
static inline bool dmnn_download_expects_field(const dmnn_download_tracker *tracker, const dmnn_shape *shape) {
    return dmnn_shape_is_folded(shape) && !tracker->loaded && !tracker->remaining_word_count;
}

void dmnn_download_track_field(dmnn_download_tracker *tracker, const dmnn_shape *shape, uint32_t value);
void dmnn_download_track_word(dmnn_download_tracker *tracker, const dmnn_shape *shape);

#endif
