#include "sim/engines/pool.h"

#include <omp.h>
#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "model/util/macros.h"
#include "model/util/parallel_error.h"
#include "sim/rtl.h"

// Each batch refills the pipeline. Shapes that are slow to simulate accept 1/64 more clocks to use more threads.
size_t dmnn_pool_get_batch_size(const dmnn_shape *shape) {
    const size_t max_size = 1024;
    const bool slow = dmnn_estimate_rtl_seconds(shape, max_size) - dmnn_estimate_rtl_seconds(shape, 0) > 1;
    if (slow && dmnn_shape_is_folded(shape)) // it has no pipeline to refill
        return 4;
    return slow ? DMNN_MIN((size_t)64 * shape->layers, max_size) : max_size;
}

typedef struct {
    dmnn_engine engine;
    size_t batch_size, input_count, output_count;
    uint64_t download_clocks;
    uint32_t copy_count;
    dmnn_engine *copies[];
} engine_pool;

static bool run_batch(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error) {
    engine_pool *self = (engine_pool *)engine;
    if (batch->hidden)
        return DMNN_FAIL(error, "hidden counts do not reach the bus");
    const double start_time = dmnn_get_monotonic_seconds();
    dmnn_parallel_error failure = DMNN_PARALLEL_ERROR_INIT(error);
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(self->copy_count)
    for (size_t first = 0; first < batch->patterns; first += self->batch_size) {
        dmnn_engine *copy = self->copies[omp_get_thread_num()];
        const dmnn_batch part = {DMNN_MIN(batch->patterns - first, self->batch_size),
                                 batch->inputs + first * self->input_count, batch->counts + first * self->output_count,
                                 NULL};
        dmnn_error thread_error;
        if (first < failure.job && !copy->run(copy, &part, &thread_error))
            dmnn_parallel_error_record(&failure, first, &thread_error);
    }
    engine->seconds += dmnn_get_monotonic_seconds() - start_time;
    engine->clocks = self->download_clocks;
    for (uint32_t i = 0; i < self->copy_count; i++)
        engine->clocks += self->copies[i]->clocks - self->download_clocks;
    return dmnn_parallel_error_is_clear(&failure);
}

static void close_pool(dmnn_engine *engine) {
    engine_pool *self = (engine_pool *)engine;
    for (uint32_t i = 0; i < self->copy_count; i++)
        dmnn_engine_close(self->copies[i]);
    free(self);
}

dmnn_engine *dmnn_pool_open(const dmnn_image *image, dmnn_engine_factory *open, const void *context, size_t patterns,
                            dmnn_error *error) {
    const size_t batch_size = dmnn_pool_get_batch_size(&image->shape),
                 batch_count = DMNN_MAX((size_t)1, (patterns + batch_size - 1) / batch_size);
    const uint32_t copy_count = (uint32_t)DMNN_MIN(batch_count, (size_t)omp_get_max_threads());
    engine_pool *self = dmnn_calloc(1, sizeof *self + copy_count * sizeof(dmnn_engine *), error);
    if (!self)
        return NULL;
    *self = (engine_pool){{.run = run_batch, .close = close_pool},
                          batch_size,
                          image->shape.size[0],
                          dmnn_outputs(&image->shape),
                          0,
                          copy_count};
    dmnn_parallel_error failure = DMNN_PARALLEL_ERROR_INIT(error);
#pragma omp parallel for num_threads(copy_count)
    for (uint32_t i = 0; i < copy_count; i++) {
        dmnn_error thread_error;
        if (!(self->copies[i] = open(image, context, &thread_error)))
            dmnn_parallel_error_record(&failure, i, &thread_error);
    }
    if (!dmnn_parallel_error_is_clear(&failure)) {
        close_pool(&self->engine);
        return NULL;
    }
    for (uint32_t i = 0; i < copy_count; i++)
        self->engine.seconds = DMNN_MAX(self->engine.seconds, self->copies[i]->seconds);
    self->engine.clocks = self->download_clocks = self->copies[0]->clocks;
    return &self->engine;
}
