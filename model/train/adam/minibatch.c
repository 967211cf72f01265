#include "model/train/adam/minibatch.h"

#include "model/engine/engine.h"
#include "model/util/alloc.h"

dmnn_minibatch *dmnn_minibatch_new(const dmnn_shape *shape, size_t patterns, dmnn_error *error) {
    const size_t bytes_per_pattern =
        sizeof(uint32_t) + (dmnn_shape_get_pulse_source_count(shape) + dmnn_outputs(shape)) * sizeof(uint16_t);
    dmnn_minibatch *minibatch = dmnn_calloc(1, sizeof *minibatch + patterns * bytes_per_pattern, error);
    if (!minibatch)
        return NULL;
    minibatch->rows = (uint32_t *)(minibatch + 1);
    minibatch->inputs = (uint16_t *)(minibatch->rows + patterns);
    minibatch->batch = (dmnn_batch){.patterns = patterns,
                                    .inputs = minibatch->inputs,
                                    .hidden = minibatch->inputs + patterns * shape->size[0],
                                    .counts = minibatch->inputs + patterns * dmnn_shape_get_pulse_source_count(shape)};
    return minibatch;
}

// Steps from one flip to the next, since the gaps are geometric.
static void flip_inputs(uint16_t *codes, size_t count, double fraction, uint32_t period, dmnn_random *random) {
    const double scale = 1 / log1p(-fraction);
    for (size_t index = 0;; index++) {
        const double gap = log(1 - dmnn_random_unit(random)) * scale;
        if (!(gap < (double)(count - index)))
            return;
        index += (size_t)gap;
        codes[index] = (uint16_t)(period - codes[index]);
    }
}

static uint32_t get_training_row(const dmnn_train_context *training, uint32_t index) {
    return training->row_subset ? training->row_subset[index] : index;
}

// Swap noise: replaces a fraction of a pattern's inputs with their values in random rows. That keeps each input's
// distribution, whatever its scale or sparsity.
static void swap_inputs(dmnn_train_context *training, uint16_t *codes, uint32_t width) {
    const uint64_t threshold = (uint64_t)(training->options->regularisation * 0x1p32);
    for (uint32_t input = 0; input < width; input++) {
        const uint64_t bits = dmnn_random_next(&training->random);
        if (bits >> 32 < threshold) {
            const uint32_t index = (uint32_t)((bits & UINT32_MAX) * training->row_count >> 32);
            codes[input] = dmnn_train_get_code(training, get_training_row(training, index), input);
        }
    }
}

void dmnn_minibatch_sample(dmnn_minibatch *minibatch, dmnn_train_context *training) {
    const dmnn_shape *shape = &training->net->shape;
    const size_t width = shape->size[0], patterns = minibatch->batch.patterns;
    for (size_t pattern = 0; pattern < patterns; pattern++) {
        if (training->next_index == 0)
            dmnn_random_fill_permutation(&training->random, training->row_order, (uint32_t)training->row_count);
        minibatch->rows[pattern] = get_training_row(training, training->row_order[training->next_index]);
        training->next_index = (training->next_index + 1) % training->row_count;
        dmnn_train_expand_row(training, minibatch->rows[pattern], minibatch->inputs + pattern * width);
        if (training->options->regularisation > 0)
            swap_inputs(training, minibatch->inputs + pattern * width, shape->size[0]);
    }
    if (training->options->noise > 0)
        flip_inputs(minibatch->inputs, patterns * width, training->options->noise, dmnn_get_window_length(shape->bits),
                    &training->random);
}

bool dmnn_minibatch_run_engine(dmnn_minibatch *minibatch, const dmnn_train_context *training, dmnn_error *error) {
    const dmnn_net *net = training->net;
    const dmnn_train_options *options = training->options;
    dmnn_image *image = dmnn_image_compile(net, net->shape.bits, error);
    dmnn_engine *engine = !image                 ? NULL
                          : options->open_engine ? options->open_engine(image, options->engine_context, error)
                                                 : dmnn_fast_open(image, error);
    const bool ok = engine && engine->run(engine, &minibatch->batch, error);
    dmnn_engine_close(engine);
    dmnn_image_free(image);
    return ok;
}

const uint16_t *dmnn_minibatch_get_codes(const dmnn_minibatch *minibatch, const dmnn_shape *shape, size_t pattern,
                                         uint32_t layer) {
    return layer ? dmnn_batch_get_counts(&minibatch->batch, shape, pattern, layer)
                 : minibatch->inputs + pattern * shape->size[0];
}

DMNN_VECTORISED static void convert_codes(const uint16_t *codes, uint32_t count, float code_value, float *values) {
    for (uint32_t unit = 0; unit < count; unit++)
        values[unit] = (float)codes[unit] * code_value;
}

void dmnn_minibatch_load_activations(const dmnn_minibatch *minibatch, size_t offset, dmnn_backprop_state *backprop,
                                     uint32_t layer, uint32_t first, uint32_t count) {
    const float code_value = 1 / (float)dmnn_get_window_length(backprop->shape.bits);
    const uint32_t size = (uint32_t)backprop->unit_counts[layer];
    for (uint32_t pattern = first; pattern < first + count; pattern++) {
        const uint16_t *codes = dmnn_minibatch_get_codes(minibatch, &backprop->shape, offset + pattern, layer);
        float *values = backprop->values[layer] + dmnn_backprop_get_row_offset(backprop, layer, pattern);
        convert_codes(codes, size, code_value, values);
    }
}
