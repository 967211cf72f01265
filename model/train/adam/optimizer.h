// Adam (Kingma and Ba), with a step that may grow with the weight, and weights clamped to [-1, 1].
#ifndef DMNN_TRAIN_ADAM_OPTIMIZER_H
#define DMNN_TRAIN_ADAM_OPTIMIZER_H

#include "model/train/adam/backprop.h"

static const float DMNN_ADAM_MEAN_DECAY = 0.8F, DMNN_ADAM_SQUARE_DECAY = 0.99F;

// Updates element `index` of the layer's blocks x columns arrays. Inlined into each neuron's update_column.
static inline __attribute__((always_inline)) void
dmnn_adam_step(const dmnn_backprop_layer *layer, size_t index, const dmnn_f32x16 *gradient, float rate, float period) {
    const float base_step = layer->base_step, step_growth = layer->step_growth;
    const dmnn_f32x16 *trainable = &layer->trainable[index];
    dmnn_f32x16 w = layer->weights[index], mean = layer->mean[index], square = layer->square[index], quantised;
    DMNN_EACH_LANE {
        const float g = gradient->lane[k];
        mean.lane[k] += (1 - DMNN_ADAM_MEAN_DECAY) * (g - mean.lane[k]);
        square.lane[k] += (1 - DMNN_ADAM_SQUARE_DECAY) * (g * g - square.lane[k]);
        const float step = rate * trainable->lane[k] * (base_step + step_growth * fabsf(w.lane[k]));
        const float updated = w.lane[k] - step * mean.lane[k] / (sqrtf(square.lane[k]) + 1e-6F);
        const float capped = updated < 1 ? updated : 1;
        w.lane[k] = capped > -1 ? capped : -1;
        quantised.lane[k] = dmnn_quantise_weight(w.lane[k], period);
    }
    layer->mean[index] = mean;
    layer->square[index] = square;
    layer->weights[index] = w;
    layer->quantised[index] = quantised;
}

// One step down the gradient of the summed loss of patterns 0 .. count - 1.
void dmnn_adam_update_weights(dmnn_backprop_state *backprop, uint32_t count, float rate);
// Moves each trainable weight towards 0 by `rate` base steps. The next update quantises the result.
void dmnn_apply_l1_decay(dmnn_backprop_state *backprop, float rate);
// Likewise, but by the fraction `rate` of the weight, and not the biases (decoupled weight decay).
void dmnn_apply_l2_decay(dmnn_backprop_state *backprop, float rate);

#endif
