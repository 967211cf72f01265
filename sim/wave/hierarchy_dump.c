#include "sim/wave/hierarchy_dump.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "sim/wave/gtkw_writer.h"

enum {
    // Each download word changes a layer's entire shift register, so its dump grows with the square of the synapses.
    MAX_SYNAPSES_WITH_DOWNLOAD = 1024,
    MAX_VCD_MEGABYTES = 2000,
    WINDOW_HEIGHT = 800, // pixels
};

typedef struct {
    wave_trace *trace;
    dmnn_string_buffer vcd_path;
    bool failed; // the dump itself, with the cause in the trace's stop_reason
} dumper;

static bool is_first_clock(const wave_request *request, const dmnn_rtl_engine *rtl, uint64_t clock) {
    if (request->start_clock)
        return clock >= request->start_clock;
    return rtl->batch || dmnn_shape_get_synapse_count(&rtl->shape) <= MAX_SYNAPSES_WITH_DOWNLOAD;
}

static bool fail_write(const dumper *self, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    return DMNN_FAIL(error, "%s: cannot write: %s", self->vcd_path.text, rtl->shim->get_error(rtl->model));
}

static bool open_dump(const dumper *self, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    return rtl->shim->open_trace(rtl->model, self->vcd_path.text, self->trace->first_clock) ||
           fail_write(self, rtl, error);
}

static bool check_size(const dumper *self, dmnn_error *error) {
    struct stat status;
    return stat(self->vcd_path.text, &status) != 0 || status.st_size / 1000000 < MAX_VCD_MEGABYTES ||
           DMNN_FAIL(error,
                     "--all-signals: %zu clocks from clock %" PRIu64 " reach the limit of %d MB of VCD; give fewer "
                     "patterns, a smaller --bits or a later --from",
                     self->trace->clock_count, self->trace->first_clock, MAX_VCD_MEGABYTES);
}

static bool observe_clock(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    dumper *self = context;
    wave_trace *trace = self->trace;
    const uint64_t clock = rtl->bus.clocks - 1;
    if (!trace->clock_count && !is_first_clock(&trace->request, rtl, clock))
        return true;
    if (!trace->clock_count)
        trace->first_clock = clock;
    self->failed = !(trace->clock_count++ ? check_size(self, error) : open_dump(self, rtl, error));
    return !self->failed;
}

static bool close_dump(const dumper *self, dmnn_rtl_engine *rtl, dmnn_error *error) {
    const wave_trace *trace = self->trace;
    if (self->failed)
        return DMNN_FAIL(error, "%s", trace->stop_reason.message);
    if (trace->clock_count && !rtl->shim->close_trace(rtl->model))
        return fail_write(self, rtl, error);
    if (!trace->clock_count && trace->stopped)
        return DMNN_FAIL_HARDWARE(error, "the RTL stopped before the dump's first clock, which --from sets: %s",
                                  trace->stop_reason.message);
    return trace->clock_count || DMNN_FAIL(error, "--from %u: the run ends at clock %" PRIu64,
                                           trace->request.start_clock, rtl->bus.clocks - 1);
}

static bool write_vcd(dumper *self, dmnn_error *error) {
    wave_trace *trace = self->trace;
    const wave_run *run = &trace->request.run;
    dmnn_rtl_options options = run->rtl;
    options.probed = false;
    options.traced = true;
    options.observe = observe_clock;
    options.context = self;
    dmnn_rtl_engine *rtl = dmnn_rtl_new(&run->image->shape, &options, error);
    if (!rtl)
        return false;
    trace->stopped = !wave_drive_rtl(run, rtl, &trace->stop_reason);
    const bool ok = close_dump(self, rtl, error);
    dmnn_engine_close(&rtl->engine);
    return ok;
}

static bool save_view(const wave_trace *trace, const wave_files *files, dmnn_error *error) {
    dmnn_atomic_file output;
    if (!wave_open_view_file(&output, files, WINDOW_HEIGHT, error))
        return false;
    wave_write_gtkw_hierarchy(trace, output.file);
    return dmnn_atomic_file_commit(&output, error);
}

bool wave_dump_hierarchy(wave_trace *trace, const wave_request *request, const wave_files *files, dmnn_error *error) {
    *trace = (wave_trace){.request = *request};
    dmnn_scratch_directory directory;
    if (!dmnn_scratch_directory_init(&directory, error))
        return false;
    dumper self = {trace, dmnn_get_scratch_path(&directory, WAVE_SCRATCH_VCD)};
    const bool ok =
        write_vcd(&self, error) && wave_save_scratch_vcd(&directory, files, error) && save_view(trace, files, error);
    dmnn_scratch_directory_release(&directory);
    return ok;
}
