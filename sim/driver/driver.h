// The coprocessor's driver. Freestanding: it runs unchanged against the Verilated RTL, SystemC, and real hardware.
#ifndef DMNN_DRIVER_H
#define DMNN_DRIVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    DMNN_OKAY,
    DMNN_REFUSED,   // the response was SLVERR
    DMNN_TIMEOUT,   // no response, or no interrupt
    DMNN_MISMATCH,  // a register differs from the value that the download implies
    DMNN_CORRUPTED, // the link to the bus detected a transmission error
    DMNN_TOO_LARGE, // the network exceeds a capacity of the core
} dmnn_outcome;

// The platform's access to the registers. Addresses are offsets from the coprocessor's base.
typedef struct {
    dmnn_outcome (*read)(void *context, uint32_t address, uint32_t *value);
    dmnn_outcome (*write)(void *context, uint32_t address, uint32_t value);
    // Returns when irq is high, or with DMNN_TIMEOUT after `clocks`. NULL makes the driver poll.
    dmnn_outcome (*wait)(void *context, uint32_t clocks);
    void *context;
    // A lower bound on the clocks that one access takes, or 0. It shortens the timeout of polling through a slow link.
    uint32_t min_access_clocks;
} dmnn_port;

// A network, encoded for the hardware.
typedef struct {
    uint32_t bits, layers;
    uint32_t config, circuit; // the expected values of these registers, without the fields FROZEN and DEPTH
    const uint32_t *size;     // layers + 1 entries: the inputs, without the bias, then each layer's neurons
    const uint32_t *words;    // for LOAD
    size_t word_count;
    // For a folded core:
    const uint32_t *descriptors; // FIELD_COUNT words each
    uint32_t descriptor_count;
    const uint32_t *required; // by CAPACITY index; the driver works out WEIGHTS, which depends on the tile
} dmnn_download;

typedef struct {
    dmnn_port port;
    uint32_t bits, layers, inputs, outputs; // set by dmnn_driver_load,
    uint32_t timeout;                       // as is this limit of a wait, in clocks or polls
    // After a failure:
    dmnn_outcome outcome;
    const char *step;                   // the operation that failed, such as "the write to START"
    uint32_t address, expected, actual; // for DMNN_MISMATCH: the register, and its compared bits;
    // for DMNN_TOO_LARGE: the register, the need and the capacity
} dmnn_driver;

// Identifies the hardware, resets it and downloads the network.
bool dmnn_driver_load(dmnn_driver *driver, const dmnn_download *download);
// Streams `patterns` rows of input codes in and as many rows of counts out, loading while the network computes.
// After a failure the interrupt is disabled, and the network must be loaded again.
bool dmnn_driver_run(dmnn_driver *driver, const uint16_t *inputs, size_t patterns, uint16_t *counts);

// The folded core loads a tile's rows from this many weight memories at once.
static inline uint32_t dmnn_get_bank_count(uint32_t tile_rows) {
    return tile_rows % 4 == 0 ? 4 : tile_rows % 3 == 0 ? 3 : tile_rows % 2 == 0 ? 2 : 1;
}
// The words that these layers take in each of them.
uint32_t dmnn_count_bank_words(const uint32_t *descriptors, uint32_t descriptor_count, uint32_t tile_rows);
// The folded core's clocks per pattern (rtl/dmnn_sequencer.v). `tile` is its rows, then its columns.
uint64_t dmnn_count_pattern_clocks(const uint32_t *descriptors, uint32_t descriptor_count, const uint32_t *tile,
                                   uint32_t bits);
// Of those, one descriptor's, from FETCH to its last NEXT.
uint64_t dmnn_count_layer_clocks(const uint32_t *fields, const uint32_t *tile, uint32_t bits);
// The words for LOAD that follow a descriptor. The last layer's end with the output bodies.
size_t dmnn_count_layer_words(const uint32_t *fields, bool has_scale_words);

// Patterns and results are packed 32 / (n - 1) values to a word, the first lowest, and each starts a new word.
static inline uint32_t dmnn_get_values_per_word(uint32_t bits) {
    return 32 / (bits - 1);
}

static inline uint32_t dmnn_get_packed_word_count(uint32_t value_count, uint32_t bits) {
    return (value_count + dmnn_get_values_per_word(bits) - 1) / dmnn_get_values_per_word(bits);
}

// The folded core's clocks per pattern outside its layers: INTAKE, IDLE and FINISH.
static inline uint64_t dmnn_count_transfer_clocks(uint32_t input_count, uint32_t bits) {
    return (uint64_t)input_count + dmnn_get_packed_word_count(input_count, bits) + 3;
}

// One word from, or into, the first of the `remaining` values.
uint32_t dmnn_pack_word(const uint16_t *values, uint32_t remaining, uint32_t bits);
void dmnn_unpack_word(uint32_t word, uint16_t *values, uint32_t remaining, uint32_t bits);

#ifdef __cplusplus
}
#endif

#endif
