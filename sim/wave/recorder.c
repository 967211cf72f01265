#include "sim/wave/recorder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "registers.h"

#include "model/util/macros.h"
#include "sim/wave/layout.h"
#include "sim/wave/parallel_sampler.h"
#include "sim/wave/tile_sampler.h"

enum { CLOCKS_BEFORE_FAULT = 4096, CLOCKS_AFTER_FAULT = 256 };

// The payload of an AXI channel from VALID to the response. The wires are undefined after the handshake.
typedef struct {
    bool accepted;
    double value; // NAN when idle
} channel_state;

typedef struct {
    wave_trace *trace;
    wave_sampler *sampler;
    uint64_t first_clock, last_clock; // UINT64_MAX until known
    bool follows_sampler;             // which then sets both
    size_t clock_capacity;
    channel_state awaddr, wdata, araddr;
    bool started; // the simulation ran, and the sampler did not fail
    bool complete, overflowed;
} recorder;

static void sample_channel(channel_state *channel, bool valid, uint32_t value) {
    if (!channel->accepted)
        channel->value = valid ? (double)value : NAN;
}

static void advance_channel(channel_state *channel, bool handshake, uint32_t value, bool response) {
    *channel =
        handshake ? (channel_state){true, value} : (channel_state){channel->accepted && !response, channel->value};
}

static double read_bus_value(const recorder *self, const dmnn_axi_pins *pins, const wave_row *row) {
    const bool loading = self->awaddr.value == DMNN_REG_LOAD && !isnan(self->wdata.value);
    const uint32_t word = loading ? (uint32_t)self->wdata.value : 0;
    uint32_t pin = 0;
    switch (row->signal) {
    case WAVE_WRITING:
        return self->awaddr.value;
    case WAVE_READING:
        return self->araddr.value;
    case WAVE_LOAD_WEIGHT:
        return loading ? wave_decode_value(row->signal, wave_get_shape(self->trace)->bits,
                                           (uint16_t)(word >> DMNN_LOAD_WEIGHT))
                       : NAN;
    case WAVE_LOAD_SEED:
        return loading ? (double)(word >> DMNN_LOAD_SEED) : NAN;
    default:
        memcpy(&pin, (const char *)pins + wave_signals[row->signal].offset, wave_signals[row->signal].size);
        return pin;
    }
}

static double read_row(const recorder *self, const dmnn_rtl_engine *rtl, const wave_row *row) {
    return wave_signals[row->signal].scope == WAVE_BUS ? read_bus_value(self, &rtl->bus.pins, row)
                                                       : self->sampler->read_row(self->sampler, rtl, row);
}

// The references have no controller or bus, so their expected values are known only up to the fault.
static double read_value(const recorder *self, const dmnn_rtl_engine *rtl, const wave_row *row, uint64_t clock) {
    if (!row->expected || wave_signals[row->signal].scope > WAVE_BUS)
        return read_row(self, rtl, row);
    const wave_fault *fault = self->trace->request.fault;
    const uint64_t hold_clocks = row->signal == WAVE_RDATA ? 3 : 1; // wide enough for GTKWave to print a word
    if (clock >= fault->clock)
        return clock < fault->clock + hold_clocks ? (double)fault->expected : NAN;
    wave_row actual_row = *row;
    actual_row.expected = false;
    return read_row(self, rtl, &actual_row);
}

static bool grow_samples(recorder *self) {
    wave_trace *trace = self->trace;
    self->clock_capacity = DMNN_MIN(2 * self->clock_capacity + 1, WAVE_MAX_SAMPLES / trace->row_count);
    double *grown = self->clock_capacity > trace->clock_count
                        ? reallocarray(trace->samples, self->clock_capacity * trace->row_count, sizeof *grown)
                        : NULL;
    trace->samples = grown ? grown : trace->samples;
    self->overflowed = !grown;
    return grown;
}

static bool sample_rows(recorder *self, const dmnn_rtl_engine *rtl, uint64_t clock) {
    wave_trace *trace = self->trace;
    if (trace->clock_count == self->clock_capacity && !grow_samples(self))
        return false;
    double *values = trace->samples + trace->clock_count * trace->row_count;
    for (const wave_row *row = trace->rows; row < trace->rows + trace->row_count; row++)
        *values++ = row->kind == WAVE_SIGNAL_ROW ? read_value(self, rtl, row, clock) : 0;
    trace->first_clock = clock - trace->clock_count++;
    return true;
}

static bool observe_clock(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    recorder *self = context;
    wave_sampler *sampler = self->sampler;
    const dmnn_axi_pins *pins = &rtl->bus.pins;
    const uint64_t clock = rtl->bus.clocks - 1;
    self->started = sampler->begin_clock(sampler, rtl, error);
    if (!self->started)
        return false;
    if (self->follows_sampler && sampler->starts_range)
        self->first_clock = DMNN_MIN(self->first_clock, clock);
    if (self->follows_sampler && sampler->ends_range) // with a margin in which the last counts are legible
        self->last_clock = DMNN_MIN(self->last_clock, clock + 2 + (clock - self->first_clock) / 16);
    sample_channel(&self->awaddr, pins->awvalid, pins->awaddr);
    sample_channel(&self->wdata, pins->wvalid, pins->wdata);
    sample_channel(&self->araddr, pins->arvalid, pins->araddr);
    if (clock >= self->first_clock && !sample_rows(self, rtl, clock))
        return DMNN_FAIL(error, "the trace is full");
    if (sampler->end_clock)
        sampler->end_clock(sampler, rtl);
    const bool write_response = !pins->aresetn || (pins->bvalid && pins->bready);
    const bool read_response = !pins->aresetn || (pins->rvalid && pins->rready);
    advance_channel(&self->awaddr, pins->awvalid && pins->awready, pins->awaddr, write_response);
    advance_channel(&self->wdata, pins->wvalid && pins->wready, pins->wdata, write_response);
    advance_channel(&self->araddr, pins->arvalid && pins->arready, pins->araddr, read_response);
    self->complete = clock >= self->last_clock;
    return !self->complete || DMNN_FAIL(error, "the trace is complete");
}

// The clocks around a fault; or, for the bus, the entire run; or those in which the rows process the patterns.
static void select_clock_range(recorder *self) {
    const wave_request *request = &self->trace->request;
    self->first_clock = self->last_clock = UINT64_MAX;
    if (request->fault) {
        self->first_clock = request->fault->clock - DMNN_MIN(request->fault->clock, (uint64_t)CLOCKS_BEFORE_FAULT);
        self->last_clock = request->fault->clock + CLOCKS_AFTER_FAULT;
    } else if (wave_view_has_subject(&request->view, WAVE_SUBJECT_BUS)) {
        self->first_clock = 0;
    } else {
        self->follows_sampler = true;
    }
}

static bool run_other_engine(const wave_run *run, const dmnn_rtl_options *options, dmnn_error *error) {
    dmnn_engine *engine = run->open_engine(run->image, options, error);
    const bool ok = engine && wave_run_patterns(run, engine, error);
    dmnn_engine_close(engine);
    return ok;
}

// After the last result, the clock runs on until the observer stops it at `last_clock`.
static bool run_rtl(const recorder *self, const dmnn_rtl_options *options, dmnn_error *error) {
    const wave_run *run = &self->trace->request.run;
    dmnn_rtl_engine *rtl = dmnn_rtl_new(&run->image->shape, options, error);
    if (!rtl)
        return false;
    const bool ok = wave_drive_rtl(run, rtl, error);
    while (ok && self->last_clock != UINT64_MAX && dmnn_axi_master_clock(&rtl->bus))
        ;
    dmnn_engine_close(&rtl->engine);
    return ok;
}

static bool run_simulation(recorder *self, dmnn_error *error) {
    wave_trace *trace = self->trace;
    const wave_run *run = &trace->request.run;
    dmnn_rtl_options options = run->rtl;
    options.probed = true;
    options.observe = observe_clock;
    options.context = self;
    const bool finished = run->open_engine ? run_other_engine(run, &options, &trace->stop_reason)
                                           : run_rtl(self, &options, &trace->stop_reason);
    trace->stopped = !finished && !self->complete;
    if (self->overflowed)
        return DMNN_FAIL(error,
                         "the trace exceeds the memory or its limit of %d values; ask for fewer patterns or synapses",
                         WAVE_MAX_SAMPLES);
    if (!self->started) {
        *error = trace->stop_reason;
        return false;
    }
    if (!trace->clock_count)
        return DMNN_FAIL_HARDWARE(error,
                                  "the RTL never reached this view's first clock, but --view bus shows what it did: %s",
                                  trace->stopped ? trace->stop_reason.message : "the run ended");
    return wave_get_start_offset(trace) < trace->clock_count ||
           DMNN_FAIL(error, "--from %u: the trace has clocks %" PRIu64 " to %" PRIu64, trace->request.start_clock,
                     trace->first_clock, trace->first_clock + trace->clock_count - 1);
}

bool wave_trace_record(wave_trace *trace, const wave_request *request, dmnn_error *error) {
    *trace = (wave_trace){.request = *request};
    if (!wave_create_rows(trace, error))
        return false;
    const bool is_folded = dmnn_shape_is_folded(wave_get_shape(trace));
    recorder self = {trace, is_folded ? wave_tile_sampler_new(trace, error) : wave_parallel_sampler_new(trace, error)};
    select_clock_range(&self);
    const bool ok = self.sampler && run_simulation(&self, error);
    if (self.sampler)
        self.sampler->free(self.sampler);
    if (!ok)
        wave_trace_release(trace);
    return ok;
}
