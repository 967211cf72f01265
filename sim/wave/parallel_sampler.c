#include "sim/wave/parallel_sampler.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "sim/verify/reference_probe.h"

typedef struct {
    wave_sampler sampler;
    const wave_trace *trace;
    dmnn_reference *reference;              // only with a fault
    dmnn_moments *predictions;              // per row: the unclamped count of the current window
    dmnn_moments *neuron_inputs;            // scratch
    size_t first_iteration, last_iteration; // the pulses of new_iter that start and end the range
    size_t iteration_count;                 // pulses of new_iter so far
    uint32_t window_clock;                  // enabled clocks since the last one
    bool new_iter, enabled;                 // on this clock
    bool window_start;                      // new_iter was high on the previous clock
} parallel_sampler;

bool wave_parallel_core_has_row(const dmnn_shape *shape, const wave_row *row) {
    const uint32_t probed = wave_is_model_signal(row->signal) ? DMNN_COUNTER : row->signal;
    return probed < DMNN_SIGNAL_COUNT ? dmnn_signal_get_instance_count(probed, shape, row->layer) > 0
                                      : probed == WAVE_PATTERN;
}

static bool begin_clock(wave_sampler *sampler, const dmnn_rtl_engine *rtl, dmnn_error *error) {
    (void)error;
    parallel_sampler *self = (parallel_sampler *)sampler;
    const bool running = rtl->batch || self->iteration_count;
    self->new_iter = running && dmnn_probe_read(rtl->probe, DMNN_NEW_ITER, 0, 0);
    self->enabled = running && dmnn_probe_read(rtl->probe, DMNN_NET_ENABLE, 0, 0);
    sampler->starts_range = self->new_iter && self->iteration_count == self->first_iteration;
    sampler->ends_range = self->new_iter && self->iteration_count == self->last_iteration;
    return true;
}

static void end_clock(wave_sampler *sampler, const dmnn_rtl_engine *rtl) {
    parallel_sampler *self = (parallel_sampler *)sampler;
    const wave_run *run = &self->trace->request.run;
    if (self->reference && self->new_iter)
        dmnn_reference_new_iter(self->reference,
                                run->inputs + DMNN_MIN(self->iteration_count, run->patterns - 1) * rtl->shape.size[0]);
    else if (self->reference && self->enabled)
        dmnn_reference_step(self->reference);
    self->iteration_count += self->new_iter;
    self->window_clock = self->new_iter ? 0 : self->window_clock + self->enabled;
    self->window_start = self->new_iter;
}

// The model uses the host's weights, and the inputs in the RTL's buffers of the previous layer.
static double compute_model_value(parallel_sampler *self, const dmnn_probe *probe, const wave_row *row) {
    const dmnn_image *image = self->trace->request.run.image;
    const dmnn_layer layer = dmnn_shape_get_layer(&image->shape, row->layer);
    dmnn_moments *unclamped = &self->predictions[row - self->trace->rows];
    if (self->window_start) {
        const int16_t *codes = wave_get_neuron_codes(image, row->layer, row->index);
        for (uint32_t i = 0; i < layer.input_count; i++)
            self->neuron_inputs[i].mean = dmnn_probe_read(probe, DMNN_BUFFER, row->layer - 1, i);
        *unclamped = dmnn_get_neuron_model(&layer)->predict_unclamped(&layer, codes, self->neuron_inputs).moments;
    }
    const double fraction = row->signal == WAVE_SIGMA ? 1 : (double)self->window_clock / layer.window_length;
    const dmnn_moments count = wave_interpolate_count(&layer, (dmnn_moments){layer.scale.offset}, *unclamped, fraction);
    if (row->signal == WAVE_ERROR)
        return dmnn_probe_read(probe, DMNN_COUNTER, row->layer, row->index) - count.mean;
    return row->signal == WAVE_MODEL ? count.mean : sqrt(count.variance);
}

static double read_row(wave_sampler *sampler, const dmnn_rtl_engine *rtl, const wave_row *row) {
    parallel_sampler *self = (parallel_sampler *)sampler;
    const wave_request *request = &self->trace->request;
    const size_t pattern = self->iteration_count - row->layer; // wraps while the pipeline fills
    if (row->signal == WAVE_PATTERN)
        return pattern < request->run.patterns ? (double)(request->run.first_pattern + pattern) : NAN;
    if (wave_is_model_signal(row->signal))
        return compute_model_value(self, rtl->probe, row);
    if (row->expected && !rtl->batch && rtl->bus.clocks - 1 < request->fault->clock) // the download
        return NAN;
    return wave_decode_value(row->signal, rtl->shape.bits,
                             row->expected ? dmnn_reference_read(self->reference, row->signal, row->layer, row->index)
                                           : dmnn_probe_read(rtl->probe, row->signal, row->layer, row->index));
}

static void free_sampler(wave_sampler *sampler) {
    parallel_sampler *self = (parallel_sampler *)sampler;
    dmnn_reference_free(self->reference);
    free(self->neuron_inputs);
    free(self->predictions);
    free(self);
}

wave_sampler *wave_parallel_sampler_new(const wave_trace *trace, dmnn_error *error) {
    const wave_request *request = &trace->request;
    const bool shows_layers = wave_view_has_subject(&request->view, WAVE_SUBJECT_LAYERS);
    parallel_sampler *self = dmnn_calloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (parallel_sampler){{begin_clock, end_clock, read_row, free_sampler},
                               trace,
                               .first_iteration = shows_layers ? 0 : request->layer - 1,
                               .last_iteration = request->run.patterns - 1 +
                                                 (shows_layers ? wave_get_shape(trace)->layers : request->layer)};
    if ((self->predictions = dmnn_calloc(trace->row_count, sizeof *self->predictions, error)) &&
        (self->neuron_inputs = dmnn_calloc(DMNN_MAX_LAYER_WIDTH, sizeof *self->neuron_inputs, error)) &&
        (!request->fault || (self->reference = dmnn_reference_new(request->run.image, error))))
        return &self->sampler;
    free_sampler(&self->sampler);
    return NULL;
}
