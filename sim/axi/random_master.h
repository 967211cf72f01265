// A constrained-random AXI4-Lite master, for testbenches. Its five channels stall independently and carry random
// payloads while VALID is low. It checks the slave's side of the protocol on every clock.
#ifndef DMNN_AXI_RANDOM_MASTER_H
#define DMNN_AXI_RANDOM_MASTER_H

#include "model/util/error.h"
#include "model/util/random.h"
#include "sim/axi/master.h"

typedef enum { DMNN_AW, DMNN_W, DMNN_B, DMNN_AR, DMNN_R, DMNN_AXI_CHANNEL_COUNT } dmnn_axi_channel;

typedef struct {
    uint32_t address, value; // a read sets the value
    uint8_t masked_bytes;    // the bytes of a write that are not strobed
    bool refused;            // set from the response
} dmnn_axi_request;

typedef struct {
    dmnn_axi_request *requests;
    size_t count;
} dmnn_axi_request_list;

typedef struct {
    dmnn_axi_master *bus;
    dmnn_random random;
    uint32_t stall_percent[DMNN_AXI_CHANNEL_COUNT]; // each channel's probability of stalling on a clock
    uint64_t stop_clock;                            // if not 0, the master stops at this count of the bus's clocks
    bool stops_mid_access;                          // otherwise it first completes the outstanding accesses
    bool failed;                                    // once set, no call does anything,
    dmnn_error error;                               // and this is the cause
} dmnn_axi_random_master;

// Fails the master, unless it has failed already.
#define DMNN_RANDOM_MASTER_FAIL(master, ...) \
    ((master)->failed ? (void)0 : ((master)->failed = true, (void)DMNN_FAIL_HARDWARE(&(master)->error, __VA_ARGS__)))

// These return false if the master has failed or stopped. Writes keep their order, and so do reads.
bool dmnn_random_master_transfer(dmnn_axi_random_master *master, dmnn_axi_request_list writes,
                                 dmnn_axi_request_list reads);
bool dmnn_random_master_idle(dmnn_axi_random_master *master, uint32_t clocks);
dmnn_port dmnn_random_master_get_port(dmnn_axi_random_master *master);

#endif
