// The part of a dmnn_thesis_kernel that is common to every kind of neuron. The file that includes this one defines
// activate_block and get_derivative, which are inlined into run_pass.
#ifndef DMNN_TRAIN_THESIS_KERNEL_H
#define DMNN_TRAIN_THESIS_KERNEL_H

#include <string.h>

#include "model/train/thesis/backprop.h"
#include "model/util/macros.h"

typedef int64_t lane_mask __attribute__((vector_size(sizeof(dmnn_f64x4))));
#define SELECT(mask, yes, no) ((dmnn_f64x4)(((mask) & (lane_mask)(yes)) | (~(mask) & (lane_mask)(no))))
#define BROADCAST(x) ((dmnn_f64x4){x, x, x, x})

// Forces a copy for each instruction set.
#define INLINE static inline __attribute__((always_inline))

// One pattern's blocks of neurons in one layer.
typedef struct {
    dmnn_f64x4 *value;
    dmnn_f64x4 *saved; // by activate_block, for get_derivative
    dmnn_f64x4 *error; // minus the derivative of the error by the value
} layer_state;

// Sets a block's value. `weights` is the layer's, and the bias follows the last of `sources`.
INLINE void activate_block(const dmnn_thesis_layer *layer, const dmnn_f64x4 *weights, const double *sources,
                           layer_state state, uint32_t block);
// The derivative of a block's value by the product of the weights `w` and the source `x`.
INLINE void get_derivative(const dmnn_f64x4 *w, double x, layer_state state, uint32_t block, dmnn_f64x4 *derivative);

INLINE layer_state get_layer_state(const dmnn_thesis_backprop *pass, uint32_t layer, size_t row) {
    dmnn_f64x4 *value =
        pass->scratch + 3 * (row % DMNN_THESIS_GROUP_SIZE * pass->unit_blocks + pass->layer[layer].unit_offset);
    return (layer_state){value, value + pass->layer[layer].block_count, value + 2 * pass->layer[layer].block_count};
}

INLINE const double *get_sources(const dmnn_thesis_backprop *pass, uint32_t layer, size_t row) {
    return layer > 1 ? (const double *)get_layer_state(pass, layer - 1, row).value
                     : pass->inputs + row * pass->layer[1].source_count;
}

INLINE void run_forward(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights, uint32_t l, size_t row) {
    const dmnn_thesis_layer layer = pass->layer[l];
    const double *sources = get_sources(pass, l, row);
    const layer_state state = get_layer_state(pass, l, row);
    for (uint32_t block = 0; block < layer.block_count; block++)
        activate_block(&layer, weights + layer.weight_offset, sources, state, block);
}

// Equations 4.44 to 4.51. A synapse's product error is minus the derivative of the error by its product w x.
INLINE void run_backward(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights, dmnn_f64x4 *descent, uint32_t l,
                         size_t row) {
    const dmnn_thesis_layer layer = pass->layer[l];
    const double *sources = get_sources(pass, l, row);
    double *source_errors = l > 1 ? (double *)get_layer_state(pass, l - 1, row).error : NULL;
    const layer_state state = get_layer_state(pass, l, row);
    const double beta = pass->beta;
    dmnn_f64x4 *product_errors = pass->scratch + 3 * DMNN_THESIS_GROUP_SIZE * pass->unit_blocks;
    for (uint32_t column = 0; column <= layer.source_count; column++) {
        const double x = column < layer.source_count ? sources[column] : 1;
        const bool hidden = source_errors && column < layer.source_count;
        if (x == 0 && !hidden)
            continue;
        const size_t first = layer.weight_offset + (size_t)column * layer.block_count;
        dmnn_f64x4 sum = BROADCAST(0);
        for (uint32_t block = 0; block < layer.block_count; block++) {
            const dmnn_f64x4 w = weights[first + block];
            dmnn_f64x4 derivative;
            get_derivative(&w, x, state, block, &derivative);
            const dmnn_f64x4 product_error = state.error[block] * derivative;
            descent[first + block] += product_error * x;
            sum += product_error * w;
            product_errors[block] = product_error;
        }
        if (!hidden)
            continue;
        source_errors[column] = (sum[0] + sum[1]) + (sum[2] + sum[3]);
        for (uint32_t block = 0; beta != 0 && block < layer.block_count; block++)
            descent[first + block] += product_errors[block] * (beta * source_errors[column]);
    }
}

// Returns the row's summed squared error.
INLINE double set_output_errors(const dmnn_thesis_backprop *pass, size_t row) {
    const layer_state state = get_layer_state(pass, pass->layers, row);
    double squares = 0;
    for (uint32_t k = 0; k < pass->outputs; k++) {
        const double residual = pass->targets[row * pass->outputs + k] - ((const double *)state.value)[k];
        ((double *)state.error)[k] = residual * pass->row_weights[row];
        squares += residual * residual;
    }
    return squares;
}

INLINE double run_pass(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights, dmnn_f64x4 *descent) {
    double squares = 0;
    memset(descent, 0, pass->weight_blocks * sizeof *descent);
    for (size_t first = 0; first < pass->rows; first += DMNN_THESIS_GROUP_SIZE) {
        const size_t end = DMNN_MIN(first + DMNN_THESIS_GROUP_SIZE, pass->rows);
        for (uint32_t layer = 1; layer <= pass->layers; layer++)
            for (size_t row = first; row < end; row++)
                run_forward(pass, weights, layer, row);
        for (size_t row = first; row < end; row++)
            squares += set_output_errors(pass, row);
        for (uint32_t layer = pass->layers; layer > 0; layer--)
            for (size_t row = first; row < end; row++)
                run_backward(pass, weights, descent, layer, row);
    }
    return squares / 2;
}

#endif
