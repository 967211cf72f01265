// The value and derivative of the thesis's baseline neuron; dmnn_get_logistic_value is the scalar definition.
#include "model/train/thesis/kernel.h"

// The C library's exp is scalar, and rounds differently from one CPU to the next. This uses (e^(-x/256))^256.
INLINE void apply_logistic(dmnn_f64x4 *x) {
    const dmnn_f64x4 exponent = SELECT(*x > 40, BROADCAST(40), SELECT(*x < -40, BROADCAST(-40), *x)) / -256;
    dmnn_f64x4 power = BROADCAST(1);
#pragma GCC unroll 8
    for (int term = 7; term > 0; term--)
        power = 1 + exponent * (1.0 / term) * power;
#pragma GCC unroll 8
    for (int squaring = 0; squaring < 8; squaring++)
        power *= power;
    *x = 1 / (1 + power);
}

INLINE void activate_block(const dmnn_thesis_layer *layer, const dmnn_f64x4 *weights, const double *sources,
                           layer_state state, uint32_t block) {
    dmnn_f64x4 sum = BROADCAST(0);
    const dmnn_f64x4 *w = weights + block;
    for (uint32_t column = 0; column < layer->source_count; column++, w += layer->block_count)
        if (sources[column] != 0)
            sum += *w * sources[column];
    sum += *w;
    apply_logistic(&sum);
    state.value[block] = sum;
}

INLINE void get_derivative(const dmnn_f64x4 *w, double x, layer_state state, uint32_t block, dmnn_f64x4 *derivative) {
    (void)w;
    (void)x;
    *derivative = state.value[block] * (1 - state.value[block]);
}

DMNN_WITH_AVX2 static double run_logistic_pass(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights,
                                               dmnn_f64x4 *descent) {
    return run_pass(pass, weights, descent);
}

double dmnn_compute_logistic_gradient(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights,
                                      dmnn_f64x4 *descent) {
    return run_logistic_pass(pass, weights, descent);
}
