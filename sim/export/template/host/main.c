// Usage: host DEVICE <ROWS   Runs each row of numbers through the coprocessor on a serial port.
// A line of output has the counts, a tab, and the class or the values that they stand for.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "network.h"
#include "serial.h"

#define SEPARATORS ", \t\r\n"

static int report_error(const char *subject, const char *cause) {
    fprintf(stderr, "host: %s: %s\n", subject, cause);
    return 2;
}

static int report_driver_error(const dmnn_driver *driver) {
    static const char *const causes[] = {[DMNN_REFUSED] = "refused",
                                         [DMNN_TIMEOUT] = "timeout",
                                         [DMNN_CORRUPTED] =
                                             "only corrupted replies; check the baud rate and the bitstream",
                                         [DMNN_TOO_LARGE] = "the network is too large for this bitstream",
                                         [DMNN_MISMATCH] = "the hardware was built for another network"};
    return report_error(driver->step, causes[driver->outcome]);
}

static bool parse_row(const char *text, double *row, size_t line) {
    for (size_t i = 0; i < NETWORK_COLUMNS; i++) {
        char *end;
        row[i] = strtod(text, &end);
        const bool in_range = NETWORK_SCALES ? isfinite(row[i]) : row[i] >= 0 && row[i] <= 1;
        if (end == text || !strchr(SEPARATORS, *end) || !in_range) {
            fprintf(stderr, "host: line %zu: %s must be a number%s\n", line, network_columns[i],
                    NETWORK_SCALES ? "" : " in [0, 1]");
            return false;
        }
        text = end + strspn(end, " \t");
        text += *text == ',';
    }
    const bool at_end = !text[strspn(text, SEPARATORS)];
    if (!at_end)
        fprintf(stderr, "host: line %zu: more than %d columns\n", line, NETWORK_COLUMNS);
    return at_end;
}

static bool encode_inputs(const double *inputs, uint16_t *codes, size_t line) {
    for (size_t i = 0; i < NETWORK_INPUTS; i++) {
        codes[i] = dmnn_input_code(inputs[i], NETWORK_BITS);
        if (NETWORK_EXACT && inputs[i] != 0 && inputs[i] != 1) {
            fprintf(stderr, "host: line %zu: this network takes only 0 and 1\n", line);
            return false;
        }
    }
    return true;
}

static void print_class(const uint16_t *counts) {
    size_t best = 0, tie_count = 0;
    for (size_t k = 0; k < NETWORK_OUTPUTS; k++)
        best = counts[k] > counts[best] ? k : best;
    for (size_t k = 0; k < NETWORK_OUTPUTS; k++)
        tie_count += counts[k] == counts[best];
    printf("\t%s", tie_count == 1 ? network_outputs[best].name : "(tie)");
}

static void print_values(const uint16_t *counts) {
    for (size_t k = 0; k < NETWORK_OUTPUTS; k++) {
        const double low = network_outputs[k].low, high = network_outputs[k].high;
        printf("\t%g", low + (high - low) * counts[k] / NETWORK_PERIOD);
    }
}

static void print_result(const uint16_t *counts) {
    for (size_t k = 0; k < NETWORK_OUTPUTS; k++)
        printf("%s%u", k ? "," : "", counts[k]);
    if (NETWORK_CLASSIFIES)
        print_class(counts);
    else
        print_values(counts);
    putchar('\n');
}

static int run_rows(dmnn_driver *driver) {
    static double row[NETWORK_COLUMNS], memory[NETWORK_MEMORY];
    static uint16_t codes[NETWORK_INPUTS], counts[NETWORK_OUTPUTS];
    dmnn_stream stream = {.stages = network_stages, .count = NETWORK_STAGES, .memory = memory};
    char *text = NULL;
    int status = 0;
    for (size_t size = 0, line = 1; !status && getline(&text, &size, stdin) > 0; line++) {
        if (!text[strspn(text, SEPARATORS)])
            continue;
        if (!parse_row(text, row, line) || !encode_inputs(dmnn_stream_step(&stream, row), codes, line))
            status = 2;
        else if (!dmnn_driver_run(driver, codes, 1, counts))
            status = report_driver_error(driver);
        else
            print_result(counts);
    }
    free(text);
    return fflush(stdout) != 0 || ferror(stdout) ? report_error("cannot write", strerror(errno)) : status;
}

// The hardware reports its shape, but not which weights are frozen into it.
static int load_and_verify(dmnn_driver *driver) {
    static uint16_t counts[NETWORK_TRIALS * NETWORK_OUTPUTS];
    const size_t seconds = network_download.word_count / DMNN_SERIAL_ACCESS_RATE;
    if (seconds > 1)
        fprintf(stderr, "host: downloading %zu words, which takes at least %zu s\n", network_download.word_count,
                seconds);
    if (!dmnn_driver_load(driver, &network_download) ||
        !dmnn_driver_run(driver, network_trial_codes, NETWORK_TRIALS, counts))
        return report_driver_error(driver);
    if (memcmp(counts, network_trial_counts, sizeof counts) != 0)
        return report_error("wrong counts for the test vectors", "is the bitstream from this export?");
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return report_error("usage", "host DEVICE <ROWS");
    serial_device device;
    if (!serial_open(&device, argv[1]))
        return report_error(argv[1], strerror(errno));
    dmnn_driver driver = {.port = dmnn_serial_link_get_port(&device.link)};
    int status = load_and_verify(&driver);
    if (!status)
        status = run_rows(&driver);
    if (device.link.retry_count)
        fprintf(stderr, "host: %s: %u requests were retried\n", argv[1], (unsigned)device.link.retry_count);
    return status;
}
