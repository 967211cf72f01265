// The serial tests: the driver, the serial link, the bridge and the coprocessor, on a line that corrupts bytes.
#include <stdlib.h>

#include "model/engine/engine.h"
#include "model/network/random_network.h"
#include "model/util/macros.h"
#include "sim/driver/image_loader.h"
#include "sim/driver/serial_link.h"
#include "sim/regress/test_group.h"
#include "sim/verilator/model_builder.h"

enum {
    CLOCKS_PER_BIT = 4,  // as in dmnn_serial_testbench.sv
    EXCHANGE_BYTES = 18, // in a request and its reply
    TIMEOUT_CLOCKS = (EXCHANGE_BYTES + 4) * 10 * CLOCKS_PER_BIT,
    FAULTY_ATTEMPT_COUNT = 2, // of each access; the later ones are clean
    PATTERN_COUNT = 8,
    OUTPUT_COUNT = 3,
};

static const dmnn_shape shape = {.bits = 12, .layers = 1, .size = {3, OUTPUT_COUNT}};

typedef enum { NO_FAULT, DROP, ADD, FLIP } fault_kind;
static const struct {
    const char *name, *summary;
} tests[] = {
    [NO_FAULT] = {"clean", "a session through the serial bridge, without a retry"},
    [DROP] = {"drop", "a byte lost at each position of a request and a reply"},
    [ADD] = {"add", "a random byte inserted at each position"},
    [FLIP] = {"flip", "a byte changed at each position"},
};

typedef struct {
    const dmnn_shim *shim;
    dmnn_verilated_model *model;
    dmnn_random random;
    fault_kind fault;
    uint32_t fault_count, bytes_to_fault; // the fault strikes the byte that takes `bytes_to_fault` from 1 to 0
    bool stopped;
    uint64_t clock, deadline;
    uint32_t tx_clocks; // into the bridge's current byte
    uint8_t tx_byte;
    uint8_t queue[256], queue_start, queue_end; // bytes on their way to the host
} serial_line;

// Returns the number of bytes that arrive for `byte`.
static uint32_t transmit_byte(serial_line *line, uint8_t byte, uint8_t arriving[2]) {
    const fault_kind fault = line->bytes_to_fault && --line->bytes_to_fault == 0 ? line->fault : NO_FAULT;
    arriving[0] = arriving[1] = byte;
    if (fault == ADD)
        arriving[0] = (uint8_t)dmnn_random_below(&line->random, 256);
    if (fault == FLIP)
        arriving[0] ^= (uint8_t)(1 + dmnn_random_below(&line->random, 255));
    return 1U + (fault == ADD) - (fault == DROP);
}

// Drives the line to the bridge for one clock, and samples the line from it in the middle of each bit.
static void run_clock(serial_line *line, bool rx) {
    dmnn_axi_pins pins = {.aresetn = line->clock++ >= 2, .awvalid = rx};
    line->stopped = line->stopped || !line->shim->clock(line->model, &pins);
    if (!pins.aresetn || (!line->tx_clocks && pins.irq) || line->tx_clocks++ % CLOCKS_PER_BIT != CLOCKS_PER_BIT / 2)
        return;
    if (line->tx_clocks < 9 * CLOCKS_PER_BIT) {
        line->tx_byte = (uint8_t)(line->tx_byte >> 1 | pins.irq << 7);
        return;
    }
    uint8_t arriving[2];
    for (uint32_t i = 0, count = pins.irq ? transmit_byte(line, line->tx_byte, arriving) : 0; i < count; i++)
        line->queue[line->queue_end++] = arriving[i];
    line->tx_clocks = 0;
}

static bool send_bytes(void *context, const uint8_t *bytes, size_t count, uint32_t attempt) {
    serial_line *line = context;
    line->deadline = line->clock + TIMEOUT_CLOCKS;
    // An odd number of positions, so that the first and the second attempts each meet them all.
    line->bytes_to_fault = attempt < FAULTY_ATTEMPT_COUNT ? 1 + line->fault_count++ % (EXCHANGE_BYTES + 1) : 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t arriving[2];
        for (uint32_t k = 0, arriving_count = transmit_byte(line, bytes[i], arriving); k < arriving_count; k++)
            for (uint32_t clock = 0, frame = 1U << 9 | (uint32_t)arriving[k] << 1; clock < 10 * CLOCKS_PER_BIT; clock++)
                run_clock(line, frame >> clock / CLOCKS_PER_BIT & 1);
    }
    return !line->stopped;
}

static bool receive_byte(void *context, uint8_t *byte) {
    serial_line *line = context;
    while (line->queue_start == line->queue_end && line->clock < line->deadline)
        run_clock(line, true);
    if (line->queue_start == line->queue_end)
        return false;
    *byte = line->queue[line->queue_start++];
    return true;
}

static bool run_session(serial_line *line, const dmnn_image *image, const dmnn_batch *expected, dmnn_error *error) {
    dmnn_serial_link link = {.send = send_bytes, .receive = receive_byte, .context = line};
    dmnn_driver driver = {.port = dmnn_serial_link_get_port(&link)};
    uint16_t counts[PATTERN_COUNT * OUTPUT_COUNT];
    while (line->clock < 4) // the reset
        run_clock(line, true);
    if (!dmnn_host_load(&driver, image, error) ||
        !dmnn_host_run(&driver, &(dmnn_batch){PATTERN_COUNT, expected->inputs, counts, NULL}, error))
        return line->stopped
                   ? DMNN_FAIL_HARDWARE(error, "the simulation stopped: %s", line->shim->get_error(line->model))
                   : false;
    for (uint32_t i = 0; i < DMNN_ARRAY_SIZE(counts); i++)
        if (counts[i] != expected->counts[i])
            return DMNN_FAIL_HARDWARE(error, "pattern %u, output %u: count %u, expected %u", i / OUTPUT_COUNT,
                                      i % OUTPUT_COUNT, counts[i], expected->counts[i]);
    return (link.retry_count > 0) == (line->fault != NO_FAULT) ||
           DMNN_FAIL_HARDWARE(error, "%u retries, expected %s; see dmnn_serial_bridge.v", link.retry_count,
                              line->fault ? "some" : "none");
}

static bool run_random_network(serial_line *line, dmnn_error *error) {
    dmnn_net *net = dmnn_create_random_network(&shape, &line->random, error);
    dmnn_image *image = net ? dmnn_image_compile(net, shape.bits, error) : NULL;
    uint16_t *inputs = image ? dmnn_create_random_patterns(&shape, PATTERN_COUNT, &line->random, error) : NULL;
    dmnn_engine *fast = inputs ? dmnn_fast_open(image, error) : NULL;
    uint16_t counts[PATTERN_COUNT * OUTPUT_COUNT];
    const dmnn_batch expected = {PATTERN_COUNT, inputs, counts, NULL};
    const bool ok = fast && fast->run(fast, &expected, error) && run_session(line, image, &expected, error);
    dmnn_engine_close(fast);
    free(inputs);
    dmnn_image_free(image);
    dmnn_net_free(net);
    return ok;
}

static bool run_test(const regress_test *test, const regress_options *options, dmnn_error *error) {
    const dmnn_model_options build = {.rtl_directory = options->rtl_directory,
                                      .quick_build = true,
                                      .testbench = "sim/regress/dmnn_serial_testbench.sv",
                                      .testbench_sources = {"sim/export/template/ice40/dmnn_serial_bridge.v",
                                                            "sim/export/template/ice40/dmnn_uart.v"}};
    serial_line line = {.shim = dmnn_verilate(&shape, &build, error),
                        .random = regress_get_random_stream(test, options),
                        .fault = test->index};
    if (!line.shim)
        return false;
    if (!(line.model = line.shim->create(dmnn_random_below(&line.random, UINT32_MAX))))
        return DMNN_FAIL(error, "out of memory for the Verilated model");
    const bool passed = run_random_network(&line, error);
    line.shim->destroy(line.model);
    return passed;
}

static bool describe_test(regress_test *test, const regress_options *options) {
    (void)options;
    if (test->index >= DMNN_ARRAY_SIZE(tests))
        return false;
    snprintf(test->name, sizeof test->name, "serial.%s", tests[test->index].name);
    snprintf(test->summary, sizeof test->summary, "%s", tests[test->index].summary);
    return true;
}

const regress_group regress_serial_group = {"serial", true, describe_test, run_test, NULL};
