#include "sim/driver/download_tracker.h"

#include "sim/driver/image_loader.h"

static bool is_last_layer(const uint32_t *fields) {
    return fields[DMNN_FIELD_KIND] >> DMNN_KIND_LAST & 1;
}

void dmnn_download_track_field(dmnn_download_tracker *tracker, const dmnn_shape *shape, uint32_t value) {
    const uint32_t *fields = tracker->fields;
    tracker->fields[tracker->field_index++] = value;
    if (tracker->field_index < DMNN_FIELD_COUNT)
        return;
    tracker->field_index = 0;
    if (!tracker->descriptor_count++)
        tracker->clocks_per_pattern = dmnn_count_transfer_clocks(fields[DMNN_FIELD_MAP_SIZE], shape->bits);
    if (fields[DMNN_FIELD_X_STEP] && fields[DMNN_FIELD_Y_STEP]) // else the layer never ends
        tracker->clocks_per_pattern += dmnn_count_layer_clocks(fields, shape->core.capacity, shape->bits);
    tracker->output_count = is_last_layer(fields) ? fields[DMNN_FIELD_NEURONS] : 0;
    tracker->remaining_word_count = dmnn_count_layer_words(fields, shape->neuron == DMNN_NEURON_SUM);
}

void dmnn_download_track_word(dmnn_download_tracker *tracker, const dmnn_shape *shape) {
    if (!tracker->remaining_word_count) { // the parallel core's first word
        tracker->remaining_word_count = dmnn_get_load_word_count(shape);
        tracker->output_count = dmnn_outputs(shape);
    }
    tracker->loaded = --tracker->remaining_word_count == 0 && tracker->output_count;
}
