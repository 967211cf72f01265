// Firmware for a soft processor that has the exported coprocessor on its bus. It needs no C library and no floating
// point. Compile it with the export's host/driver.c, and call these functions from your main loop.
#include "network.h"

#if !NETWORK_INTEGER
#error "this network's input stages have no integer form; network.h says why"
#endif

#ifndef COPROCESSOR_BASE
#define COPROCESSOR_BASE 0x40000000U // an uncached, strongly ordered region
#endif

// Call once after reset.
bool load_network(void);
// `samples[i]` is column i times 10^network_decimals[i]. Returns the output with the largest count, or -1 on a failure.
int classify_row(const int32_t samples[NETWORK_COLUMNS]);

// `volatile` makes each access one 32-bit bus transaction, in program order. That matters: a read of a result and a
// write of a pattern each advance a queue.
static volatile uint32_t *get_register(void *base, uint32_t address) {
    return (volatile uint32_t *)base + address / 4;
}

// A processor reports a bus error by a trap, so the accesses themselves cannot fail.
static dmnn_outcome read_register(void *base, uint32_t address, uint32_t *value) {
    *value = *get_register(base, address);
    return DMNN_OKAY;
}

static dmnn_outcome write_register(void *base, uint32_t address, uint32_t value) {
    *get_register(base, address) = value;
    return DMNN_OKAY;
}

static dmnn_driver driver = {
    .port = {.read = read_register, .write = write_register, .context = (void *)COPROCESSOR_BASE}};
static int32_t history[NETWORK_SAMPLES];
static dmnn_integer_stream stream = {network_integer_inputs, NETWORK_INPUTS, NETWORK_COLUMNS,
                                     NETWORK_SAMPLES,        history,        false};

bool load_network(void) {
    return dmnn_driver_load(&driver, &network_download);
}

int classify_row(const int32_t samples[NETWORK_COLUMNS]) {
    static uint16_t codes[NETWORK_INPUTS], counts[NETWORK_OUTPUTS];
    dmnn_integer_stream_step(&stream, samples, codes);
    if (!dmnn_driver_run(&driver, codes, 1, counts))
        return -1;
    int best = 0;
    for (int k = 1; k < NETWORK_OUTPUTS; k++)
        best = counts[k] > counts[best] ? k : best;
    return best;
}
