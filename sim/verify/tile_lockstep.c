#include "sim/verify/tile_lockstep.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/driver/folded_core.h"
#include "sim/verify/tile_reference.h"

typedef struct {
    dmnn_rtl_options caller_options; // with the caller's observer
    const dmnn_shape *shape;
    dmnn_tile_reference *reference;
    dmnn_mismatch mismatch;
} lockstep_state;

// Such as "layer 1, tile 2 (neurons 0 to 3, columns 8 to 11), neuron 1, synapse 9". A column outside the layer's
// fan-in is padding.
static dmnn_string_buffer describe_tile(const dmnn_shape *shape, const dmnn_tile_cursor *cursor,
                                        const dmnn_mismatch *mismatch) {
    const uint32_t rows = shape->core.capacity[DMNN_CAPACITY_ROWS],
                   columns = shape->core.capacity[DMNN_CAPACITY_COLUMNS];
    const dmnn_layer layer = dmnn_shape_get_layer(shape, cursor->layer);
    dmnn_string_buffer text = dmnn_string_format("layer %u", cursor->layer);
    if (layer.kernel)
        dmnn_string_append(&text, ", position %zu", cursor->position);
    if (cursor->first_column + (int32_t)columns <= 0) {
        dmnn_string_append(&text, ", before the first tile of neuron %u", cursor->first_neuron);
        return text;
    }
    dmnn_string_append(&text, ", tile %u (neurons %u to %u, columns %d to %d)", cursor->tile, cursor->first_neuron,
                       DMNN_MIN(cursor->first_neuron + rows, layer.neuron_count) - 1, DMNN_MAX(cursor->first_column, 0),
                       DMNN_MIN(cursor->first_column + (int32_t)columns - 1, (int32_t)layer.input_count));
    const dmnn_tile_scope scope = dmnn_tile_signal_get_scope(mismatch->tile_signal);
    const uint32_t index = mismatch->index;
    if (scope == DMNN_TILE_PER_COLUMN)
        dmnn_string_append(&text, ", column %d", cursor->first_column + (int32_t)index);
    else if (scope == DMNN_TILE_PER_SYNAPSE)
        dmnn_string_append(&text, ", neuron %u, synapse %d", cursor->first_neuron + index / columns,
                           cursor->first_column + (int32_t)(index % columns));
    else if (scope == DMNN_TILE_PER_ROW)
        dmnn_string_append(&text, ", neuron %u", cursor->first_neuron + index);
    else if (mismatch->tile_signal == DMNN_TILE_OUTPUT_VALUE)
        dmnn_string_append(&text, ", neuron %zu", cursor->first_neuron + cursor->value_index);
    return text;
}

static dmnn_string_buffer describe_location(const lockstep_state *state, const dmnn_tile_cursor *cursor) {
    switch (cursor->phase) {
    case DMNN_PHASE_INTAKE:
        return dmnn_string_format("input %zu", cursor->value_index);
    case DMNN_PHASE_POOL:
        return dmnn_string_format("layer %u, pooled input %zu", cursor->layer, cursor->value_index);
    case DMNN_PHASE_DONE:
        return dmnn_string_format("after the batch");
    default:
        return describe_tile(state->shape, cursor, &state->mismatch);
    }
}

static bool fail_with_mismatch(const lockstep_state *state, dmnn_error *error) {
    const dmnn_tile_cursor *cursor = dmnn_tile_reference_get_cursor(state->reference);
    const dmnn_mismatch *mismatch = &state->mismatch;
    const uint32_t window_length = dmnn_get_window_length(state->shape->bits);
    const dmnn_string_buffer phase =
        cursor->window_clock < window_length
            ? dmnn_string_format("%u of %u in its window", cursor->window_clock + 1, window_length)
            : dmnn_string_format("between windows");
    return DMNN_FAIL_HARDWARE(error, "pattern %zu, clock %" PRIu64 " (%s), %s: %s is %d, expected %d; see %s",
                              mismatch->pattern, mismatch->clock, phase.text, describe_location(state, cursor).text,
                              dmnn_tile_signal_get_name(mismatch->tile_signal), (int32_t)mismatch->actual,
                              (int32_t)mismatch->expected, dmnn_tile_signal_get_drivers(mismatch->tile_signal));
}

static bool compare_clock(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    lockstep_state *state = context;
    const dmnn_rtl_options *caller = &state->caller_options;
    if (caller->observe && !caller->observe(caller->context, rtl, error))
        return false;
    if (!rtl->batch)
        return true;
    dmnn_tile_reference_step(state->reference, dmnn_read_tile_strobes(rtl->tile_probe));
    for (dmnn_tile_signal signal = 0; signal < DMNN_TILE_SIGNAL_COUNT; signal++) {
        const uint32_t *expected = dmnn_tile_reference_read(state->reference, signal);
        if (!expected)
            continue;
        const uint32_t *actual = dmnn_tile_probe_read_all(rtl->tile_probe, signal);
        for (uint32_t i = 0, count = dmnn_tile_signal_get_instance_count(signal, state->shape); i < count; i++)
            if (actual[i] != expected[i] && expected[i] != DMNN_TILE_UNDEFINED) {
                const dmnn_tile_cursor *cursor = dmnn_tile_reference_get_cursor(state->reference);
                state->mismatch = (dmnn_mismatch){.found = true,
                                                  .clock = rtl->bus.clocks - 1,
                                                  .pattern = DMNN_MIN(cursor->pattern, rtl->batch->patterns - 1),
                                                  .signal = DMNN_SIGNAL_COUNT,
                                                  .layer = cursor->layer,
                                                  .index = i,
                                                  .expected = expected[i],
                                                  .actual = actual[i],
                                                  .tile_signal = signal};
                return fail_with_mismatch(state, error);
            }
    }
    return true;
}

static bool compare_results(const lockstep_state *state, const dmnn_batch *batch, const uint16_t *expected,
                            dmnn_error *error) {
    const dmnn_tile_cursor *cursor = dmnn_tile_reference_get_cursor(state->reference);
    const uint32_t output_count = dmnn_outputs(state->shape);
    if (cursor->phase != DMNN_PHASE_DONE)
        return DMNN_FAIL_HARDWARE(error,
                                  "the results came before pattern %zu had finished layer %u; see dmnn_sequencer.v",
                                  cursor->pattern, cursor->layer);
    for (size_t i = 0; i < batch->patterns * output_count; i++)
        if (batch->counts[i] != expected[i])
            return DMNN_FAIL_HARDWARE(
                error,
                "pattern %zu, layer %u, neuron %zu: RESULT on the bus is %u, but output_value was "
                "%u; see dmnn_result_packer.v and dmnn_folded_coprocessor.v",
                i / output_count, state->shape->layers, i % output_count, batch->counts[i], expected[i]);
    return true;
}

bool dmnn_run_tile_lockstep(dmnn_rtl_engine *rtl, const dmnn_image *image, const dmnn_batch *batch,
                            dmnn_mismatch *mismatch, dmnn_error *error) {
    lockstep_state state = {.caller_options = rtl->options, .shape = &image->shape};
    rtl->options.observe = compare_clock;
    rtl->options.context = &state;
    const dmnn_batch expected = {batch->patterns, batch->inputs,
                                 dmnn_calloc(batch->patterns * dmnn_outputs(&image->shape), sizeof(uint16_t), error)};
    state.reference = expected.counts ? dmnn_tile_reference_new(image, &expected, error) : NULL;
    const bool ok = state.reference && dmnn_rtl_load(rtl, image, error) &&
                    rtl->engine.run(&rtl->engine, batch, error) &&
                    compare_results(&state, batch, expected.counts, error);
    if (mismatch)
        *mismatch = state.mismatch;
    rtl->options = state.caller_options;
    dmnn_tile_reference_free(state.reference);
    free(expected.counts);
    return ok;
}
