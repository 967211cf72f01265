#include "sim/verify/lockstep.h"

#include <inttypes.h>
#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/verify/reference_probe.h"
#include "sim/verify/tile_lockstep.h"

typedef struct {
    dmnn_rtl_engine *rtl;
    dmnn_rtl_options caller_options; // with the caller's observer
    dmnn_reference *reference;
    dmnn_batch expected;
    dmnn_mismatch mismatch;
    uint32_t window_clocks_left;
    bool is_first_clock; // of the batch, so only the download has changed the network
    bool compares_synapses;
} lockstep_state;

// Records the mismatch, if there is one.
static bool signal_differs(lockstep_state *state, dmnn_probe_signal signal, uint32_t layer, uint32_t index,
                           uint32_t expected) {
    const dmnn_rtl_engine *rtl = state->rtl;
    const uint32_t actual = dmnn_probe_read(rtl->probe, signal, layer, index);
    if (actual == expected)
        return false;
    // A layer's buffers hold the pattern that the next layer works on.
    const size_t lag = DMNN_MAX(layer + (dmnn_signal_get_scope(signal) >= DMNN_SCOPE_UNIT), 1U);
    const size_t pattern = DMNN_MIN(rtl->iterations - DMNN_MIN(lag, rtl->iterations), rtl->batch->patterns - 1);
    state->mismatch = (dmnn_mismatch){true, rtl->bus.clocks - 1, pattern, signal, layer, index, expected, actual};
    return true;
}

// After the bulk comparison has failed, searches in causal order, so that the mismatch is the cause of the others.
static bool network_differs(lockstep_state *state) {
    const dmnn_shape *shape = &state->rtl->shape;
    if (dmnn_reference_equals_probe(state->reference, state->rtl->probe,
                                    state->is_first_clock || state->compares_synapses))
        return false;
    for (uint32_t layer = 0; layer <= shape->layers; layer++)
        for (dmnn_probe_signal signal = DMNN_SYNAPSE_LFSR; signal < DMNN_SIGNAL_COUNT; signal++)
            for (uint32_t i = 0, count = dmnn_signal_get_instance_count(signal, shape, layer); i < count; i++)
                if (signal_differs(state, signal, layer, i, dmnn_reference_read(state->reference, signal, layer, i)))
                    return true;
    return false;
}

// Every input of the signal's logic equals the reference, so the fault is in that logic.
static dmnn_string_buffer get_suspect_files(const lockstep_state *state) {
    const dmnn_probe_signal signal = state->mismatch.signal;
    if (state->is_first_clock && signal == DMNN_WEIGHT && state->rtl->options.frozen_image)
        return dmnn_string_format("dmnn_synaptic_array.vh and dmnn_synapse.v, which unpack WEIGHTS");
    if (state->is_first_clock && (signal == DMNN_SYNAPSE_LFSR || signal == DMNN_WEIGHT || signal == DMNN_BODY_LFSR))
        return dmnn_string_format("dmnn_register.v and dmnn_loader.v, which take the download");
    if (signal == DMNN_BUFFER && state->mismatch.layer == 0)
        return dmnn_string_format("dmnn_input_body.v and the pattern's path from the bus through dmnn_memory.v");
    return dmnn_signal_get_drivers(signal, &state->rtl->shape);
}

static bool fail_with_mismatch(const lockstep_state *state, dmnn_error *error) {
    const dmnn_mismatch *mismatch = &state->mismatch;
    const dmnn_shape *shape = &state->rtl->shape;
    const uint32_t window_length = dmnn_get_window_length(shape->bits);
    const dmnn_string_buffer phase =
        state->window_clocks_left
            ? dmnn_string_format("%u of %u in its window", window_length + 1 - state->window_clocks_left, window_length)
            : dmnn_string_format(state->is_first_clock ? "after the download" : "between windows");
    return DMNN_FAIL_HARDWARE(
        error, "pattern %zu, clock %" PRIu64 " (%s), %s: %s is %d, expected %d; see %s", mismatch->pattern,
        mismatch->clock, phase.text,
        dmnn_signal_describe_instance(mismatch->signal, shape, mismatch->layer, mismatch->index).text,
        dmnn_signal_get_name(mismatch->signal), (int32_t)mismatch->actual, (int32_t)mismatch->expected,
        get_suspect_files(state).text);
}

// The start of an iteration depends on the bus, so it is taken from the RTL. The reference predicts everything else.
static bool compare_clock(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    lockstep_state *state = context;
    const dmnn_rtl_options *caller = &state->caller_options;
    if (caller->observe && !caller->observe(caller->context, rtl, error))
        return false;
    const dmnn_batch *batch = rtl->batch;
    if (!batch)
        return true;
    const size_t iteration_count = batch->patterns + rtl->shape.layers;
    const bool may_start = !state->window_clocks_left && rtl->iterations < iteration_count;
    if (signal_differs(state, DMNN_NET_ENABLE, 0, 0, state->window_clocks_left > 0) ||
        (!may_start && signal_differs(state, DMNN_NEW_ITER, 0, 0, 0)) || network_differs(state))
        return fail_with_mismatch(state, error);
    state->is_first_clock = false;
    if (state->window_clocks_left) {
        dmnn_reference_step(state->reference);
        state->window_clocks_left--;
    } else if (dmnn_probe_read(rtl->probe, DMNN_NEW_ITER, 0, 0)) {
        // The last pattern stays in the input bodies while the pipeline drains.
        const size_t pattern = DMNN_MIN(rtl->iterations, batch->patterns - 1);
        dmnn_reference_new_iter(state->reference, batch->inputs + pattern * rtl->shape.size[0]);
        dmnn_reference_collect(state->reference, &state->expected, rtl->iterations);
        state->window_clocks_left = rtl->iterations + 1 < iteration_count ? dmnn_get_window_length(rtl->shape.bits) : 0;
    }
    return true;
}

static bool compare_results(const lockstep_state *state, const dmnn_batch *batch, dmnn_error *error) {
    const dmnn_shape *shape = &state->rtl->shape;
    const uint32_t output_count = dmnn_outputs(shape);
    if (batch->patterns && state->rtl->iterations != batch->patterns + shape->layers)
        return DMNN_FAIL_HARDWARE(error,
                                  "the results came after %zu pulses of new_iter, expected %zu; see dmnn_controller.v",
                                  state->rtl->iterations, batch->patterns + shape->layers);
    for (size_t i = 0; i < batch->patterns * output_count; i++)
        if (batch->counts[i] != state->expected.counts[i])
            return DMNN_FAIL_HARDWARE(error,
                                      "pattern %zu, layer %u, neuron %zu: RESULT on the bus is %u, but the buffer held "
                                      "%u; see last_result and results in dmnn_coprocessor.v",
                                      i / output_count, shape->layers, i % output_count, batch->counts[i],
                                      state->expected.counts[i]);
    return true;
}

bool dmnn_run_lockstep(dmnn_rtl_engine *rtl, const dmnn_image *image, const dmnn_batch *batch, dmnn_mismatch *mismatch,
                       dmnn_error *error) {
    if (rtl->tile_probe)
        return dmnn_run_tile_lockstep(rtl, image, batch, mismatch, error);
    lockstep_state state = {.rtl = rtl,
                            .caller_options = rtl->options,
                            .expected.patterns = batch->patterns,
                            .is_first_clock = true,
                            .compares_synapses = dmnn_shape_get_synapse_count(&rtl->shape) <= DMNN_LOCKSTEP_SYNAPSES};
    rtl->options.observe = compare_clock;
    rtl->options.context = &state;
    state.expected.counts = dmnn_calloc(batch->patterns * dmnn_outputs(&rtl->shape), sizeof(uint16_t), error);
    state.reference = state.expected.counts ? dmnn_reference_new(image, error) : NULL;
    const bool ok = state.reference && dmnn_rtl_load(rtl, image, error) &&
                    rtl->engine.run(&rtl->engine, batch, error) && compare_results(&state, batch, error);
    if (mismatch)
        *mismatch = state.mismatch;
    rtl->options = state.caller_options;
    dmnn_reference_free(state.reference);
    free(state.expected.counts);
    return ok;
}
