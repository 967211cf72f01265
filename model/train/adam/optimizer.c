#include "model/train/adam/optimizer.h"

void dmnn_adam_update_weights(dmnn_backprop_state *backprop, uint32_t count, float rate) {
    const float step_count = (float)++backprop->step_count;
    rate *= sqrtf(1 - powf(DMNN_ADAM_SQUARE_DECAY, step_count)) / (1 - powf(DMNN_ADAM_MEAN_DECAY, step_count));
#pragma omp parallel if (dmnn_backprop_is_threaded(backprop))
    for (uint32_t layer = 1; layer <= backprop->shape.layers; layer++) {
        const bool flushed = dmnn_set_flush_to_zero(true);
        if (layer == 1 && backprop->kernels->sum_gradients)
            backprop->kernels->sum_gradients(backprop, count);
#pragma omp for schedule(dynamic, DMNN_F32_LANES) nowait
        for (uint32_t column = 0; column < backprop->layer[layer].fan_in; column++) {
            backprop->kernels->update_column(backprop, layer, column, count, rate);
            dmnn_backprop_transpose_column(backprop, layer, column);
        }
        dmnn_set_flush_to_zero(flushed);
    }
}

DMNN_VECTORISED static void decay_layer_l1(const dmnn_backprop_layer *layer, float rate) {
    for (size_t index = 0; index < (size_t)layer->block_count * layer->fan_in; index++) {
        float *w = layer->weights[index].lane;
        DMNN_EACH_LANE w[k] -= copysignf(rate * layer->base_step, w[k]) * layer->trainable[index].lane[k];
    }
}

void dmnn_apply_l1_decay(dmnn_backprop_state *backprop, float rate) {
    for (uint32_t layer = 1; layer <= backprop->shape.layers; layer++)
        decay_layer_l1(&backprop->layer[layer], rate);
}

DMNN_VECTORISED static void decay_layer_l2(const dmnn_backprop_layer *layer, float rate) {
    for (size_t block = 0; block < layer->block_count; block++)
        for (size_t index = block * layer->fan_in; index < (block + 1) * layer->fan_in - 1; index++)
            DMNN_EACH_LANE layer->weights[index].lane[k] *= 1 - rate * layer->trainable[index].lane[k];
}

void dmnn_apply_l2_decay(dmnn_backprop_state *backprop, float rate) {
    const bool flushed = dmnn_set_flush_to_zero(true);
    for (uint32_t layer = 1; layer <= backprop->shape.layers; layer++)
        decay_layer_l2(&backprop->layer[layer], rate);
    dmnn_set_flush_to_zero(flushed);
}
