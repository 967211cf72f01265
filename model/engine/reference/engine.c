// The reference behind the engine interface, pipelined as the hardware is.
#include <stdlib.h>

#include "model/engine/convolution.h"
#include "model/engine/reference/reference.h"
#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "model/util/macros.h"

typedef struct {
    dmnn_engine engine;
    dmnn_reference *network;
} reference_engine;

void dmnn_reference_collect(const dmnn_reference *network, const dmnn_batch *batch, size_t iteration) {
    const dmnn_shape *shape = &network->shape;
    for (uint32_t layer = 1; layer <= shape->layers; layer++) {
        uint16_t *counts = dmnn_batch_get_counts(batch, shape, iteration - layer, layer);
        const dmnn_body *neurons = network->units + dmnn_shape_get_unit_offset(shape, layer);
        for (uint32_t neuron = 0; counts && neuron < shape->size[layer]; neuron++)
            counts[neuron] = neurons[neuron].buffer.value;
    }
}

static bool run_batch(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error) {
    (void)error;
    dmnn_reference *network = ((reference_engine *)engine)->network;
    const dmnn_shape *shape = &network->shape;
    const double start_time = dmnn_get_monotonic_seconds();
    for (size_t iteration = 0; batch->patterns && iteration < batch->patterns + shape->layers; iteration++) {
        for (uint32_t clock = 0; iteration && clock < dmnn_get_window_length(shape->bits); clock++)
            dmnn_reference_step(network);
        dmnn_reference_new_iter(network, batch->inputs + DMNN_MIN(iteration, batch->patterns - 1) * shape->size[0]);
        dmnn_reference_collect(network, batch, iteration);
    }
    engine->seconds += dmnn_get_monotonic_seconds() - start_time;
    return true;
}

static void close_engine(dmnn_engine *engine) {
    dmnn_reference_free(((reference_engine *)engine)->network);
    free(engine);
}

static dmnn_engine *open_dense(const dmnn_image *image, const void *context, dmnn_error *error) {
    (void)context;
    reference_engine *self = dmnn_calloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (reference_engine){{.run = run_batch, .close = close_engine}, dmnn_reference_new(image, error)};
    if (self->network)
        return &self->engine;
    free(self);
    return NULL;
}

dmnn_engine *dmnn_reference_open(const dmnn_image *image, dmnn_error *error) {
    return dmnn_open_with_convolution(image, open_dense, NULL, error);
}
