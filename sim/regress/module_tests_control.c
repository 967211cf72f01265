// Tests of the control modules, each against the contract in its header.
#include "model/util/macros.h"
#include "sim/regress/module_harness.h"

enum { CLOCK_COUNT = 2000 };

// Windows start back to back or after idle clocks, and some are aborted by a reset.
void harness_test_iteration_counter(module_harness *harness) {
    const uint32_t window_length = dmnn_get_window_length(harness->shape->bits);
    for (uint32_t clock = 0, remaining = 0; clock < CLOCK_COUNT; clock++) {
        harness_expect_port(harness, "net_enable", remaining > 0);
        harness_expect_port(harness, "closing", remaining <= 1);
        const bool open = harness_randomize_port(harness, "open", remaining ? 1 : 2),
                   reset = harness_draw_uniform(harness, 100) == 0;
        if (reset)
            harness_reset(harness);
        else
            harness_clock(harness);
        remaining = reset ? 0 : open ? window_length : remaining - (remaining > 0);
    }
}

void harness_test_loader(module_harness *harness) {
    const uint32_t chain_count = 2 * harness->shape->layers + 1;
    for (uint32_t round = 0; round < 2; round++, harness_reset(harness)) {
        for (uint32_t chain = 0; chain < chain_count; chain++)
            for (uint32_t remaining = harness_get_chain_length(harness->shape, chain); remaining;
                 harness_clock(harness)) {
                harness_expect_port(harness, "select", 1U << chain);
                harness_expect_port(harness, "loaded", false);
                remaining -= harness_randomize_port(harness, "net_load", 2);
            }
        harness_set_port(harness, "net_load", false);
        harness_clock(harness);
        harness_expect_port(harness, "select", 0);
        harness_expect_port(harness, "loaded", true);
    }
}

// In turn mostly pushes and mostly pops, so that it fills, empties and wraps.
void harness_test_memory(module_harness *harness) {
    enum { SIZE = HARNESS_WORDS * HARNESS_DEPTH };
    uint32_t words[SIZE], pushed = 0, popped = 0, q = 0;
    for (uint32_t clock = 0; clock < CLOCK_COUNT; clock++) {
        const uint32_t level = pushed - popped, d = harness_randomize_port(harness, "d", UINT32_MAX),
                       push_weight = clock / 50 % 2 ? 1 : 3;
        harness_expect_port(harness, "empty", level == 0);
        harness_expect_port(harness, "full", level == SIZE);
        harness_expect_port(harness, "has_record", level >= HARNESS_WORDS);
        harness_expect_port(harness, "has_room", level + HARNESS_WORDS <= SIZE);
        if (popped)
            harness_expect_port(harness, "q", q);
        const bool push = level < SIZE && harness_draw_uniform(harness, 4) < push_weight,
                   pop = level && harness_draw_uniform(harness, 4) >= push_weight;
        harness_set_port(harness, "push", push);
        harness_set_port(harness, "pop", pop);
        if (pop)
            q = words[popped++ % SIZE];
        if (push)
            words[pushed++ % SIZE] = d;
        harness_clock(harness);
    }
}

// Models the iteration counter and both memories, which stall the controller at random.
static void run_batch(module_harness *harness, uint32_t pattern_count, uint32_t window_length) {
    const uint32_t layers = harness->shape->layers;
    uint32_t iterations = 0, fetched = 0, staged = 0, captured = 0, stored = 0, remaining = 0;
    harness_set_port(harness, "patterns", pattern_count);
    harness_set_port(harness, "start", true);
    harness_clock(harness);
    harness_set_port(harness, "start", false);
    for (uint32_t clock = 0; harness_get_port(harness, "busy"); clock++, harness_clock(harness)) {
        const bool empty = harness_randomize_port(harness, "patterns_empty", 2),
                   full = harness_randomize_port(harness, "results_full", 2);
        harness_set_port(harness, "closing", remaining <= 1);
        const bool fetch = harness_get_port(harness, "fetch"), store = harness_get_port(harness, "store"),
                   new_iter = harness_get_port(harness, "new_iter");
        harness_assert(harness, clock < CLOCK_COUNT, "timeout: busy never falls");
        harness_assert(harness, !(fetch && empty), "fetch is high with patterns_empty");
        harness_assert(harness, !(store && full), "store is high with results_full");
        harness_assert(harness, !(new_iter && remaining), "new_iter is high inside a window");
        harness_assert(harness, !new_iter || staged == DMNN_MIN(iterations + 1, pattern_count) * HARNESS_WORDS,
                       "new_iter is high, but not exactly one more pattern is staged");
        harness_expect_port(harness, "stage", staged < fetched);
        harness_expect_port(harness, "open", new_iter && iterations + 1 < pattern_count + layers);
        harness_expect_port(harness, "capture", captured + layers < iterations);
        harness_assert(harness, captured + layers >= iterations || stored == captured * HARNESS_WORDS,
                       "capture is high before the last result is stored");
        stored += store;
        harness_assert(harness, stored <= captured * HARNESS_WORDS, "store is high with nothing captured");
        captured += captured + layers < iterations;
        staged = fetched;
        fetched += fetch;
        iterations += new_iter;
        remaining = harness_get_port(harness, "open") ? window_length : remaining - (remaining > 0);
    }
    harness_assert(
        harness, iterations == pattern_count + layers && fetched == pattern_count * HARNESS_WORDS && stored == fetched,
        "busy fell, but not after exactly the batch's fetches, iterations and stores");
}

void harness_test_controller(module_harness *harness) {
    harness_set_port(harness, "start", false);
    harness_set_port(harness, "closing", true);
    harness_expect_port(harness, "busy", false);
    for (uint32_t batch = 0; batch < 40; batch++)
        run_batch(harness, 1 + batch % 5, batch % 2 ? 3 : 15);
}
