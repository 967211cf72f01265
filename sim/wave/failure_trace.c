#include "sim/wave/failure_trace.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "registers.h"
#include "sim/verify/lockstep.h"
#include "sim/wave/recorder.h"
#include "sim/wave/tile_signals.h"

// Checks the bus, which lockstep does not compare clock by clock.
typedef struct {
    const wave_run *run;
    const uint16_t *expected_counts;
    size_t result_word_count; // read so far
    bool accessing;
    wave_fault fault; // the first wrong word; until there is one, the latest access
} fault_finder;

static void check_result_word(fault_finder *self, uint32_t word, uint64_t clock) {
    const dmnn_shape *shape = &self->run->image->shape;
    const uint32_t outputs = dmnn_outputs(shape), words_per_pattern = dmnn_get_packed_word_count(outputs, shape->bits);
    const uint32_t first_output =
        (uint32_t)(self->result_word_count % words_per_pattern) * dmnn_get_values_per_word(shape->bits);
    const uint16_t *counts = self->expected_counts + self->result_word_count++ / words_per_pattern * outputs;
    const uint32_t expected = dmnn_pack_word(counts + first_output, outputs - first_output, shape->bits);
    uint16_t actual_counts[32]; // the bits above the last count are undefined
    dmnn_unpack_word(word, actual_counts, outputs - first_output, shape->bits);
    if (dmnn_pack_word(actual_counts, outputs - first_output, shape->bits) != expected)
        self->fault = (wave_fault){.clock = clock, .signal = WAVE_RDATA, .expected = expected};
}

static bool observe_bus(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    (void)error;
    fault_finder *self = context;
    const dmnn_axi_pins *pins = &rtl->bus.pins;
    const bool accessing = pins->arvalid || pins->awvalid;
    if (self->fault.signal != WAVE_ANY)
        return true;
    const bool is_cleanup = pins->awvalid && pins->awaddr == DMNN_REG_IRQ_ENABLE && !pins->wdata; // after a timeout
    if (accessing && !self->accessing && !is_cleanup)
        self->fault.clock = rtl->bus.clocks - 1;
    self->accessing = accessing;
    if (pins->rvalid && !pins->arvalid && !pins->rresp && pins->araddr == DMNN_REG_RESULT)
        check_result_word(self, pins->rdata, rtl->bus.clocks - 1);
    return true;
}

static dmnn_rtl_engine *create_observed_rtl(const wave_run *run, dmnn_observer *observe, void *context,
                                            dmnn_error *error) {
    dmnn_rtl_options options = run->rtl;
    options.probed = true;
    options.observe = observe;
    options.context = context;
    return dmnn_rtl_new(&run->image->shape, &options, error);
}

static bool find_fault(fault_finder *self, const dmnn_batch *batch, dmnn_error *error) {
    const wave_run *run = self->run;
    dmnn_rtl_engine *rtl = create_observed_rtl(run, observe_bus, self, error);
    if (!rtl)
        return false;
    dmnn_mismatch mismatch;
    const bool passed = dmnn_run_lockstep(rtl, run->image, batch, &mismatch, error);
    if (mismatch.found && self->fault.signal == WAVE_ANY)
        self->fault = rtl->tile_probe ? wave_convert_tile_mismatch(&mismatch, &rtl->shape)
                                      : (wave_fault){mismatch.clock, mismatch.signal, mismatch.layer, mismatch.index,
                                                     mismatch.expected};
    dmnn_engine_close(&rtl->engine);
    return !passed || DMNN_FAIL(error, "the failure does not recur in a new run of these patterns");
}

static bool stop_at_clock(void *clock, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    return rtl->bus.clocks - 1 < *(const uint64_t *)clock || DMNN_FAIL(error, "the requested clock is reached");
}

static int8_t read_pulse(const dmnn_rtl_engine *rtl, uint32_t layer, uint32_t index) {
    if (rtl->tile_probe)
        return (int8_t)(dmnn_tile_probe_read(rtl->tile_probe, DMNN_TILE_EXCITE, index) -
                        dmnn_tile_probe_read(rtl->tile_probe, DMNN_TILE_INHIBIT, index));
    return (int8_t)(dmnn_probe_read(rtl->probe, DMNN_EXCITE, layer, index) -
                    dmnn_probe_read(rtl->probe, DMNN_INHIBIT, layer, index));
}

// For a neuron's fault, sets `fault->pulses` to `pulses`, sampled on the clock that determines the faulty value.
static bool sample_pulses(const wave_run *run, wave_fault *fault, int8_t *pulses, dmnn_error *error) {
    const dmnn_shape *shape = &run->image->shape;
    if (fault->signal == WAVE_ANY || wave_signals[fault->signal].scope != WAVE_UNIT || fault->layer == 0)
        return true;
    const bool is_total = fault->signal == DMNN_ACCUMULATOR || fault->signal == DMNN_COUNTER,
               is_folded = dmnn_shape_is_folded(shape);
    uint64_t clock = fault->clock - is_total - is_folded; // the folded core also registers the lines
    dmnn_rtl_engine *rtl = create_observed_rtl(run, stop_at_clock, &clock, error);
    if (!rtl)
        return false;
    dmnn_error stop_reason;
    wave_drive_rtl(run, rtl, &stop_reason);
    const uint32_t column_count = is_folded ? wave_get_tile_columns(shape) : dmnn_shape_get_fan_in(shape, fault->layer);
    for (uint32_t column = 0; column < column_count; column++)
        pulses[column] = read_pulse(rtl, fault->layer, fault->index * column_count + column);
    fault->pulses = pulses;
    dmnn_engine_close(&rtl->engine);
    return true;
}

static bool record_and_save(wave_request request, const char *view, const wave_files *files, dmnn_error *error) {
    wave_trace trace;
    if (!wave_view_read(view, &request.view, error) || !wave_trace_record(&trace, &request, error))
        return false;
    const bool ok = wave_save_trace(&trace, files, error);
    wave_trace_release(&trace);
    return ok;
}

bool wave_save_failure(const wave_run *run, const wave_files *files, dmnn_error *error) {
    const size_t result_count = run->patterns * dmnn_outputs(&run->image->shape);
    uint16_t *counts = dmnn_calloc(2 * result_count, sizeof *counts, error); // expected, then actual
    int8_t *pulses = dmnn_calloc(DMNN_MAX_LAYER_WIDTH + 1, sizeof *pulses, error);
    fault_finder self = {.run = run, .expected_counts = counts, .fault.signal = WAVE_ANY};
    const bool ok = counts && pulses && wave_predict_counts(run, run->patterns, counts, NULL, error) &&
                    find_fault(&self, &(dmnn_batch){run->patterns, run->inputs, counts + result_count, NULL}, error) &&
                    sample_pulses(run, &self.fault, pulses, error) &&
                    record_and_save((wave_request){.run = *run, .fault = &self.fault},
                                    self.fault.signal < WAVE_ACLK ? "mismatch" : "bus", files, error);
    free(pulses);
    free(counts);
    return ok;
}

bool wave_save_bus_failure(const wave_run *run, uint64_t clock, const wave_files *files, dmnn_error *error) {
    const wave_fault fault = {.clock = clock, .signal = WAVE_ANY};
    return record_and_save((wave_request){.run = *run, .fault = &fault}, "bus", files, error);
}

bool wave_save_neuron(const wave_run *run, const dmnn_net *net, uint32_t layer, uint32_t neuron, uint32_t position,
                      const wave_files *files, dmnn_error *error) {
    return record_and_save(
        (wave_request){.run = *run, .net = net, .layer = layer, .neuron = neuron, .position = position}, "neuron",
        files, error);
}
