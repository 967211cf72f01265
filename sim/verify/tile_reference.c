#include "sim/verify/tile_reference.h"

#include <stdlib.h>
#include <string.h>

#include "model/spec/feature_map.h"
#include "model/spec/random_source.h"
#include "model/util/alloc.h"
#include "sim/driver/folded_core.h"
#include "sim/driver/register_map.h"

struct dmnn_tile_reference {
    const dmnn_image *image;
    const dmnn_batch *batch;
    uint32_t row_count, column_count;
    dmnn_source_table *sources;

    dmnn_tile_cursor cursor;
    dmnn_layer layer;
    uint32_t used_row_count; // that hold neurons of the layer
    uint16_t *units;         // every map of this pattern
    uint16_t *pooled_map, *patch;

    // What each source of the tile gives on each clock of a window; NULL outside the layer's columns.
    const uint16_t *body_numbers[DMNN_MAX_TILE_SIDE], *synapse_numbers[DMNN_MAX_TILE_SIDE * DMNN_MAX_TILE_SIDE];
    uint8_t *line_memory; // P x rows
    int32_t accumulators[DMNN_MAX_TILE_SIDE];

    dmnn_tile_strobes strobes; // of this clock, without any that the schedule forbids
    uint32_t *expected[DMNN_TILE_SIGNAL_COUNT];
    bool is_defined[DMNN_TILE_SIGNAL_COUNT];
};

static void expect_scalar(dmnn_tile_reference *reference, dmnn_tile_signal signal, uint32_t value) {
    reference->is_defined[signal] = true;
    *reference->expected[signal] = value;
}

static bool is_first_tile(const dmnn_tile_reference *reference) {
    return reference->cursor.first_column <= 0;
}

static bool is_last_tile(const dmnn_tile_reference *reference) {
    return reference->cursor.first_column + (int32_t)reference->column_count > (int32_t)reference->layer.input_count;
}

// The first tile starts early by the layer's index modulo gcd(columns, 8), which aligns the tap table's rotation.
static void begin_group(dmnn_tile_reference *reference, uint32_t first_neuron) {
    dmnn_tile_cursor *cursor = &reference->cursor;
    const uint32_t columns = reference->column_count, alignment = (columns | 8) & -(columns | 8);
    cursor->phase = DMNN_PHASE_WINDOWS;
    cursor->first_neuron = first_neuron;
    cursor->first_column = -(int32_t)(cursor->layer % alignment + columns); // one before the first tile
    cursor->value_index = 0;
    reference->used_row_count = DMNN_MIN(reference->row_count, reference->layer.neuron_count - first_neuron);
    memset(reference->accumulators, 0, sizeof reference->accumulators);
}

static void begin_position(dmnn_tile_reference *reference, size_t position) {
    reference->cursor.position = position;
    reference->cursor.tile = UINT32_MAX;
    dmnn_gather_patches(&reference->layer, reference->pooled_map, sizeof(uint16_t), position, 1, reference->patch);
    begin_group(reference, 0);
}

static void begin_layer(dmnn_tile_reference *reference, uint32_t index) {
    reference->layer = dmnn_shape_get_layer(&reference->image->shape, index);
    reference->cursor.layer = index;
    reference->cursor.phase = DMNN_PHASE_POOL;
    reference->cursor.value_index = 0;
    dmnn_pool_counts(&reference->layer, reference->units + reference->layer.input_offset, reference->pooled_map);
    if (reference->layer.pool == 1)
        begin_position(reference, 0);
}

static void begin_pattern(dmnn_tile_reference *reference, size_t pattern) {
    const dmnn_shape *shape = &reference->image->shape;
    const bool is_done = pattern == reference->batch->patterns;
    reference->cursor = (dmnn_tile_cursor){.pattern = pattern,
                                           .phase = is_done ? DMNN_PHASE_DONE : DMNN_PHASE_INTAKE,
                                           .window_clock = dmnn_get_window_length(shape->bits)};
    if (!is_done)
        memcpy(reference->units, reference->batch->inputs + pattern * shape->size[0],
               shape->size[0] * sizeof(uint16_t));
}

// After the last count of a group has left.
static void end_group(dmnn_tile_reference *reference) {
    const dmnn_tile_cursor *cursor = &reference->cursor;
    const dmnn_layer *layer = &reference->layer;
    const bool is_output = cursor->layer == reference->image->shape.layers;
    uint16_t *map = is_output ? reference->batch->counts + cursor->pattern * layer->neuron_count
                              : reference->units + layer->input_offset + dmnn_map_get_size(layer->unpooled_map);
    for (uint32_t row = 0; row < reference->used_row_count; row++)
        map[cursor->position * layer->neuron_count + cursor->first_neuron + row] =
            dmnn_get_neuron_model(layer)->get_count(layer, reference->accumulators[row]);
    if (cursor->first_neuron + reference->row_count < layer->neuron_count)
        begin_group(reference, cursor->first_neuron + reference->row_count);
    else if (cursor->position + 1 < dmnn_layer_get_position_count(layer))
        begin_position(reference, cursor->position + 1);
    else if (!is_output)
        begin_layer(reference, cursor->layer + 1);
    else
        begin_pattern(reference, cursor->pattern + 1);
}

// Applies the previous clock's strobes to the cursor.
static void advance_cursor(dmnn_tile_reference *reference) {
    dmnn_tile_cursor *cursor = &reference->cursor;
    if (reference->strobes.net_enable && ++cursor->window_clock == reference->layer.window_length &&
        is_last_tile(reference))
        cursor->phase = DMNN_PHASE_STORE;
    if (!reference->strobes.intake_valid && !reference->strobes.output_valid)
        return;
    cursor->value_index++;
    if (cursor->phase == DMNN_PHASE_INTAKE && cursor->value_index == reference->image->shape.size[0])
        begin_layer(reference, 1);
    else if (cursor->phase == DMNN_PHASE_POOL && cursor->value_index == dmnn_map_get_size(reference->layer.input_map))
        begin_position(reference, 0);
    else if (cursor->phase == DMNN_PHASE_STORE && cursor->value_index == reference->used_row_count)
        end_group(reference);
}

static const uint16_t *seed_source(const dmnn_tile_reference *reference, uint32_t slot, uint16_t seed) {
    const dmnn_source_cycle *cycle = &reference->sources->slots[slot];
    return cycle->numbers + cycle->seed_phases[seed];
}

// The bias is an input of P, and a column outside the layer an input of 0.
static void load_next_tile(dmnn_tile_reference *reference) {
    const dmnn_image *image = reference->image;
    const dmnn_layer *layer = &reference->layer;
    dmnn_tile_cursor *cursor = &reference->cursor;
    cursor->tile++;
    cursor->first_column += (int32_t)reference->column_count;
    cursor->window_clock = 0;
    for (dmnn_tile_signal signal = DMNN_TILE_BUFFER; signal < DMNN_TILE_OUTPUT_VALID; signal++)
        for (uint32_t i = dmnn_tile_signal_get_instance_count(signal, &image->shape); i--;)
            reference->expected[signal][i] = DMNN_TILE_UNDEFINED;
    for (uint32_t tile_column = 0; tile_column < reference->column_count; tile_column++) {
        const uint32_t column = (uint32_t)cursor->first_column + tile_column; // a negative one wraps out of range
        const bool is_input = column < layer->input_count;
        reference->expected[DMNN_TILE_BUFFER][tile_column] =
            is_input ? reference->patch[column] : (column == layer->input_count) * layer->window_length;
        reference->body_numbers[tile_column] =
            !is_input ? NULL
                      : seed_source(reference, dmnn_get_body_slot(layer->index - 1, column),
                                    image->seeds[layer->input_seed_offset + column]);
        for (uint32_t row = 0, i = tile_column; row < reference->used_row_count; row++, i += reference->column_count) {
            const size_t synapse =
                layer->synapse_offset + (size_t)(cursor->first_neuron + row) * layer->fan_in + column;
            reference->synapse_numbers[i] = NULL;
            if (column >= layer->fan_in)
                continue;
            reference->synapse_numbers[i] =
                seed_source(reference, dmnn_get_synapse_slot(layer->index, column), image->seeds[synapse]);
            reference->expected[DMNN_TILE_WEIGHT][i] =
                dmnn_encode_sign_magnitude(image->codes[synapse], image->shape.bits);
        }
    }
}

static void settle_tile(dmnn_tile_reference *reference) {
    uint32_t *const *expected = reference->expected;
    const uint32_t clock = reference->cursor.window_clock, max_magnitude = reference->layer.window_length;
    const uint32_t column_count = reference->column_count, synapse_count = reference->used_row_count * column_count;
    for (uint32_t column = 0; column < column_count; column++) {
        const uint16_t *numbers = reference->body_numbers[column];
        if (numbers)
            expected[DMNN_TILE_BODY_LFSR][column] = numbers[clock];
        const bool input = expected[DMNN_TILE_BUFFER][column] >= (numbers ? numbers[clock] : 1U);
        expected[DMNN_TILE_BODY_PULSE][column] = input;
        for (uint32_t i = column; i < synapse_count; i += column_count) {
            const uint32_t weight = expected[DMNN_TILE_WEIGHT][i];
            bool pulse = false;
            if ((numbers = reference->synapse_numbers[i])) {
                expected[DMNN_TILE_SYNAPSE_LFSR][i] = numbers[clock];
                expected[DMNN_TILE_WEIGHT_PULSE][i] = pulse = (weight & max_magnitude) >= numbers[clock];
            }
            expected[DMNN_TILE_INPUT_PULSE][i] = input;
            expected[DMNN_TILE_PRODUCT][i] = pulse & input;
            expected[DMNN_TILE_EXCITE][i] = pulse & input & (weight <= max_magnitude);
            expected[DMNN_TILE_INHIBIT][i] = pulse & input & (weight > max_magnitude);
        }
    }
}

// An `or` neuron counts only the last tile, whose lines include the earlier tiles'.
static void accumulate_lines(dmnn_tile_reference *reference, bool is_sum) {
    uint32_t *const *expected = reference->expected;
    const dmnn_neuron_model *model = dmnn_get_neuron_model(&reference->layer);
    for (uint32_t row = 0; row < reference->used_row_count; row++)
        if (is_sum)
            reference->accumulators[row] +=
                model->get_increment(expected[DMNN_TILE_EXCITATORY][row], expected[DMNN_TILE_INHIBITORY][row]);
        else if (is_last_tile(reference))
            reference->accumulators[row] +=
                model->get_increment(expected[DMNN_TILE_LINES][row] & 1, expected[DMNN_TILE_LINES][row] >> 1);
}

static void register_lines(dmnn_tile_reference *reference, bool is_sum) {
    uint32_t *const *expected = reference->expected;
    uint8_t *stored = reference->line_memory + (size_t)reference->cursor.window_clock * reference->row_count;
    for (uint32_t row = 0, i = 0; row < reference->used_row_count; row++) {
        uint32_t excitatory = 0, inhibitory = 0;
        for (uint32_t column = 0; column < reference->column_count; column++, i++) {
            excitatory += expected[DMNN_TILE_EXCITE][i];
            inhibitory += expected[DMNN_TILE_INHIBIT][i];
        }
        expected[DMNN_TILE_EXCITATORY][row] = is_sum ? excitatory : excitatory > 0;
        expected[DMNN_TILE_INHIBITORY][row] = is_sum ? inhibitory : inhibitory > 0;
        stored[row] =
            (uint8_t)((is_first_tile(reference) ? 0 : stored[row]) | (excitatory > 0) | (inhibitory > 0) << 1);
        expected[DMNN_TILE_LINES][row] = stored[row];
    }
}

// The two registers behind the synapses take the previous clock's values. Also clears every other definition.
static void clock_neurons(dmnn_tile_reference *reference) {
    const bool is_sum = reference->image->shape.neuron == DMNN_NEURON_SUM;
    const bool had_lines = reference->is_defined[DMNN_TILE_EXCITATORY], has_lines = reference->strobes.net_enable;
    const dmnn_tile_signal total = is_sum ? DMNN_TILE_ACCUMULATOR : DMNN_TILE_COUNTER;
    if (had_lines)
        accumulate_lines(reference, is_sum);
    if (has_lines)
        register_lines(reference, is_sum);
    memset(reference->is_defined, 0, sizeof reference->is_defined);
    reference->is_defined[DMNN_TILE_EXCITATORY] = reference->is_defined[DMNN_TILE_INHIBITORY] = has_lines;
    reference->is_defined[DMNN_TILE_LINES] = has_lines && !is_sum;
    reference->is_defined[total] = had_lines || has_lines;
    memcpy(reference->expected[total], reference->accumulators, reference->used_row_count * sizeof(int32_t));
}

// A strobe that the schedule allows may be high or low; any other must be low.
static bool accept_strobe(dmnn_tile_reference *reference, dmnn_tile_signal signal, bool is_high, bool is_allowed) {
    if (!is_allowed)
        expect_scalar(reference, signal, false);
    return is_high && is_allowed;
}

void dmnn_tile_reference_step(dmnn_tile_reference *reference, dmnn_tile_strobes strobes) {
    const dmnn_tile_cursor *cursor = &reference->cursor;
    const dmnn_layer *layer = &reference->layer;
    clock_neurons(reference);
    advance_cursor(reference);
    const dmnn_tile_phase phase = cursor->phase;
    const bool was_enabled = reference->strobes.net_enable;
    const bool is_in_window = was_enabled && cursor->window_clock < layer->window_length;
    reference->strobes = (dmnn_tile_strobes){
        accept_strobe(reference, DMNN_TILE_INTAKE_VALID, strobes.intake_valid, phase == DMNN_PHASE_INTAKE),
        accept_strobe(reference, DMNN_TILE_NET_ENABLE, strobes.net_enable,
                      phase == DMNN_PHASE_WINDOWS && !was_enabled) ||
            is_in_window,
        accept_strobe(reference, DMNN_TILE_OUTPUT_VALID, strobes.output_valid,
                      phase == DMNN_PHASE_POOL || phase == DMNN_PHASE_STORE)};
    if (reference->strobes.intake_valid)
        expect_scalar(reference, DMNN_TILE_INTAKE_VALUE, reference->units[cursor->value_index]);
    if (reference->strobes.output_valid)
        expect_scalar(reference, DMNN_TILE_OUTPUT_VALUE,
                      phase == DMNN_PHASE_POOL ? reference->pooled_map[cursor->value_index]
                                               : dmnn_get_neuron_model(layer)->get_count(
                                                     layer, reference->accumulators[cursor->value_index]));
    if (!reference->strobes.net_enable)
        return;
    if (!is_in_window)
        load_next_tile(reference);
    expect_scalar(reference, DMNN_TILE_NET_ENABLE, true);
    expect_scalar(reference, DMNN_TILE_FIRST_TILE, is_first_tile(reference));
    expect_scalar(reference, DMNN_TILE_LAST_TILE, is_last_tile(reference));
    settle_tile(reference);
    for (dmnn_tile_signal signal = DMNN_TILE_BUFFER; signal < DMNN_TILE_EXCITATORY; signal++)
        reference->is_defined[signal] = true;
}

const uint32_t *dmnn_tile_reference_read(const dmnn_tile_reference *reference, dmnn_tile_signal signal) {
    return reference->is_defined[signal] ? reference->expected[signal] : NULL;
}

const dmnn_tile_cursor *dmnn_tile_reference_get_cursor(const dmnn_tile_reference *reference) {
    return &reference->cursor;
}

dmnn_tile_reference *dmnn_tile_reference_new(const dmnn_image *image, const dmnn_batch *batch, dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    dmnn_tile_reference *reference = dmnn_calloc(1, sizeof *reference, error);
    if (!reference)
        return NULL;
    reference->image = image;
    reference->batch = batch;
    reference->row_count = shape->core.capacity[DMNN_CAPACITY_ROWS];
    reference->column_count = shape->core.capacity[DMNN_CAPACITY_COLUMNS];
    const size_t synapse_count = (size_t)reference->row_count * reference->column_count;
    const size_t scratch_size = dmnn_shape_get_patch_scratch_size(shape);
    if (!(reference->sources = dmnn_source_table_new(shape, error)) ||
        !(reference->units = dmnn_calloc(dmnn_shape_get_unit_offset(shape, shape->layers), sizeof(uint16_t), error)) ||
        !(reference->pooled_map = dmnn_calloc(2 * scratch_size, sizeof(uint16_t), error)) ||
        !(reference->line_memory = dmnn_calloc(dmnn_get_window_length(shape->bits), reference->row_count, error)) ||
        !(*reference->expected = dmnn_calloc(DMNN_TILE_SIGNAL_COUNT * synapse_count, sizeof(uint32_t), error))) {
        dmnn_tile_reference_free(reference);
        return NULL;
    }
    reference->patch = reference->pooled_map + scratch_size;
    for (dmnn_tile_signal signal = 1; signal < DMNN_TILE_SIGNAL_COUNT; signal++)
        reference->expected[signal] = reference->expected[signal - 1] + synapse_count;
    begin_pattern(reference, 0);
    return reference;
}

void dmnn_tile_reference_free(dmnn_tile_reference *reference) {
    if (!reference)
        return;
    free(reference->sources);
    free(reference->units);
    free(reference->pooled_map);
    free(reference->line_memory);
    free(*reference->expected);
    free(reference);
}
