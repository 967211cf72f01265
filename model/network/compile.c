// Compiles a network to an image: quantised weights, and seeds.
#include <string.h>

#include "model/network/network.h"
#include "model/spec/seed_assignment.h"

static bool check_compilable(const dmnn_net *net, uint32_t bits, dmnn_error *error) {
    if (net->sigmoid)
        return DMNN_FAIL(error, "a sigmoid network is not a DMNN; only the ideal engine runs it");
    if (net->exact && bits != net->shape.bits)
        return DMNN_FAIL(error, "this network is exact only at its own %u bits; train it again at %u bits",
                         net->shape.bits, bits);
    return true;
}

static bool fill_image(const dmnn_net *net, dmnn_image *image, dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    const size_t synapse_count = dmnn_shape_get_synapse_count(shape);
    for (size_t i = 0; i < synapse_count; i++) {
        if (!(fabs(net->weights[i]) <= 1))
            return DMNN_FAIL(error, "synapse %zu: weight %g is outside [-1, 1]", i, net->weights[i]);
        image->codes[i] = dmnn_quantise(net->weights[i], shape->bits);
    }
    if (!net->seeds || shape->bits != net->shape.bits)
        return dmnn_seeds_spread(shape, 0, image->seeds, error);
    memcpy(image->seeds, net->seeds, dmnn_shape_get_seed_count(shape) * sizeof *image->seeds);
    return true;
}

dmnn_image *dmnn_image_compile(const dmnn_net *net, uint32_t bits, dmnn_error *error) {
    const dmnn_shape shape = dmnn_shape_with_bits(&net->shape, bits);
    dmnn_image *image = check_compilable(net, bits, error) ? dmnn_image_new(&shape, error) : NULL;
    if (image && fill_image(net, image, error))
        return image;
    dmnn_image_free(image);
    return NULL;
}
