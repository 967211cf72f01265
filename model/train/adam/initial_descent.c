#include "model/train/adam/initial_descent.h"

#include "model/util/macros.h"

static const float BASE_RATE = 0.12F;         // for a schedule of 100 steps
static const float INITIAL_AMPLITUDE = 12.0F; // of the weights, divided by the fan-in
static const float SUM_AMPLITUDE = 0.4F;

// A small table of classes is soon memorised, which is right for a truth table but overfits a sample.
uint32_t dmnn_get_default_epochs(const dmnn_data *data) {
    const size_t min_pattern_count = data->labels && data->rows > DMNN_MAX_TRUTH_TABLE_ROWS ? 10000 : 50000;
    return (uint32_t)DMNN_MAX(20, min_pattern_count / data->rows);
}

// A shift of about log2 of the root of the fan-in, less one, lets weights fill their range. Outputs start at one half.
static void choose_scales(dmnn_shape *shape) {
    for (uint32_t layer = 1; layer <= shape->layers; layer++)
        shape->scale[layer] =
            (dmnn_layer_scale){(uint32_t)fmax(log2(dmnn_shape_get_fan_in(shape, layer)) / 2 - 0.75, 0),
                               layer == shape->layers ? 1U << (shape->bits - 2) : 0};
}

// Gradients vanish through many random layers, so the middle layers of a deep network start near the identity.
static void initialise_weights(dmnn_train_context *training) {
    const dmnn_shape *shape = &training->net->shape;
    const bool *mask = training->options->mask;
    size_t s = 0;
    for (uint32_t layer = 1; layer <= shape->layers; layer++) {
        const uint32_t fan_in = dmnn_shape_get_fan_in(shape, layer);
        const bool near_identity =
            !dmnn_uses_patch_kernels(shape) && shape->layers > 3 && layer > 1 && layer < shape->layers;
        const double amplitude = shape->neuron == DMNN_NEURON_SUM
                                     ? SUM_AMPLITUDE
                                     : fmin(1, (near_identity ? 0.5 : INITIAL_AMPLITUDE) / fan_in);
        for (uint32_t neuron = 0; neuron < shape->size[layer]; neuron++)
            for (uint32_t column = 0; column < fan_in; column++, s++) {
                const bool on_diagonal =
                    near_identity && column == neuron * shape->size[layer - 1] / shape->size[layer];
                if (!mask || mask[s])
                    training->net->weights[s] =
                        on_diagonal ? 1 : amplitude * (2 * dmnn_random_unit(&training->random) - 1);
            }
    }
}

// A short training needs small batches and a high rate; a long one gets a lower rate and larger batches.
dmnn_sgd_schedule dmnn_plan_initial_descent(const dmnn_train_context *training) {
    const dmnn_train_options *options = training->options;
    const size_t pattern_count =
        training->data->rows * (options->epochs ? options->epochs : dmnn_get_default_epochs(training->data));
    uint32_t batch_size = 8;
    while (batch_size < 64 && pattern_count > (size_t)64 * batch_size * batch_size)
        batch_size *= 2;
    const size_t step_count = (pattern_count - 1) / batch_size + 1;
    const float middle_layers =
        dmnn_uses_patch_kernels(&training->net->shape) ? 1 : (float)DMNN_MAX(training->net->shape.layers, 3) - 2;
    const float rate = BASE_RATE * powf(100 / (float)DMNN_MAX(step_count, 100), 0.17F) / sqrtf(middle_layers);
    return (dmnn_sgd_schedule){
        .stage = "training", .step_count = step_count, .batch_size = batch_size, .rate = rate, .mask = options->mask};
}

bool dmnn_run_initial_descent(dmnn_train_context *training, dmnn_error *error) {
    const dmnn_sgd_schedule schedule = dmnn_plan_initial_descent(training);
    if (!training->options->resume && training->net->shape.neuron == DMNN_NEURON_SUM)
        choose_scales(&training->net->shape);
    if (!training->options->resume)
        initialise_weights(training);
    return dmnn_run_sgd(training, &schedule, error);
}
