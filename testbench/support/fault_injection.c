#include "testbench/support/fault_injection.h"

size_t find_largest_weight(const dmnn_net *net) {
    size_t largest = 0;
    for (size_t i = 1, count = dmnn_shape_get_synapse_count(&net->shape); i < count; i++)
        if (fabs(net->weights[i]) > fabs(net->weights[largest]))
            largest = i;
    return largest;
}

dmnn_engine *open_with_flipped_sign(const dmnn_image *image, const void *context, dmnn_error *error) {
    int16_t *code = &image->codes[*(const size_t *)context];
    *code = (int16_t)(-*code);
    dmnn_engine *engine = dmnn_fast_open(image, error);
    *code = (int16_t)(-*code);
    return engine;
}
