#include "model/network/random_network.h"

#include "model/spec/hardware_options.h"
#include "model/spec/seed_assignment.h"
#include "model/util/alloc.h"

static double draw_weight(dmnn_random *random, uint32_t columns, bool bias, double step) {
    const double sign = dmnn_random_below(random, 5) < 3 ? 1 : -1;
    if (dmnn_random_below(random, 16) == 0)
        return 0;
    if (!bias && dmnn_random_below(random, 4 * columns) == 0) // a bias of -1 would hold the output at 0
        return sign;
    const double max = fmin(1, (sign > 0 ? 8.0 : 4.0) / columns), size = dmnn_random_unit(random);
    // In a wide layer of short registers, all would round to 0; one step now and then has the same mean.
    return sign * (max >= step ? size * max : size < max / step / 2 ? step : 0);
}

// Mostly a shift that leaves some counts between the clamps and some at each; now and then any shift.
static dmnn_layer_scale draw_scale(const dmnn_layer *layer, dmnn_random *random) {
    const uint32_t max_shift = dmnn_random_below(random, 8) ? (uint32_t)log2(layer->fan_in) / 2 : DMNN_MAX_SHIFT;
    const uint32_t shift = dmnn_random_below(random, max_shift + 1);
    return (dmnn_layer_scale){shift, dmnn_random_below(random, layer->window_length + 1)};
}

dmnn_net *dmnn_create_random_network(const dmnn_shape *shape, dmnn_random *random, dmnn_error *error) {
    dmnn_net *net = dmnn_net_new(shape, error);
    if (net)
        net->seeds = dmnn_calloc(dmnn_shape_get_seed_count(shape), sizeof *net->seeds, error);
    if (!net || !net->seeds) {
        dmnn_net_free(net);
        return NULL;
    }
    double *weight = net->weights;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        const bool sums = layer.neuron == DMNN_NEURON_SUM;
        for (size_t i = 1; i <= (size_t)layer.neuron_count * layer.fan_in; i++)
            *weight++ = sums ? fmin(fmax(2.2 * dmnn_random_unit(random) - 1.1, -1), 1)
                             : draw_weight(random, layer.fan_in, i % layer.fan_in == 0, 1.0 / layer.window_length);
        if (sums)
            net->shape.scale[index] = draw_scale(&layer, random);
    }
    dmnn_assign_random_seeds(shape, random, net->seeds);
    return net;
}

static uint32_t draw_between(dmnn_random *random, uint32_t low, uint32_t high) {
    return low + dmnn_random_below(random, high - low + 1);
}

static dmnn_layer_geometry draw_geometry(bool has_kernel, dmnn_random *random) {
    dmnn_layer_geometry geometry = {.pool = dmnn_random_below(random, 2) ? 0 : draw_between(random, 2, 3)};
    if (has_kernel) {
        geometry.kernel = draw_between(random, 1, 4);
        geometry.stride = dmnn_random_below(random, 2) ? 1 : draw_between(random, 2, 3);
        geometry.padding = dmnn_random_below(random, geometry.kernel);
    }
    return geometry;
}

// Rejection sampling: a draw may have a kernel or a pool that is larger than its map.
void dmnn_draw_convolutional_shape(dmnn_shape *shape, uint32_t max_side, dmnn_random *random) {
    const uint32_t convolution_count = dmnn_random_below(random, 8) ? draw_between(random, 1, 3) : 0;
    dmnn_shape candidate = {.bits = DMNN_MIN_BITS, .layers = convolution_count + draw_between(random, 1, 2)};
    dmnn_error error;
    do {
        candidate.input_shape.height = draw_between(random, 1, max_side);
        candidate.input_shape.width = draw_between(random, 1, max_side);
        candidate.input_shape.channels = draw_between(random, 1, 3);
        candidate.size[0] = (uint32_t)dmnn_map_get_size(candidate.input_shape);
        for (uint32_t layer = 1; layer <= candidate.layers; layer++) {
            candidate.size[layer] = draw_between(random, 1, dmnn_random_below(random, 8) ? 5 : 20);
            if (layer <= convolution_count + 1)
                candidate.geometry[layer] = draw_geometry(layer <= convolution_count, random);
        }
    } while (!dmnn_shape_check(&candidate, &error) || !dmnn_shape_is_convolutional(&candidate));
    dmnn_copy_hardware_options(&candidate, shape);
    *shape = candidate;
}

uint16_t *dmnn_create_random_patterns(const dmnn_shape *shape, size_t patterns, dmnn_random *random,
                                      dmnn_error *error) {
    const uint32_t period = dmnn_get_window_length(shape->bits);
    uint16_t *codes = dmnn_calloc(patterns * shape->size[0], sizeof *codes, error);
    for (size_t i = 0; codes && i < patterns * shape->size[0]; i++) {
        const uint32_t kind = dmnn_random_below(random, 16);
        codes[i] = (uint16_t)(kind == 0 ? 0 : kind == 1 ? period : dmnn_random_below(random, period + 1));
    }
    return codes;
}
