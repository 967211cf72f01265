// Tests of the `sum` neuron's arithmetic, against C's own.
#include "model/util/macros.h"
#include "sim/regress/module_harness.h"

// As in dmnn_option_testbench.sv.
enum { MAX_R = 15, MAX_W = 17, MAX_A = 32 };
enum { ROUND_COUNT = 1000 };

// Every combination of a neuron's pulses, in a different order in each lane.
void harness_test_parallel_counter(module_harness *harness) {
    const uint32_t fan_in = dmnn_shape_get_fan_in(harness->shape, 1);
    const uint32_t total_bits = dmnn_signal_get_width(DMNN_EXCITATORY, harness->shape, 1);
    for (uint32_t combination = 0; combination < 1U << fan_in; combination++) {
        uint32_t pulses[HARNESS_PITCH];
        for (uint32_t lane = 0; lane < HARNESS_PITCH; lane++) {
            pulses[lane] = combination * (2 * lane + 1) % (1U << fan_in);
            harness_set_lane(harness, (harness_lane){"pulses", fan_in, lane}, pulses[lane]);
        }
        for (uint32_t lane = 0; lane < HARNESS_PITCH; lane++)
            harness_expect_lane(harness, (harness_lane){"total", total_bits, lane},
                                (uint32_t)__builtin_popcount(pulses[lane]));
    }
}

// Uniform in its number of bits, up to `max_bits`.
static uint32_t draw_magnitude(module_harness *harness, uint32_t max_bits) {
    return harness_draw_uniform(harness, 1U << harness_draw_uniform(harness, max_bits + 1));
}

// Each sum crosses zero often, which carries through every plane.
void harness_test_accumulator(module_harness *harness) {
    uint32_t expected[HARNESS_PITCH] = {0};
    for (uint32_t round = 0; round < ROUND_COUNT; round++) {
        const bool clear = round % 50 == 0, enable = harness_draw_uniform(harness, 4);
        harness_set_port(harness, "clear", clear);
        harness_set_port(harness, "enable", enable);
        for (uint32_t lane = 0; lane < HARNESS_PITCH; lane++) {
            const uint32_t excitatory = draw_magnitude(harness, MAX_W), inhibitory = draw_magnitude(harness, MAX_W);
            harness_set_lane(harness, (harness_lane){"excitatory", MAX_W, lane}, excitatory);
            harness_set_lane(harness, (harness_lane){"inhibitory", MAX_W, lane}, inhibitory);
            expected[lane] = clear ? 0 : expected[lane] + (enable ? excitatory - inhibitory : 0);
        }
        harness_clock(harness);
        for (uint32_t lane = 0; lane < HARNESS_PITCH; lane++)
            harness_expect_lane(harness, (harness_lane){"accumulator", MAX_A, lane}, expected[lane]);
    }
}

void harness_test_scaler(module_harness *harness) {
    const uint32_t max_count = (1U << MAX_R) - 1;
    for (uint32_t round = 0; round < ROUND_COUNT; round++) {
        const uint32_t shift = harness_randomize_port(harness, "shift", DMNN_MAX_SHIFT + 1),
                       offset = harness_randomize_port(harness, "offset", max_count + 1);
        int32_t sums[HARNESS_PITCH];
        for (uint32_t lane = 0; lane < HARNESS_PITCH; lane++) {
            sums[lane] = (int32_t)draw_magnitude(harness, MAX_A - 2) * (harness_draw_uniform(harness, 2) ? 1 : -1);
            harness_set_lane(harness, (harness_lane){"accumulator", MAX_A, lane}, (uint32_t)sums[lane]);
        }
        for (uint32_t lane = 0; lane < HARNESS_PITCH; lane++)
            harness_expect_lane(harness, (harness_lane){"count", MAX_R, lane},
                                (uint32_t)fmin(fmax(floor(ldexp(sums[lane], -(int)shift)) + offset, 0), max_count));
    }
}
