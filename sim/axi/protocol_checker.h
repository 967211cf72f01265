// Checks register accesses against the host protocol of docs/host-protocol.md.
#ifndef DMNN_AXI_PROTOCOL_CHECKER_H
#define DMNN_AXI_PROTOCOL_CHECKER_H

#include "sim/axi/transaction.h"
#include "sim/driver/download_tracker.h"

typedef enum {
    DMNN_LEGAL,
    DMNN_UNMAPPED_ADDRESS,
    DMNN_WRITE_TO_READ_ONLY,
    DMNN_READ_OF_WRITE_ONLY,
    DMNN_PARTIAL_WRITE,
    DMNN_ZERO_SEED,
    DMNN_LOAD_PAST_IMAGE,
    DMNN_LOAD_WHILE_RUNNING,
    DMNN_LOAD_BEFORE_DESCRIPTOR,
    DMNN_UNEXPECTED_DESCRIPTOR,
    DMNN_START_BEFORE_LOAD,
    DMNN_START_WHILE_RUNNING,
    DMNN_BAD_BATCH_SIZE,
    DMNN_PATTERN_OVERFLOW,
    DMNN_EMPTY_RESULT,
    DMNN_UNEXPLAINED_REFUSAL, // the hardware's fault, not the host's
    DMNN_VIOLATION_COUNT
} dmnn_protocol_violation;

// The legal accesses since the last reset. Zero is the state after a reset.
typedef struct {
    dmnn_download_tracker download;
    uint64_t requested_result_words, received_result_words;
    uint64_t first_pattern_clock; // 0 until PATTERN is written
} dmnn_protocol_state;

// As in "start-before-load".
const char *dmnn_get_violation_name(dmnn_protocol_violation violation);
// The checks that hold in any state: address, direction and strobes.
dmnn_protocol_violation dmnn_check_register_access(const dmnn_shape *shape, const dmnn_axi_transaction *access);
// All checks. A legal transaction updates `state`.
dmnn_protocol_violation dmnn_check_transaction(dmnn_protocol_state *state, const dmnn_shape *shape,
                                               const dmnn_axi_transaction *transaction);

#endif
