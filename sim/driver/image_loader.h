// The hosted side of the driver: converts images to downloads, and driver failures to error messages.
#ifndef DMNN_DRIVER_IMAGE_LOADER_H
#define DMNN_DRIVER_IMAGE_LOADER_H

#include "model/spec/image.h"
#include "sim/driver/driver.h"
#include "sim/driver/folded_core.h"

// The words for LOAD: one per input body, then for each layer one per synapse, its shift and its offset if the neuron
// is `sum`, and one per neuron body.
size_t dmnn_get_load_word_count(const dmnn_shape *shape);
// For free().
uint32_t *dmnn_encode_load_words(const dmnn_image *image, dmnn_error *error);
// The inverse, into an image of the right shape. A shared source keeps the seed of its column's last row.
void dmnn_decode_load_words(const uint32_t *words, dmnn_image *image);
uint16_t dmnn_get_load_word_seed(uint32_t word, uint32_t bits);

// The result points into `shape`, `words` and `table`, which it fills. It serves either core.
dmnn_download dmnn_describe_download(const dmnn_shape *shape, const uint32_t *words, dmnn_layer_table *table);

// dmnn_driver_load and dmnn_driver_run. A failure of the driver has the code DMNN_ERROR_HARDWARE.
bool dmnn_host_load(dmnn_driver *driver, const dmnn_image *image, dmnn_error *error);
bool dmnn_host_run(dmnn_driver *driver, const dmnn_batch *batch, dmnn_error *error);

#endif
