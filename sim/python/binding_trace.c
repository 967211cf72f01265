// One neuron's pulse streams, from the clock-by-clock reference.
#include <stdlib.h>
#include <string.h>

#include "model/dataset/encode.h"
#include "model/engine/reference/reference.h"
#include "model/spec/feature_map.h"
#include "model/util/alloc.h"
#include "sim/python/input_rows.h"

bool dmnn_py_prepare_trace(const dmnn_net *net, dmnn_py_trace *trace, dmnn_error *error) {
    if (trace->layer < 1 || trace->layer > net->shape.layers)
        return DMNN_FAIL(error, "layer %u is outside 1 to %u", trace->layer, net->shape.layers);
    const dmnn_layer layer = dmnn_shape_get_layer(&net->shape, trace->layer);
    if (trace->neuron >= layer.neuron_count)
        return DMNN_FAIL(error, "neuron %u is outside 0 to %u", trace->neuron, layer.neuron_count - 1);
    if (trace->position >= dmnn_layer_get_position_count(&layer))
        return DMNN_FAIL(error, "position %u is outside 0 to %zu", trace->position,
                         dmnn_layer_get_position_count(&layer) - 1);
    trace->fan_in = layer.fan_in;
    return true;
}

// Fills an array over units with the codes of the last row and the counts that they give.
static bool compute_units(const dmnn_net *net, const dmnn_image *image, const dmnn_data *data, uint16_t *units,
                          dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    const dmnn_batch batch = {1, units, units + dmnn_shape_get_pulse_source_count(shape), units + shape->size[0]};
    dmnn_engine *engine = dmnn_fast_open(image, error);
    const bool ok = engine && dmnn_encode_rows(net, data, data->rows - 1, 1, shape->bits, units, error) &&
                    engine->run(engine, &batch, error);
    dmnn_engine_close(engine);
    return ok;
}

// The reference of a network that consists of the traced neuron.
static dmnn_reference *create_neuron_reference(const dmnn_image *image, const dmnn_py_trace *trace, dmnn_error *error) {
    dmnn_image *layer = dmnn_image_extract_layer(image, trace->layer, error);
    if (!layer)
        return NULL;
    const size_t fan_in = trace->fan_in, row = trace->neuron * fan_in;
    memmove(layer->codes, layer->codes + row, fan_in * sizeof *layer->codes);
    memmove(layer->seeds, layer->seeds + row, fan_in * sizeof *layer->seeds);
    memmove(layer->seeds + fan_in, layer->seeds + layer->shape.size[1] * fan_in, (fan_in - 1) * sizeof *layer->seeds);
    layer->shape.size[1] = 1;
    dmnn_reference *reference = dmnn_reference_new(layer, error);
    dmnn_image_free(layer);
    return reference;
}

static void record_window(dmnn_reference *reference, const uint16_t *patch, dmnn_py_trace *trace) {
    const size_t period = reference->layers[0].window_length, bias = trace->fan_in - 1;
    const dmnn_body *neuron = &reference->units[bias];
    dmnn_reference_new_iter(reference, patch);
    for (size_t clock = 0; clock < period; clock++) {
        for (size_t column = 0, i = clock; column <= bias; column++, i += period) {
            trace->inputs[i] = column == bias || reference->units[column].buffer.pulse;
            trace->weights[i] = reference->synapses[column].weight.pulse;
            trace->products[i] = reference->synapses[column].product;
        }
        const int32_t accumulator = neuron->accumulator;
        dmnn_reference_step(reference);
        trace->increments[clock] = neuron->accumulator - accumulator;
    }
    trace->count = neuron->count;
}

static bool record_trace(const dmnn_net *net, const dmnn_image *image, const dmnn_data *data, dmnn_py_trace *trace,
                         dmnn_error *error) {
    const dmnn_shape *shape = &image->shape;
    const dmnn_layer layer = dmnn_shape_get_layer(shape, trace->layer);
    const size_t unit_count = dmnn_shape_get_unit_offset(shape, shape->layers + 1);
    uint16_t *units = dmnn_calloc(unit_count + dmnn_shape_get_patch_scratch_size(shape), sizeof *units, error);
    dmnn_reference *reference =
        units && compute_units(net, image, data, units, error) ? create_neuron_reference(image, trace, error) : NULL;
    const bool ok = reference;
    if (ok) {
        uint16_t *pooled = units + unit_count, *patch = pooled + dmnn_map_get_size(layer.input_map);
        dmnn_pool_counts(&layer, units + layer.input_offset, pooled);
        dmnn_gather_patches(&layer, pooled, sizeof *patch, trace->position, 1, patch);
        record_window(reference, patch, trace);
    }
    dmnn_reference_free(reference);
    free(units);
    return ok;
}

bool dmnn_py_record_trace(const dmnn_net *net, const dmnn_py_matrix *inputs, dmnn_py_trace *trace, dmnn_error *error) {
    if (!inputs->row_count)
        return DMNN_FAIL(error, "there is no pattern to trace");
    dmnn_input_rows rows;
    if (!dmnn_py_prepare_trace(net, trace, error) || !dmnn_input_rows_init(&rows, net, inputs, error))
        return false;
    dmnn_image *image = dmnn_image_compile(net, net->shape.bits, error);
    const bool ok = image && record_trace(net, image, &rows.data, trace, error);
    dmnn_image_free(image);
    dmnn_input_rows_release(&rows);
    return ok;
}
