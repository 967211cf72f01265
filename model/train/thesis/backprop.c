#include "model/train/thesis/backprop.h"

#include <stdlib.h>

#include "model/dataset/encode.h"
#include "model/util/alloc.h"

// Kim carries each pattern's change to the next pattern, scaled by the momentum a, and sums the changes. So a pattern
// counts 1 + a + a^2 + ... times, with a term for itself and for each pattern after it.
static void set_row_weights(const dmnn_thesis_backprop *pass, double momentum) {
    double weight = 0;
    for (size_t row = pass->rows; row-- > 0;)
        pass->row_weights[row] = weight = 1 + momentum * weight;
}

bool dmnn_thesis_backprop_init(dmnn_thesis_backprop *pass, const dmnn_net *net, const dmnn_data *data,
                               const dmnn_thesis_options *options, dmnn_error *error) {
    const dmnn_shape *shape = &net->shape;
    *pass =
        (dmnn_thesis_backprop){.layers = shape->layers,
                               .outputs = dmnn_outputs(shape),
                               .rows = data->rows,
                               .compute_gradient = options->rule == DMNN_THESIS_SIGMOID ? dmnn_compute_logistic_gradient
                                                                                        : dmnn_compute_or_gradient,
                               .beta = options->rule == DMNN_THESIS_SAMAD};
    if (shape->neuron != DMNN_NEURON_OR)
        return DMNN_FAIL(error, "the thesis's rules apply to the OR neuron only");
    if (!dmnn_shape_require_dense(shape, "a thesis's rule", NULL, error))
        return false;
    if (data->outputs != pass->outputs)
        return DMNN_FAIL(error, "the data have %u targets, but the network has %u outputs", data->outputs,
                         pass->outputs);
    for (uint32_t l = 1; l <= shape->layers; l++) {
        const uint32_t block_count = (shape->size[l] + DMNN_F64_LANES - 1) / DMNN_F64_LANES;
        pass->layer[l] = (dmnn_thesis_layer){shape->size[l - 1], block_count, pass->weight_blocks, pass->unit_blocks};
        pass->weight_blocks += (size_t)dmnn_shape_get_fan_in(shape, l) * block_count;
        pass->unit_blocks += block_count;
    }
    pass->inputs = dmnn_calloc(data->rows * shape->size[0], sizeof(double), error);
    pass->targets = dmnn_calloc(data->rows * pass->outputs, sizeof(double), error);
    pass->row_weights = dmnn_calloc(data->rows, sizeof(double), error);
    pass->scratch = dmnn_calloc((3 * DMNN_THESIS_GROUP_SIZE + 1) * pass->unit_blocks, sizeof(dmnn_f64x4), error);
    if (!pass->inputs || !pass->targets || !pass->row_weights || !pass->scratch ||
        !dmnn_preprocess_rows(net, data, 0, data->rows, pass->inputs, error)) {
        dmnn_thesis_backprop_release(pass);
        return false;
    }
    for (size_t row = 0; row < data->rows; row++)
        for (uint32_t k = 0; k < pass->outputs; k++) {
            const double target = dmnn_data_target(data, row, k);
            pass->targets[row * pass->outputs + k] = !data->labels ? target : target > 0 ? options->on : options->off;
        }
    set_row_weights(pass, options->rule == DMNN_THESIS_KIM ? options->momentum : 0);
    return true;
}

void dmnn_thesis_backprop_release(dmnn_thesis_backprop *pass) {
    free(pass->inputs);
    free(pass->targets);
    free(pass->row_weights);
    free(pass->scratch);
    *pass = (dmnn_thesis_backprop){0};
}

size_t dmnn_thesis_get_weight_index(const dmnn_thesis_backprop *pass, const dmnn_shape *shape, size_t synapse) {
    uint32_t l = 1;
    for (; synapse >= (size_t)shape->size[l] * dmnn_shape_get_fan_in(shape, l); l++)
        synapse -= (size_t)shape->size[l] * dmnn_shape_get_fan_in(shape, l);
    const size_t neuron = synapse / dmnn_shape_get_fan_in(shape, l), column = synapse % dmnn_shape_get_fan_in(shape, l);
    return (pass->layer[l].weight_offset + column * pass->layer[l].block_count) * DMNN_F64_LANES + neuron;
}
