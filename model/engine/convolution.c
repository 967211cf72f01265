#include "model/engine/convolution.h"

#include <stdlib.h>

#include "model/spec/feature_map.h"
#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "model/util/macros.h"

// In counts. A batch runs in blocks of patterns, and a layer in chunks of patches, so that memory does not grow with
// it.
enum {
    MAP_BUFFER_SIZE = 8 * DMNN_MAX_MAP_SIZE,
    PATCH_BUFFER_SIZE = 1 << 21,
    GATHER_TASK_SIZE = 1 << 15,
    MIN_PARALLEL_SIZE = 1 << 18, // that repays waking the threads
};

typedef struct {
    dmnn_engine engine;
    dmnn_shape shape;
    dmnn_layer layers[DMNN_MAX_LAYERS]; // layer l is at l - 1
    dmnn_engine *layer_engines[DMNN_MAX_LAYERS];
    size_t max_map_size, max_patch_total; // per pattern, of any layer
    size_t pattern_capacity;              // of the buffers
    uint16_t *maps[2], *patches;          // one allocation
} convolution_engine;

static bool reserve_buffers(convolution_engine *self, size_t pattern_count, dmnn_error *error) {
    if (pattern_count <= self->pattern_capacity)
        return true;
    const size_t map_size = pattern_count * self->max_map_size,
                 patch_size = DMNN_MIN(pattern_count * self->max_patch_total, (size_t)PATCH_BUFFER_SIZE);
    uint16_t *memory = dmnn_calloc(2 * map_size + patch_size, sizeof *memory, error);
    if (!memory)
        return false;
    free(self->maps[0]);
    self->maps[0] = memory;
    self->maps[1] = memory + map_size;
    self->patches = memory + 2 * map_size;
    self->pattern_capacity = pattern_count;
    return true;
}

// The map buffer that does not hold `maps`.
static uint16_t *get_free_buffer(const convolution_engine *self, const uint16_t *maps) {
    return self->maps[maps == self->maps[0]];
}

static const uint16_t *pool_maps(const convolution_engine *self, const dmnn_layer *layer, const uint16_t *maps,
                                 size_t pattern_count) {
    const size_t unpooled_size = dmnn_map_get_size(layer->unpooled_map),
                 pooled_size = dmnn_map_get_size(layer->input_map);
    uint16_t *pooled = get_free_buffer(self, maps);
#pragma omp parallel for schedule(guided) if (pattern_count * unpooled_size >= MIN_PARALLEL_SIZE)
    for (size_t pattern = 0; pattern < pattern_count; pattern++)
        dmnn_pool_counts(layer, maps + pattern * unpooled_size, pooled + pattern * pooled_size);
    return pooled;
}

// Patches are numbered through consecutive maps. Copies those from `first` to before `end`.
static void gather_range(const dmnn_layer *layer, const uint16_t *maps, size_t first, size_t end, uint16_t *patches) {
    const size_t position_count = dmnn_layer_get_position_count(layer);
    for (size_t count; first < end; first += count, patches += count * layer->input_count) {
        const size_t pattern = first / position_count, position = first % position_count;
        count = DMNN_MIN(position_count - position, end - first);
        dmnn_gather_patches(layer, maps + pattern * dmnn_map_get_size(layer->input_map), sizeof *maps, position, count,
                            patches);
    }
}

static void gather_chunk(const dmnn_layer *layer, const uint16_t *maps, size_t first, size_t count, uint16_t *patches) {
    const size_t task_size = GATHER_TASK_SIZE / layer->input_count + 1;
#pragma omp parallel for schedule(dynamic) if (count * layer->input_count >= MIN_PARALLEL_SIZE)
    for (size_t i = 0; i < count; i += task_size)
        gather_range(layer, maps, first + i, first + DMNN_MIN(i + task_size, count), patches + i * layer->input_count);
}

// `batch` has the layer's own input maps, after pooling, and output maps.
static bool run_layer(const convolution_engine *self, const dmnn_layer *layer, const dmnn_batch *batch,
                      dmnn_error *error) {
    dmnn_engine *engine = self->layer_engines[layer->index - 1];
    if (!layer->kernel)
        return engine->run(engine, batch, error);
    const size_t patch_count = batch->patterns * dmnn_layer_get_position_count(layer),
                 chunk_size = PATCH_BUFFER_SIZE / layer->input_count;
    for (size_t first = 0; first < patch_count; first += chunk_size) {
        const dmnn_batch chunk = {DMNN_MIN(chunk_size, patch_count - first), self->patches,
                                  batch->counts + first * layer->neuron_count, NULL};
        gather_chunk(layer, batch->inputs, first, chunk.patterns, self->patches);
        if (!engine->run(engine, &chunk, error))
            return false;
    }
    return true;
}

static bool run_block(const convolution_engine *self, const dmnn_batch *block, dmnn_error *error) {
    const uint16_t *maps = block->inputs;
    for (const dmnn_layer *layer = self->layers; layer < self->layers + self->shape.layers; layer++) {
        const bool is_hidden = layer->index < self->shape.layers;
        if (layer->pool > 1)
            maps = pool_maps(self, layer, maps, block->patterns);
        uint16_t *outputs = is_hidden ? get_free_buffer(self, maps) : block->counts;
        if (!run_layer(self, layer, &(dmnn_batch){block->patterns, maps, outputs, NULL}, error))
            return false;
        if (is_hidden)
            dmnn_batch_store_hidden(block, &self->shape, layer->index, outputs);
        maps = outputs;
    }
    return true;
}

static bool run_batch(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error) {
    convolution_engine *self = (convolution_engine *)engine;
    const double start_time = dmnn_get_monotonic_seconds();
    const size_t block_size = DMNN_MIN(batch->patterns, MAP_BUFFER_SIZE / self->max_map_size);
    bool ok = reserve_buffers(self, block_size, error);
    for (size_t first = 0; ok && first < batch->patterns; first += block_size) {
        const dmnn_batch block = dmnn_batch_slice(batch, &self->shape, first, block_size);
        ok = run_block(self, &block, error);
    }
    engine->seconds += dmnn_get_monotonic_seconds() - start_time;
    return ok;
}

static void close_engine(dmnn_engine *engine) {
    convolution_engine *self = (convolution_engine *)engine;
    for (uint32_t i = 0; i < self->shape.layers; i++)
        dmnn_engine_close(self->layer_engines[i]);
    free(self->maps[0]);
    free(self);
}

static bool open_layer(convolution_engine *self, const dmnn_image *image, uint32_t index,
                       dmnn_engine_factory *open_dense, const void *context, dmnn_error *error) {
    const dmnn_layer layer = self->layers[index - 1] = dmnn_shape_get_layer(&image->shape, index);
    self->max_map_size = DMNN_MAX(self->max_map_size, dmnn_map_get_size(layer.unpooled_map));
    self->max_patch_total = DMNN_MAX(self->max_patch_total, dmnn_layer_get_position_count(&layer) * layer.input_count);
    dmnn_image *layer_image = dmnn_image_extract_layer(image, index, error);
    self->layer_engines[index - 1] = layer_image ? open_dense(layer_image, context, error) : NULL;
    dmnn_image_free(layer_image);
    return self->layer_engines[index - 1];
}

dmnn_engine *dmnn_open_with_convolution(const dmnn_image *image, dmnn_engine_factory *open_dense, const void *context,
                                        dmnn_error *error) {
    if (!dmnn_shape_is_convolutional(&image->shape))
        return open_dense(image, context, error);
    const double start_time = dmnn_get_monotonic_seconds();
    convolution_engine *self = dmnn_calloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->shape = image->shape;
    for (uint32_t index = 1; index <= image->shape.layers; index++)
        if (!open_layer(self, image, index, open_dense, context, error)) {
            close_engine(&self->engine);
            return NULL;
        }
    self->engine =
        (dmnn_engine){.run = run_batch, .close = close_engine, .seconds = dmnn_get_monotonic_seconds() - start_time};
    return &self->engine;
}
