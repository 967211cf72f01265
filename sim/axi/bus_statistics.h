// Divides the clocks of a run into download, compute and stalls.
#ifndef DMNN_AXI_BUS_STATISTICS_H
#define DMNN_AXI_BUS_STATISTICS_H

#include "sim/axi/protocol_checker.h"

// Start from {0}. What `total` has beyond `download` and `compute` is stalls.
typedef struct {
    uint64_t total;    // clocks up to the last response
    uint64_t download; // clocks up to the last word of the first image
    uint64_t compute;  // clocks that the started batches take if the host keeps up
    uint64_t latency;  // clocks from the first word of the first pattern to the last word of its result
    uint64_t patterns, reads, writes;
} dmnn_bus_statistics;

// `state` is the protocol's state after the transaction, or NULL if the transaction was illegal.
void dmnn_bus_statistics_add(dmnn_bus_statistics *statistics, const dmnn_shape *shape,
                             const dmnn_axi_transaction *transaction, const dmnn_protocol_state *state);

#endif
