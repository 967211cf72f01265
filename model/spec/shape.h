// The shape of a network, and the indexing that everything shares.
//
// Layer 0 is the input layer; layers 1 to `layers` have synapses. Layer l has size[l] rows of weights: neurons, or the
// filters of a convolution. A row has a column per input of the layer, or of a patch, and then the bias. Arrays over
// synapses run layer by layer, row by row, column by column. Arrays over units run layer by layer from layer 0, and
// hold each layer's whole output map, before any pooling. Maps are stored by row, column and channel.
#ifndef DMNN_SPEC_SHAPE_H
#define DMNN_SPEC_SHAPE_H

#include <math.h>

#include "model/util/error.h"
#include "model/util/string.h"

enum {
    DMNN_MIN_BITS = 4,
    DMNN_MAX_BITS = 16,
    DMNN_MAX_LAYERS = 64,
    DMNN_MAX_LAYER_WIDTH = 65535, // a layer's rows of weights, and the inputs of each
    DMNN_MAX_MAP_SIZE = 1 << 20,  // values in an image or a feature map
    DMNN_MAX_KERNEL = 255,        // also the largest stride and pool size
    DMNN_MAX_SYNAPSES = 1 << 22,
    DMNN_MAX_SHIFT = 15,
};

typedef enum { DMNN_SOURCE_LFSR, DMNN_SOURCE_SINGLE_LFSR, DMNN_SOURCE_SOBOL, DMNN_SOURCE_COUNT } dmnn_source_kind;
typedef enum { DMNN_NEURON_OR, DMNN_NEURON_SUM, DMNN_NEURON_COUNT } dmnn_neuron_kind;

// Maps a `sum` neuron's accumulator A to its count: clamp(floor(A / 2^shift) + offset, 0, P).
typedef struct {
    uint32_t shift, offset;
} dmnn_layer_scale;

typedef struct {
    uint32_t height, width, channels;
} dmnn_map_shape;

// How a layer reads the map before it. All zero for a dense layer without pooling.
typedef struct {
    uint32_t kernel;  // the side of a square patch; 0 for a dense layer
    uint32_t stride;  // at least 1 in a convolution
    uint32_t padding; // zeros on each side of the map; less than `kernel`
    uint32_t pool;    // the side of the max pooling applied first, to the layer's input; 0 or 1 for none
} dmnn_layer_geometry;

// The folded core's parameters, in the order of its CAPACITY registers (rtl/dmnn_folded_registers.vh).
enum { DMNN_CORE_PARAMETER_COUNT = 9 };
typedef struct {
    uint32_t capacity[DMNN_CORE_PARAMETER_COUNT];
} dmnn_core;

// The topology, and the hardware options of hardware_options.h. Zero selects Kim's machine.
typedef struct {
    uint32_t bits;   // the register length n, a weight's sign included
    uint32_t shared; // 1: one random source per column instead of one per synapse
    uint32_t layers;
    uint32_t size[DMNN_MAX_LAYERS + 1];
    uint32_t source; // a dmnn_source_kind
    uint32_t neuron; // a dmnn_neuron_kind
    // Per layer from 1; zero unless the neuron is `sum`. Downloaded with the weights, so not part of the hardware.
    dmnn_layer_scale scale[DMNN_MAX_LAYERS + 1];
    dmnn_map_shape input_shape; // of the size[0] inputs; may be zero unless a layer has a kernel or a pool
    dmnn_layer_geometry geometry[DMNN_MAX_LAYERS + 1]; // per layer from 1; the last layer is dense
    // The core that engines with a bus build: all zero for the parallel one. It changes no count, and no file stores
    // it.
    dmnn_core core;
    uint32_t preceding_layers; // 0, except in a layer that dmnn_image_extract_layer has taken out of a network
} dmnn_shape;

static inline bool dmnn_shape_is_folded(const dmnn_shape *shape) {
    return shape->core.capacity[0] != 0;
}

// Layer descriptor: one layer's dimensions and arithmetic, and its offsets in the flat arrays.
typedef struct {
    uint32_t index;                     // from 1
    uint32_t network_index;             // index + preceding_layers, which selects the slots of random_source.h
    uint32_t input_count, neuron_count; // in a convolution: the values in a patch, and the filters
    uint32_t fan_in;                    // input_count + 1, for the bias
    uint32_t window_length;
    dmnn_neuron_kind neuron;
    dmnn_layer_scale scale;
    uint32_t kernel, stride, padding; // all 0 in a dense layer
    uint32_t pool;                    // 1 for none
    dmnn_map_shape unpooled_map;      // the previous layer's output_map, or the network's input
    dmnn_map_shape input_map;         // after pooling
    dmnn_map_shape output_map;        // 1 x 1 x neuron_count in a dense layer
    size_t synapse_offset;            // in an array over synapses
    size_t input_offset;              // of unpooled_map in an array over units; output_map follows it
    size_t input_seed_offset;         // in a seed array
} dmnn_layer;

static inline size_t dmnn_map_get_size(dmnn_map_shape map) {
    return (size_t)map.height * map.width * map.channels;
}

// The patches per pattern: 1 in a dense layer, whose patch is the whole input_map.
static inline size_t dmnn_layer_get_position_count(const dmnn_layer *layer) {
    return (size_t)layer->output_map.height * layer->output_map.width;
}

// Takes time linear in the number of layers, so keep it out of inner loops.
dmnn_layer dmnn_shape_get_layer(const dmnn_shape *shape, uint32_t index);
// The same network at another register length: each offset becomes round(offset P' / P).
dmnn_shape dmnn_shape_with_bits(const dmnn_shape *shape, uint32_t bits);

// Fails if the shape is impossible or past the limits above. Every other function requires a shape that passes.
bool dmnn_shape_check(const dmnn_shape *shape, dmnn_error *error);

// Whether any layer has a kernel or a pool.
bool dmnn_shape_is_convolutional(const dmnn_shape *shape);
// Fails for a convolutional shape: "CONSUMER does not support convolution or pooling (layer 1 has ...); REMEDY".
// `remedy` may be NULL.
bool dmnn_shape_require_dense(const dmnn_shape *shape, const char *consumer, const char *remedy, dmnn_error *error);

// The thesis's notation, which counts the input bias: XOR is "3x2x1". A convolutional shape is its input_shape
// and then its layers as --hidden lists them: "28x28x1,conv16x3,pool2,10". "s2" and "p0" mark a stride other than 1 and
// a padding other than kernel / 2.
dmnn_string_buffer dmnn_shape_to_string(const dmnn_shape *shape);

// Where a layer starts in an array over synapses or units. Layer `layers` + 1 gives the array's length.
size_t dmnn_shape_get_synapse_offset(const dmnn_shape *shape, uint32_t layer);
size_t dmnn_shape_get_unit_offset(const dmnn_shape *shape, uint32_t layer);

// The values that a layer outputs per pattern: size[layer], times the positions of a convolution.
static inline size_t dmnn_shape_get_unit_count(const dmnn_shape *shape, uint32_t layer) {
    return layer && shape->geometry[layer].kernel ? dmnn_map_get_size(dmnn_shape_get_layer(shape, layer).output_map)
                                                  : shape->size[layer];
}

static inline uint32_t dmnn_shape_get_fan_in(const dmnn_shape *shape, uint32_t layer) {
    return shape->input_shape.channels ? dmnn_shape_get_layer(shape, layer).fan_in : shape->size[layer - 1] + 1;
}

static inline uint32_t dmnn_outputs(const dmnn_shape *shape) {
    return shape->size[shape->layers];
}

static inline size_t dmnn_shape_get_synapse_count(const dmnn_shape *shape) {
    return dmnn_shape_get_synapse_offset(shape, shape->layers + 1);
}

// The multiplications per pattern: each synapse once per position.
size_t dmnn_shape_get_product_count(const dmnn_shape *shape);

// The units that feed a layer: inputs and hidden neurons. In a dense network each has a pulse generator.
static inline size_t dmnn_shape_get_pulse_source_count(const dmnn_shape *shape) {
    return dmnn_shape_get_unit_offset(shape, shape->layers);
}

static inline size_t dmnn_shape_get_hidden_count(const dmnn_shape *shape) {
    return dmnn_shape_get_pulse_source_count(shape) - shape->size[0];
}

// A seed array has one seed in 1 .. P per synapse, then one per layer and column but the bias, for the generator of
// that input. With `shared`, a layer's rows are equal.
size_t dmnn_shape_get_seed_count(const dmnn_shape *shape);

// P, the clocks in a window and the code of 1.0.
static inline uint32_t dmnn_get_window_length(uint32_t bits) {
    return (1U << (bits - 1)) - 1;
}

// The code of x in [-1, 1]: its sign, and lround(|x| P) pulses per window.
static inline int16_t dmnn_quantise(double x, uint32_t bits) {
    return (int16_t)lround(x * dmnn_get_window_length(bits));
}

#endif
