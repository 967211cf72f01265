// The counter tests: every bit of each counter and pointer, in dmnn_counter_testbench.sv.
#include "model/util/macros.h"
#include "sim/regress/module_harness.h"

// As in the testbench.
enum { MAX_WORDS = 32768, MEMORY_WORDS = 2 * 65535 };
enum { PATTERN_COUNT_BITS = 24 };

static void pulse_start(module_harness *harness) {
    harness_set_port(harness, "start", true);
    harness_clock(harness);
    harness_set_port(harness, "start", false);
}

static void start_batch(module_harness *harness, uint32_t pattern_count) {
    harness_set_port(harness, "start", false);
    harness_reset(harness);
    harness_set_port(harness, "patterns", pattern_count);
    pulse_start(harness);
}

// What the controller or the sequencer takes for a batch.
typedef struct {
    uint32_t clocks_per_pattern;
    uint32_t drain_iterations; // beyond one per pattern
} batch_timing;

static void run_whole_batch(module_harness *harness, batch_timing timing, uint32_t pattern_count) {
    start_batch(harness, pattern_count);
    harness_run_while(harness, "busy", 2 * timing.clocks_per_pattern * (pattern_count + 2));
    const uint32_t iterations = harness_get_port(harness, "iterations"),
                   expected = pattern_count + timing.drain_iterations;
    const bool is_busy = harness_get_port(harness, "busy");
    if (is_busy || iterations != expected)
        HARNESS_FAIL(harness, "a batch of %u patterns %s after %u iterations, expected its end after %u", pattern_count,
                     is_busy ? "is still busy" : "ended", iterations, expected);
}

// Whether the module has a register `waiting` that counts down from `pattern_count` with the first pattern.
static bool decrements_register(module_harness *harness, batch_timing timing, uint32_t pattern_count) {
    uint32_t width;
    const uint8_t *bytes = harness->shim->find_signal(harness->model, dmnn_string_format("%s.dut", harness->scope).text,
                                                      "waiting", &width);
    start_batch(harness, pattern_count);
    harness_run_clocks(harness, timing.clocks_per_pattern);
    return bytes && width == PATTERN_COUNT_BITS && harness_get_port(harness, "busy") &&
           (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) == pattern_count - 1;
}

// A batch of 2^k patterns borrows from bit k. The longest take seconds, so they run to their end only if the
// register does not show that borrow. The result therefore never depends on an internal name.
static void run_batches(module_harness *harness, batch_timing timing) {
    for (uint32_t bit = 0; bit < PATTERN_COUNT_BITS; bit++)
        if (bit <= 14 || !decrements_register(harness, timing, 1U << bit))
            run_whole_batch(harness, timing, 1U << bit);
}

static void test_batch(module_harness *harness) {
    run_batches(harness, (batch_timing){4, 1});
}

static void test_folded_batch(module_harness *harness) {
    run_batches(harness, (batch_timing){8, 0});
}

static void test_words(module_harness *harness) {
    enum { PATTERN_COUNT = 2, LAYER_COUNT = 64 };
    harness_set_port(harness, "start", false);
    harness_reset(harness);
    pulse_start(harness);
    harness_run_while(harness, "busy", 8 * MAX_WORDS);
    harness_expect_port(harness, "fetches", PATTERN_COUNT * MAX_WORDS);
    harness_expect_port(harness, "iterations", PATTERN_COUNT + LAYER_COUNT);
    harness_expect_port(harness, "stores", PATTERN_COUNT * MAX_WORDS);
    harness_expect_port(harness, "busy", false);
}

static void test_download(module_harness *harness) {
    for (uint32_t chain = 0; chain <= 2; chain++) {
        harness_run_clocks(harness, harness_get_chain_length(harness->shape, chain) - 1);
        harness_expect_port(harness, "select", 1U << chain);
        harness_clock(harness);
    }
    harness_expect_port(harness, "loaded", true);
}

// Pushes or pops until the memory holds `level` words, and checks its flags there.
static void move_to_level(module_harness *harness, uint32_t previous_level, uint32_t level) {
    harness_set_port(harness, "push", level > previous_level);
    harness_set_port(harness, "pop", level < previous_level);
    harness_run_clocks(harness, DMNN_MAX(level, previous_level) - DMNN_MIN(level, previous_level));
    harness_expect_port(harness, "empty", level == 0);
    harness_expect_port(harness, "has_record", level >= 2);
    harness_expect_port(harness, "has_room", level + 2 <= MEMORY_WORDS);
    harness_expect_port(harness, "full", level == MEMORY_WORDS);
    harness_expect_port(harness, "wrong_words", 0);
}

// Stops at each power of two on the way up. The last two levels make both pointers wrap.
static void test_memory(module_harness *harness) {
    static const uint32_t last_levels[] = {MEMORY_WORDS - 1, MEMORY_WORDS, 0, 8, 0};
    uint32_t level = 0;
    for (uint32_t next = 1; next < MEMORY_WORDS; level = next, next *= 2)
        move_to_level(harness, level, next);
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(last_levels); level = last_levels[i++])
        move_to_level(harness, level, last_levels[i]);
}

static void test_window(module_harness *harness) {
    const uint32_t window_length = dmnn_get_window_length(harness->shape->bits);
    harness_set_port(harness, "open", true);
    harness_clock(harness);
    harness_set_port(harness, "open", false);
    const uint32_t clock_count = harness_run_while(harness, "net_enable", 2 * window_length);
    if (clock_count != window_length)
        HARNESS_FAIL(harness, "net_enable was high for %u clocks, expected %u", clock_count, window_length);
}

static void test_pulses(module_harness *harness) {
    harness_set_port(harness, "new_iter", true);
    harness_clock(harness);
    for (uint32_t bit_count = 0; bit_count < harness->shape->bits; bit_count++) {
        harness_set_port(harness, "new_iter", false);
        harness_run_clocks(harness, (1U << bit_count) - 1);
        harness_set_port(harness, "new_iter", true);
        harness_clock(harness);
        harness_expect_port(harness, "buffer", (1U << bit_count) - 1);
    }
}

static const harness_testbench testbench = {"sim/regress/dmnn_counter_testbench.sv",
                                            {.bits = DMNN_MAX_BITS, .layers = 1, .size = {2047, 2048}}};

static const harness_testbench folded_testbench = {"sim/regress/dmnn_sequencer_testbench.sv",
                                                   {.bits = DMNN_MIN_BITS, .layers = 1, .size = {1, 1}}};

static const struct {
    const char *name, *module, *summary;
    void (*run)(module_harness *harness);
} counters[] = {
    {"pulses", "neuron_body", "a neuron counts to 2^15 - 1", test_pulses},
    {"window", "iteration_counter", "a window of 2^15 - 1 clocks", test_window},
    {"download", "loader", "a layer of 2^22 synapses", test_download},
    {"memory", "memory", "131,070 words fill, drain and wrap", test_memory},
    {"words", "controller", "64 layers, and 2^15 words per pattern and result", test_words},
    {"batch", "controller", "all 24 bits of the pattern count", test_batch},
    {"folded_batch", "sequencer", "all 24 bits of the folded core's pattern count", test_folded_batch},
};

static void run_counter_test(module_harness *harness) {
    void (*const run)(module_harness *) = counters[harness->test->index].run;
    harness_set_port(harness, ".enable_others", run != test_download && run != test_batch);
    harness_reset(harness);
    run(harness);
}

static bool describe_test(regress_test *test, const regress_options *options) {
    if (test->index >= DMNN_ARRAY_SIZE(counters))
        return false;
    test->is_unsupported = counters[test->index].run == test_folded_batch && options->lacks_folded_core;
    snprintf(test->name, sizeof test->name, "counter.%s", counters[test->index].name);
    snprintf(test->summary, sizeof test->summary, "%s", counters[test->index].summary);
    return true;
}

static bool run_test(const regress_test *test, const regress_options *options, dmnn_error *error) {
    if (counters[test->index].run == test_folded_batch)
        return harness_run_test(test, options, &folded_testbench, counters[test->index].module, test_folded_batch,
                                error);
    return harness_run_test(test, options, &testbench, counters[test->index].module, run_counter_test, error);
}

const regress_group regress_counter_group = {"counter", true, describe_test, run_test, NULL};
