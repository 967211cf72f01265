#include "sim/export/memory_plan.h"

#include "model/util/macros.h"
#include "registers.h"
#include "sim/driver/driver.h"
#include "sim/driver/register_map.h"

enum { BLOCK_RAM_BITS = 4096, SPRAM_WORDS = 16384 };

static size_t divide_up(size_t dividend, size_t divisor) {
    return (dividend + divisor - 1) / divisor;
}

static size_t round_to_power_of_two(size_t value) {
    return (size_t)1 << dmnn_ceil_log2(value);
}

// A block RAM is 2, 4, 8 or 16 bits wide.
static void add_memories(dmnn_memory_plan *plan, size_t count, size_t depth, size_t width, bool in_spram) {
    size_t block_rams = SIZE_MAX;
    for (size_t block_width = 2; block_width <= 16; block_width *= 2)
        block_rams =
            DMNN_MIN(block_rams, divide_up(width, block_width) * divide_up(depth, BLOCK_RAM_BITS / block_width));
    plan->bit_count += count * depth * width;
    if (in_spram)
        plan->sprams += count * divide_up(depth, SPRAM_WORDS);
    else
        plan->block_rams += count * block_rams;
}

static void add_queue(dmnn_memory_plan *plan, size_t word_count) {
    add_memories(plan, 1, round_to_power_of_two(word_count), 32, false);
}

uint32_t dmnn_get_folded_counter_width(const dmnn_core *core) {
    const uint32_t *capacity = core->capacity;
    return 1 + dmnn_ceil_log2(DMNN_MAX(capacity[DMNN_CAPACITY_FAN_IN] + capacity[DMNN_CAPACITY_COLUMNS] + 8,
                                       capacity[DMNN_CAPACITY_ACTIVATIONS] + 1));
}

// The memories of dmnn_folded_coprocessor.v and dmnn_folded_network.v.
static void add_folded_memories(dmnn_memory_plan *plan, const dmnn_shape *shape, const dmnn_device *device) {
    const uint32_t *capacity = shape->core.capacity, count_bits = shape->bits - 1;
    const uint32_t values_per_word = dmnn_get_values_per_word(shape->bits);
    const size_t bank_count = dmnn_get_bank_count(capacity[DMNN_CAPACITY_ROWS]),
                 bank_size = round_to_power_of_two(divide_up(capacity[DMNN_CAPACITY_WEIGHTS], bank_count)),
                 column_count = round_to_power_of_two(capacity[DMNN_CAPACITY_FAN_IN]);
    plan->weights_in_spram = device->capacity.sprams > 0;
    add_memories(plan, bank_count, bank_size, shape->bits, plan->weights_in_spram);
    plan->seeds_in_spram = plan->weights_in_spram && !shape->shared && 2 * plan->sprams <= device->capacity.sprams;
    if (shape->shared)
        add_memories(plan, 1, column_count, count_bits, false);
    else
        add_memories(plan, bank_count, bank_size, count_bits, plan->seeds_in_spram);
    add_memories(plan, 1, column_count, count_bits, false); // the inputs' seeds
    add_memories(plan, 1, capacity[DMNN_CAPACITY_ACTIVATIONS], count_bits, false);
    add_memories(plan, 1, round_to_power_of_two((size_t)DMNN_FIELD_COUNT * capacity[DMNN_CAPACITY_LAYERS]),
                 DMNN_MAX(dmnn_get_folded_counter_width(&shape->core), DMNN_MAX(dmnn_ceil_log2(bank_size), count_bits)),
                 false);
    if (shape->neuron == DMNN_NEURON_OR) // the line memory
        add_memories(plan, 1, (size_t)1 << count_bits, (size_t)2 * capacity[DMNN_CAPACITY_ROWS], false);
    add_queue(plan, capacity[DMNN_CAPACITY_INPUTS] / values_per_word + 2);
    add_queue(plan, capacity[DMNN_CAPACITY_OUTPUTS] / values_per_word + 2);
}

dmnn_memory_plan dmnn_plan_memories(const dmnn_shape *shape, const dmnn_device *device) {
    dmnn_memory_plan plan = {0};
    if (dmnn_shape_is_folded(shape)) {
        add_folded_memories(&plan, shape, device);
    } else {
        add_queue(&plan, (size_t)DMNN_DEFAULT_DEPTH * dmnn_get_packed_word_count(shape->size[0], shape->bits));
        add_queue(&plan, (size_t)DMNN_DEFAULT_DEPTH * dmnn_get_packed_word_count(dmnn_outputs(shape), shape->bits));
    }
    return plan;
}
