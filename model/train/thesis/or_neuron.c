// The OR neuron's value and derivative for the thesis's rules; model/spec/or_neuron.c is the scalar definition.
#include <float.h>

#include "model/train/thesis/kernel.h"

// Just above 1, so that a factor 1 - |w| x can be divided out again when w and x are both 1.
#define ONE (1 + DBL_EPSILON)

// Equations 4.1 to 4.5: the two products are 1 - net+ and 1 - net-. Saves the probability that neither line pulses.
INLINE void activate_block(const dmnn_thesis_layer *layer, const dmnn_f64x4 *weights, const double *sources,
                           layer_state state, uint32_t block) {
    dmnn_f64x4 no_excitation = BROADCAST(1), no_inhibition = BROADCAST(1);
    const dmnn_f64x4 *w = weights + block;
    for (uint32_t column = 0; column <= layer->source_count; column++, w += layer->block_count) {
        const double x = column < layer->source_count ? sources[column] : 1;
        if (x == 0)
            continue;
        const dmnn_f64x4 product = *w * x;
        no_excitation *= ONE - SELECT(*w < 0, BROADCAST(0), product);
        no_inhibition *= ONE + SELECT(*w < 0, product, BROADCAST(0));
    }
    state.value[block] = (1 - no_excitation) * no_inhibition;
    state.saved[block] = no_excitation * no_inhibition;
}

INLINE void get_derivative(const dmnn_f64x4 *w, double x, layer_state state, uint32_t block, dmnn_f64x4 *derivative) {
    *derivative = SELECT(*w < 0, state.value[block], state.saved[block]) / (ONE - SELECT(*w < 0, -*w, *w) * x);
}

DMNN_WITH_AVX2 static double run_or_pass(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights,
                                         dmnn_f64x4 *descent) {
    return run_pass(pass, weights, descent);
}

double dmnn_compute_or_gradient(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights, dmnn_f64x4 *descent) {
    return run_or_pass(pass, weights, descent);
}
