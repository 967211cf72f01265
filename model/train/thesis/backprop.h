// One pass of backpropagation over every pattern (section 4.2), which all the thesis's rules share.
#ifndef DMNN_TRAIN_THESIS_BACKPROP_H
#define DMNN_TRAIN_THESIS_BACKPROP_H

#include "model/train/thesis/rules.h"

// A block of four neurons. Each lane does the same arithmetic on every CPU, so results do not depend on AVX.
enum { DMNN_F64_LANES = 4 };
typedef double dmnn_f64x4 __attribute__((vector_size(DMNN_F64_LANES * sizeof(double)), aligned(sizeof(double))));

// Patterns go through each layer a group at a time, so that the processor overlaps their chains of products.
enum { DMNN_THESIS_GROUP_SIZE = 16 };

// Weights and their gradient are stored layer by layer, column by column, in blocks. Unused lanes hold weight 0.
typedef struct {
    uint32_t source_count, block_count;
    size_t weight_offset, unit_offset; // in blocks
} dmnn_thesis_layer;

typedef struct dmnn_thesis_backprop dmnn_thesis_backprop;
// Returns half the summed squared error, and sets `descent` to the rule's direction: for most, minus the gradient.
typedef double dmnn_thesis_kernel(const dmnn_thesis_backprop *pass, const dmnn_f64x4 *weights, dmnn_f64x4 *descent);
// One per kind of neuron, each in a file of its own that includes kernel.h.
dmnn_thesis_kernel dmnn_compute_or_gradient, dmnn_compute_logistic_gradient;

struct dmnn_thesis_backprop {
    dmnn_thesis_kernel *compute_gradient;
    dmnn_thesis_layer layer[DMNN_MAX_LAYERS + 1];
    uint32_t layers, outputs;
    size_t rows, weight_blocks, unit_blocks;
    double beta;              // of equation 6.2
    double *inputs, *targets; // rows x each
    double *row_weights;      // the factor on each row's gradient
    dmnn_f64x4 *scratch;
};

bool dmnn_thesis_backprop_init(dmnn_thesis_backprop *pass, const dmnn_net *net, const dmnn_data *data,
                               const dmnn_thesis_options *options, dmnn_error *error);
void dmnn_thesis_backprop_release(dmnn_thesis_backprop *pass);

// The index of one of a network's synapses in the pass's weights, in doubles.
size_t dmnn_thesis_get_weight_index(const dmnn_thesis_backprop *pass, const dmnn_shape *shape, size_t synapse);

// Compiles a static function with and without AVX2, to be selected at run time.
#ifdef __x86_64__
#define DMNN_WITH_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define DMNN_WITH_AVX2
#endif

#endif
