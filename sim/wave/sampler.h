// Reads the rows of a trace that lie inside a core. There is one implementation for each core.
#ifndef DMNN_WAVE_SAMPLER_H
#define DMNN_WAVE_SAMPLER_H

#include "model/spec/neuron.h"
#include "sim/wave/trace.h"

typedef struct wave_sampler wave_sampler;
struct wave_sampler {
    // Called on every clock, before and after any reads. The first sets the two flags.
    bool (*begin_clock)(wave_sampler *sampler, const dmnn_rtl_engine *rtl, dmnn_error *error);
    void (*end_clock)(wave_sampler *sampler, const dmnn_rtl_engine *rtl); // may be NULL
    // NAN if the row has no value on this clock. Expected values exist only with a fault, and not for the controller.
    double (*read_row)(wave_sampler *sampler, const dmnn_rtl_engine *rtl, const wave_row *row);
    void (*free)(wave_sampler *sampler);
    // The view's rows start on the first pattern on this clock, or finish the last.
    bool starts_range, ends_range;
};

// The `model` row after `fraction` of a window in which the unclamped count's moments go from `start` to `end`.
static inline dmnn_moments wave_interpolate_count(const dmnn_layer *layer, dmnn_moments start, dmnn_moments end,
                                                  double fraction) {
    const dmnn_neuron_model *model = dmnn_get_neuron_model(layer);
    const dmnn_moments partial = {start.mean + (end.mean - start.mean) * fraction,
                                  fmax(0, start.variance + (end.variance - start.variance) * fraction)};
    return model->clamp_moments ? model->clamp_moments(layer, partial) : partial;
}

#endif
