// The fast engine behind the engine interface, and its choice of instruction set.
#include <stdlib.h>
#include <string.h>

#include "model/engine/convolution.h"
#include "model/engine/fast/fast.h"
#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "model/util/macros.h"

enum { BUDGET = 384 << 20 };

static bool run_batch(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error) {
    const double start_time = dmnn_get_monotonic_seconds();
    const bool ok = !batch->patterns || dmnn_fast_run((fast_engine *)engine, batch, error);
    engine->seconds += dmnn_get_monotonic_seconds() - start_time;
    return ok;
}

static void close_engine(dmnn_engine *engine) {
    fast_engine *self = (fast_engine *)engine;
    dmnn_fast_plan_free(&self->plan);
    free(self->scratch);
    free(self);
}

#if defined __x86_64__
#define CPU_HAS(feature) __builtin_cpu_supports(feature)
#else
#define CPU_HAS(feature) false
#endif

static bool choose_kernels(fast_engine *self, dmnn_error *error) {
    const struct {
        const char *name;
        const fast_kernels *kernels;
        bool is_supported;
    } sets[] = {{"avx512", &dmnn_fast_avx512, CPU_HAS("avx512vl")},
                {"avx2", &dmnn_fast_avx2, CPU_HAS("avx2")},
                {"baseline", &dmnn_fast_baseline, true}};
    const char *requested = getenv("DMNN_SIMD");
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(sets); i++)
        if (requested && *requested ? strcmp(requested, sets[i].name) == 0 : sets[i].is_supported) {
            self->kernels = sets[i].kernels;
            return sets[i].is_supported ||
                   DMNN_FAIL(error, "DMNN_SIMD is %s, which this processor lacks", sets[i].name);
        }
    return DMNN_FAIL(error, "DMNN_SIMD is '%s'; it can be baseline, avx2 or avx512", requested);
}

static bool choose_method(fast_engine *self, dmnn_error *error) {
    const bool possible = self->plan.shape.neuron == DMNN_NEURON_SUM
                              ? dmnn_fast_get_table_bytes(&self->plan) <= self->budget
                              : dmnn_fast_can_schedule(&self->plan, self->budget);
    const char *requested = getenv("DMNN_METHOD");
    if (!requested || !*requested)
        self->method = possible ? FAST_CHEAPEST : FAST_STREAMS;
    else if (strcmp(requested, "streams") == 0)
        self->method = FAST_STREAMS;
    else if (strcmp(requested, "pulses") == 0)
        self->method = FAST_PRECOMPUTED;
    else
        return DMNN_FAIL(error, "DMNN_METHOD is '%s'; it can be streams or pulses", requested);
    return possible || self->method == FAST_STREAMS ||
           DMNN_FAIL(error, "DMNN_METHOD is pulses, but a layer of %u is too wide for it", self->plan.widest);
}

// The memory for tables, which the layers of a convolutional network share.
typedef struct {
    size_t bytes;
    const dmnn_shape *network_shape;
} memory_budget;

// Half is divided by synapse count and half by layer count, so that a whole network gets all of it.
static size_t get_budget_share(const memory_budget *budget, const dmnn_shape *part) {
    const dmnn_shape *whole = budget->network_shape;
    const double synapse_fraction =
        (double)dmnn_shape_get_synapse_count(part) / (double)dmnn_shape_get_synapse_count(whole);
    return (size_t)((double)budget->bytes * (synapse_fraction + part->layers / (double)whole->layers) / 2);
}

static dmnn_engine *open_dense(const dmnn_image *image, const void *budget, dmnn_error *error) {
    const double start_time = dmnn_get_monotonic_seconds();
    fast_engine *self = dmnn_calloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->budget = get_budget_share(budget, &image->shape);
    if (!choose_kernels(self, error) || !dmnn_fast_plan(&self->plan, image, error) || !choose_method(self, error)) {
        close_engine(&self->engine);
        return NULL;
    }
    self->engine =
        (dmnn_engine){.run = run_batch, .close = close_engine, .seconds = dmnn_get_monotonic_seconds() - start_time};
    return &self->engine;
}

dmnn_engine *dmnn_fast_open_within(const dmnn_image *image, size_t budget, dmnn_error *error) {
    return dmnn_open_with_convolution(image, open_dense, &(memory_budget){budget, &image->shape}, error);
}

dmnn_engine *dmnn_fast_open(const dmnn_image *image, dmnn_error *error) {
    return dmnn_fast_open_within(image, BUDGET, error);
}
