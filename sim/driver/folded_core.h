// The folded core as the host sees it: a network's layer descriptors, the capacities that it needs, and its clocks.
#ifndef DMNN_DRIVER_FOLDED_CORE_H
#define DMNN_DRIVER_FOLDED_CORE_H

#include "model/spec/shape.h"
#include "registers.h"

enum { DMNN_MAX_TILE_SIDE = 64, DMNN_MAX_DESCRIPTORS = 2 * DMNN_MAX_LAYERS };

typedef struct {
    uint32_t descriptor_count;
    uint32_t fields[DMNN_MAX_DESCRIPTORS][DMNN_FIELD_COUNT]; // WEIGHT_BASE depends on the tile: the driver sets it
    dmnn_core required;                                      // likewise 0 for ROWS, COLUMNS and WEIGHTS
} dmnn_layer_table;

// A pooled layer has a descriptor for its pooling before its own.
void dmnn_encode_layer_table(const dmnn_shape *shape, dmnn_layer_table *table);
// The inverse: replaces the topology and the scales in `shape`. Fails unless the descriptors, with their WEIGHT_BASE,
// are those that the driver writes for some network on the shape's core.
bool dmnn_decode_layer_table(const dmnn_layer_table *table, dmnn_shape *shape, dmnn_error *error);

// The smallest core with this tile that holds the network.
dmnn_core dmnn_get_minimal_core(const dmnn_shape *shape, uint32_t rows, uint32_t columns);
// The core of simulations. Its capacities do not depend on the network, so one build serves every shape.
dmnn_core dmnn_get_simulation_core(uint32_t rows, uint32_t columns);
// Fails unless the shape's core, parallel or folded, can hold the network.
bool dmnn_check_core(const dmnn_shape *shape, dmnn_error *error);
// Such as "weights".
const char *dmnn_get_capacity_name(uint32_t index);

// On a folded core whose host keeps up.
uint64_t dmnn_count_folded_clocks(const dmnn_shape *shape);

#endif
