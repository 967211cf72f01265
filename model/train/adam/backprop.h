// A network laid out for gradient descent: single precision, with a block of DMNN_F32_LANES neurons in each vector.
// The arithmetic of each kind of neuron is a dmnn_neuron_kernels, in a file of its own.
#ifndef DMNN_TRAIN_ADAM_BACKPROP_H
#define DMNN_TRAIN_ADAM_BACKPROP_H

#include "model/spec/shape.h"
#include "model/train/adam/vector.h"

// Threads take the patterns of a mini-batch in chunks.
enum { DMNN_MAX_MINIBATCH_SIZE = DMNN_MAX_LIST_LENGTH, DMNN_CHUNK_SIZE = 16 };

typedef struct {
    uint32_t fan_in, neuron_count, block_count;
    float base_step, step_growth; // at rate 1, a weight w takes steps of base_step + step_growth |w|
    // Blocks x columns.
    dmnn_f32x16 *weights, *trainable; // unquantised; 1 or 0
    dmnn_f32x16 *quantised;           // the weights rounded to their codes, which both passes use
    dmnn_f32x16 *mean, *square;       // Adam's moments of the gradient
    dmnn_f32x16 *scratch[2];          // a vector per block, pattern and position, for the neuron's kernels
    // `quantised` as a row of row_pitch per neuron, without the bias; NULL if the kernels do not read it. Each run of
    // run_length columns, the part of a patch that is contiguous in the input map, is padded to run_pitch with zeros.
    float *transposed;
    uint32_t run_length, run_pitch, row_pitch;
    // For the kernels of patch_kernels.h:
    dmnn_layer descriptor;
    size_t padded_size;      // of the pooled input map with its padding, and a vector to spare
    float *padded_inputs;    // such a map per pattern
    float *padded_gradients; // such a map per chunk
    float *weight_gradients; // per chunk, like `transposed`, with the bias's at the end of each row
} dmnn_backprop_layer;

typedef struct dmnn_backprop_state dmnn_backprop_state;

// Threads may call these at once, for different patterns or columns.
typedef struct {
    // For patterns first .. first + count - 1, sets a layer's values from those of the layer before.
    void (*forward)(dmnn_backprop_state *backprop, uint32_t layer, uint32_t first, uint32_t count);
    // For the same patterns, takes a layer's value gradients, and sets those of the layer before unless it is layer 0.
    void (*backward)(dmnn_backprop_state *backprop, uint32_t layer, uint32_t first, uint32_t count);
    // Sums each block's weight gradients in one column over patterns 0 .. count - 1, and calls dmnn_adam_step on them.
    void (*update_column)(dmnn_backprop_state *backprop, uint32_t layer, uint32_t column, uint32_t count, float rate);
    // Adds the pulse noise of its counts to one pattern's values. `samples` have mean 0 and variance 1 / 4P.
    void (*add_pulse_noise)(dmnn_backprop_state *backprop, uint32_t layer, uint32_t pattern, const float *samples);
    // NULL, or a step before update_column, which all threads of a team call together.
    void (*sum_gradients)(dmnn_backprop_state *backprop, uint32_t count);
} dmnn_neuron_kernels;

// The first skips inputs of 0, and serves dense networks only. The others work patch by patch, on any layer.
extern const dmnn_neuron_kernels dmnn_or_kernels, dmnn_or_patch_kernels, dmnn_sum_kernels;

static inline bool dmnn_uses_patch_kernels(const dmnn_shape *shape) {
    return shape->neuron == DMNN_NEURON_SUM || dmnn_shape_is_convolutional(shape);
}

struct dmnn_backprop_state {
    dmnn_shape shape;
    const dmnn_neuron_kernels *kernels;
    uint32_t capacity;   // patterns in a batch, at most DMNN_MAX_MINIBATCH_SIZE
    uint32_t step_count; // since the weights were loaded
    dmnn_backprop_layer layer[DMNN_MAX_LAYERS + 1];
    // Per layer from 0, a row per pattern: each unit's value, and the loss's derivative by that value.
    float *values[DMNN_MAX_LAYERS + 1], *gradients[DMNN_MAX_LAYERS + 1];
    size_t unit_counts[DMNN_MAX_LAYERS + 1];
    void *memory;
};

// A row is padded to complete blocks, with an element for the bias after the last unit.
static inline size_t dmnn_backprop_get_row_offset(const dmnn_backprop_state *backprop, uint32_t layer, size_t pattern) {
    return pattern * (backprop->unit_counts[layer] / DMNN_F32_LANES + 1) * DMNN_F32_LANES;
}

// One synapse's element in one of the layer's blocks x columns arrays.
static inline float *dmnn_backprop_get_element(const dmnn_backprop_layer *layer, dmnn_f32x16 *array, uint32_t neuron,
                                               uint32_t column) {
    return &array[(size_t)(neuron / DMNN_F32_LANES) * layer->fan_in + column].lane[neuron % DMNN_F32_LANES];
}

// A column's index in a row of `transposed`.
static inline size_t dmnn_backprop_get_padded_column(const dmnn_backprop_layer *layer, uint32_t column) {
    return (size_t)column / layer->run_length * layer->run_pitch + column % layer->run_length;
}

// Adding and subtracting 1.5 * 2^23 rounds a float to an integer, on any vector unit. The factor just below 1 keeps
// 1 - |w| x positive, so that it can be divided out of a product.
static inline float dmnn_quantise_weight(float weight, float period) {
    return (weight * period + 0x1.8p23F - 0x1.8p23F) * (0.9999F / period);
}

dmnn_backprop_state *dmnn_backprop_new(const dmnn_shape *shape, uint32_t capacity, dmnn_error *error);
void dmnn_backprop_free(dmnn_backprop_state *backprop);
// Takes an array over synapses, and resets Adam's moments. A NULL mask trains every synapse.
void dmnn_backprop_load_weights(dmnn_backprop_state *backprop, const double *weights, const bool *mask);
// Writes the trainable weights only, so that the others keep every digit.
void dmnn_backprop_store_weights(const dmnn_backprop_state *backprop, double *weights);
// Copies a column of `quantised` to `transposed`.
void dmnn_backprop_transpose_column(const dmnn_backprop_state *backprop, uint32_t layer_index, uint32_t column);

// One layer's forward kernel, and the backward kernels of all layers, which need the last layer's gradients.
void dmnn_backprop_forward(dmnn_backprop_state *backprop, uint32_t layer, uint32_t first, uint32_t count);
void dmnn_backprop_backward(dmnn_backprop_state *backprop, uint32_t first, uint32_t count);
// Whether a batch is enough work for several threads.
bool dmnn_backprop_is_threaded(const dmnn_backprop_state *backprop);

#endif
