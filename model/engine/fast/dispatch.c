// Chooses the cheapest method for a batch, and divides its patterns among the threads.
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "model/engine/fast/fast.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum {
    MIN_THREAD_CYCLES = 500000, // CPU cycles of work that repay waking a thread
    STREAMS_SHARE = 12,         // the budget over what kept streams may take; they only pay while a cache holds them
};

// Rounds up to whole cache lines, which also aligns any vector.
static size_t round_to_cache_lines(size_t bytes) {
    return (bytes / 64 + 1) * 64;
}

// Rough CPU cycles for a batch. Only the speed depends on these.
static double estimate_streams_cost(const fast_plan *plan, size_t patterns) {
    const double width = plan->shape.bits - 1, terms = (double)plan->terms;
    const double weight_cost = plan->layers[0].streams ? 0 : terms * width;
    const double pattern = (plan->shape.neuron == DMNN_NEURON_SUM ? 5 : 1.5) * terms + width * plan->input_count;
    return (weight_cost + pattern * (double)patterns) * plan->words / FAST_SLICE_WORDS;
}

static double estimate_pulses_cost(const fast_plan *plan, size_t patterns, uint32_t lanes) {
    const double units = plan->input_count + dmnn_outputs(&plan->shape);
    const double unit = 100 + dmnn_get_window_length(plan->shape.bits) * plan->shape.bits / 2.0;
    return (1.5 * (double)plan->pulses + units * unit) * ceil((double)patterns / lanes);
}

static double estimate_tables_cost(const fast_plan *plan, size_t patterns) {
    const double rows = (double)dmnn_fast_get_table_bytes(plan) / (dmnn_get_window_length(plan->shape.bits) + 1);
    return (rows / 16 + 20) * (double)patterns;
}

static double estimate_precomputation_cost(const fast_plan *plan) {
    const double tables = plan->shape.neuron == DMNN_NEURON_SUM ? (double)dmnn_fast_get_table_bytes(plan) : 0;
    return 8 * (double)plan->pulses + 10 * (double)plan->terms + tables;
}

static void run_block(const fast_plan *plan, fast_kernel *kernel, const dmnn_batch *batch, size_t first,
                      size_t block_size, void *scratch) {
    const dmnn_batch block = dmnn_batch_slice(batch, &plan->shape, first, block_size);
    kernel(plan, &block, scratch);
}

// How a batch is to be run.
typedef struct {
    fast_kernel *kernel;
    double cost;
    size_t scratch_bytes;
    uint32_t block_size; // 0 divides the batch evenly
} batch_method;

static batch_method describe_streams(const fast_engine *self, size_t patterns) {
    return (batch_method){self->kernels->by_streams, estimate_streams_cost(&self->plan, patterns),
                          fast_streams_scratch(&self->plan), 0};
}

// By tables or by pulses, whichever the neuron takes.
static batch_method describe_precomputed(const fast_engine *self, const fast_plan *plan, size_t patterns) {
    const fast_kernels *kernels = self->kernels;
    if (plan->shape.neuron == DMNN_NEURON_SUM)
        return (batch_method){kernels->by_tables, estimate_tables_cost(plan, patterns), fast_tables_scratch(plan), 0};
    return (batch_method){kernels->by_pulses, estimate_pulses_cost(plan, patterns, kernels->lanes),
                          fast_pulses_scratch(plan), kernels->lanes};
}

static bool run_on_threads(fast_engine *self, const fast_plan *plan, batch_method method, const dmnn_batch *batch,
                           dmnn_error *error) {
    const size_t patterns = batch->patterns;
    const double useful_threads = method.cost / MIN_THREAD_CYCLES;
    size_t threads = useful_threads < 2 || omp_in_parallel() ? 1 : (size_t)fmin(useful_threads, omp_get_max_threads());
    const size_t block =
        method.block_size ? method.block_size : DMNN_MIN((patterns - 1) / threads + 1, (size_t)FAST_BLOCK);
    threads = DMNN_MIN(threads, (patterns - 1) / block + 1);

    const size_t bytes = round_to_cache_lines(method.scratch_bytes);
    if (threads * bytes > self->scratch_bytes) {
        free(self->scratch);
        self->scratch = aligned_alloc(64, threads * bytes);
        self->scratch_bytes = self->scratch ? threads * bytes : 0;
        if (!self->scratch)
            return DMNN_FAIL(error, "out of memory: the fast engine needs %zu MB more", (threads * bytes >> 20) + 1);
    }

    if (threads == 1) { // even a team of one costs as much as a small pattern
        for (size_t first = 0; first < patterns; first += block)
            run_block(plan, method.kernel, batch, first, block, self->scratch);
        return true;
    }
#pragma omp parallel for num_threads((int)threads) schedule(guided)
    for (size_t first = 0; first < patterns; first += block)
        run_block(plan, method.kernel, batch, first, block, self->scratch + (size_t)omp_get_thread_num() * bytes);
    return true;
}

static void copy_rows(uint16_t *to, size_t stride, const uint16_t *from, size_t width, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        memcpy(to + row * stride, from + row * width, width * sizeof *to);
}

// Schedules as many of a layer's neurons as fit the budget, runs the whole batch on them, and goes on to the next.
// `batch` is the layer's own, and `part_counts` as large as its counts.
static bool run_layer_in_parts(fast_engine *self, const fast_layer *layer, const dmnn_batch *batch,
                               uint16_t *part_counts, dmnn_error *error) {
    for (uint32_t first = 0, count = layer->neurons; first < layer->neurons;) {
        count = DMNN_MIN(count, layer->neurons - first);
        fast_plan part = dmnn_fast_plan_part(&self->plan, layer, first, count);
        if (!dmnn_fast_schedule(&part, self->budget)) {
            if ((count /= 2) == 0)
                return DMNN_FAIL(error, "out of memory while scheduling pulses");
            continue;
        }
        const bool ran = run_on_threads(self, &part, describe_precomputed(self, &part, batch->patterns),
                                        &(dmnn_batch){batch->patterns, batch->inputs, part_counts, NULL}, error);
        dmnn_fast_unschedule(&part);
        if (!ran)
            return false;
        copy_rows(batch->counts + first, layer->neurons, part_counts, count, batch->patterns);
        first += count;
    }
    return true;
}

static bool run_in_parts(fast_engine *self, const dmnn_batch *batch, dmnn_error *error) {
    const dmnn_shape *shape = &self->plan.shape;
    size_t buffer_size = 0;
    for (uint32_t l = 1; l <= shape->layers; l++)
        buffer_size = DMNN_MAX(buffer_size, batch->patterns * shape->size[l]);
    uint16_t *buffers = dmnn_calloc(3 * buffer_size, sizeof *buffers, error);
    dmnn_batch layer = *batch;
    bool ok = buffers;
    for (uint32_t l = 1; ok && l <= shape->layers; l++, layer.inputs = layer.counts) {
        layer.counts = l < shape->layers ? buffers + l % 2 * buffer_size : batch->counts;
        ok = run_layer_in_parts(self, &self->plan.layers[l - 1], &layer, buffers + 2 * buffer_size, error);
        if (l < shape->layers)
            dmnn_batch_store_hidden(batch, shape, l, layer.counts);
    }
    free(buffers);
    return ok;
}

// A layer left without streams, for lack of budget or memory, makes them as it goes.
static void cache_streams(fast_engine *self) {
    fast_plan *plan = &self->plan;
    if (plan->terms * plan->words * sizeof(uint64_t) > self->budget / STREAMS_SHARE)
        return;
    for (fast_layer *layer = plan->layers; layer < plan->layers + plan->shape.layers; layer++) {
        const size_t terms = layer->first_term[2 * layer->neurons];
        layer->streams = aligned_alloc(64, round_to_cache_lines(terms * plan->words * sizeof *layer->streams));
        for (uint32_t word = 0; layer->streams && word < plan->words; word += FAST_SLICE_WORDS)
            self->kernels->weight_streams(plan, layer, word, layer->streams + word * terms);
    }
}

// A schedule or table is made once it would have paid for itself, so that neither one small batch nor many of them
// suffer.
static bool should_precompute(fast_engine *self, double saving) {
    if (saving <= 0)
        return false;
    self->saving = saving + (self->oversize ? 0 : self->saving); // parts are scheduled anew for each batch
    return self->saving > estimate_precomputation_cost(&self->plan);
}

bool dmnn_fast_run(fast_engine *self, const dmnn_batch *batch, dmnn_error *error) {
    fast_plan *plan = &self->plan;
    const batch_method streams = describe_streams(self, batch->patterns),
                       precomputed = describe_precomputed(self, plan, batch->patterns);
    if (self->method == FAST_STREAMS ||
        (self->method == FAST_CHEAPEST && !should_precompute(self, streams.cost - precomputed.cost))) {
        if (++self->stream_runs == 2) // an engine that runs once has nothing to gain
            cache_streams(self);
        return run_on_threads(self, plan, streams, batch, error);
    }
    if (plan->shape.neuron == DMNN_NEURON_SUM)
        return dmnn_fast_tabulate(plan, error) && run_on_threads(self, plan, precomputed, batch, error);
    if (!self->oversize && !plan->layers[0].rows)
        self->oversize = !dmnn_fast_schedule(plan, self->budget);
    return self->oversize ? run_in_parts(self, batch, error) : run_on_threads(self, plan, precomputed, batch, error);
}
