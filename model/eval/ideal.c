// The `ideal` engine: expected values in floating point.
#include <stdlib.h>
#include <string.h>

#include "model/dataset/encode.h"
#include "model/eval/evaluate.h"
#include "model/spec/feature_map.h"
#include "model/util/alloc.h"
#include "model/util/parallel_error.h"

enum { MAX_ROWS_PER_TASK = 64, MIN_PARALLEL_PRODUCTS = 1000000 };

static size_t get_rows_per_task(const dmnn_shape *shape) {
    return DMNN_MIN(DMNN_MAX_MAP_SIZE / shape->size[0], (uint32_t)MAX_ROWS_PER_TASK);
}

// `scratch` holds dmnn_shape_get_patch_scratch_size() values; a dense layer without pooling does not use it.
static void run_layer(const dmnn_net *net, uint32_t index, double *units, double *scratch) {
    const dmnn_layer layer = dmnn_shape_get_layer(&net->shape, index);
    double (*get_value)(const dmnn_layer *, const double *, const double *) =
        net->sigmoid ? dmnn_get_logistic_value : dmnn_get_neuron_model(&layer)->get_expected_value;
    double *map = units + layer.input_offset, *outputs = map + dmnn_map_get_size(layer.unpooled_map);
    if (layer.pool > 1) {
        dmnn_pool_values(&layer, map, scratch);
        map = scratch;
    }
    double *patch = layer.kernel ? scratch + dmnn_map_get_size(layer.input_map) : map;
    for (size_t position = 0; position < dmnn_layer_get_position_count(&layer); position++) {
        if (layer.kernel)
            dmnn_gather_patches(&layer, map, sizeof *map, position, 1, patch);
        for (size_t neuron = 0; neuron < layer.neuron_count; neuron++)
            *outputs++ = get_value(&layer, net->weights + layer.synapse_offset + neuron * layer.fan_in, patch);
    }
}

size_t dmnn_get_ideal_buffer_size(const dmnn_shape *shape) {
    return dmnn_shape_get_unit_offset(shape, shape->layers + 1) +
           (dmnn_shape_is_convolutional(shape) ? dmnn_shape_get_patch_scratch_size(shape) : 0);
}

void dmnn_run_ideal_pattern(const dmnn_net *net, double *units) {
    double *scratch = units + dmnn_shape_get_unit_offset(&net->shape, net->shape.layers + 1);
    for (uint32_t index = 1; index <= net->shape.layers; index++)
        run_layer(net, index, units, scratch);
}

static void copy_quantised(double *to, const double *from, size_t count, uint32_t bits) {
    for (size_t i = 0; i < count; i++)
        to[i] = bits ? dmnn_quantise(from[i], bits) / (double)dmnn_get_window_length(bits) : from[i];
}

static bool run_rows(const dmnn_net *net, const dmnn_data *data, size_t first, uint32_t bits, double *values,
                     dmnn_error *error) {
    const size_t inputs = net->shape.size[0], outputs = dmnn_outputs(&net->shape),
                 bodies = dmnn_shape_get_pulse_source_count(&net->shape);
    const size_t rows = DMNN_MIN(data->rows - first, get_rows_per_task(&net->shape));
    double *staged = dmnn_calloc(rows * inputs + dmnn_get_ideal_buffer_size(&net->shape), sizeof *staged, error);
    const bool ok = staged && dmnn_preprocess_rows(net, data, first, rows, staged, error);
    for (size_t row = 0; ok && row < rows; row++) {
        double *units = staged + rows * inputs;
        copy_quantised(units, staged + row * inputs, inputs, bits);
        dmnn_run_ideal_pattern(net, units);
        memcpy(values + (first + row) * outputs, units + bodies, outputs * sizeof *values);
    }
    free(staged);
    return ok;
}

double *dmnn_run_ideal(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_error *error) {
    if (bits && net->sigmoid) {
        dmnn_error_set(error, "a sigmoid network has no register length");
        return NULL;
    }
    if (net->exact) {
        dmnn_error_set(error, "this network counts by the timing of its pulses, which ideal arithmetic does not have");
        return NULL;
    }
    const size_t synapses = dmnn_shape_get_synapse_count(&net->shape), rows_per_task = get_rows_per_task(&net->shape);
    dmnn_net rounded = *net;
    rounded.shape = dmnn_shape_with_bits(&net->shape, bits ? bits : net->shape.bits);
    rounded.weights = dmnn_calloc(synapses, sizeof *rounded.weights, error);
    double *values =
        rounded.weights ? dmnn_calloc(data->rows * dmnn_outputs(&net->shape), sizeof *values, error) : NULL;
    dmnn_parallel_error failure = DMNN_PARALLEL_ERROR_INIT(error);
    if (values) {
        copy_quantised(rounded.weights, net->weights, synapses, bits);
#pragma omp parallel for schedule(dynamic) if (data->rows * dmnn_shape_get_product_count(&net->shape) > \
                                               MIN_PARALLEL_PRODUCTS)
        for (size_t first = 0; first < data->rows; first += rows_per_task) {
            dmnn_error thread_error;
            if (!run_rows(&rounded, data, first, bits, values, &thread_error))
                dmnn_parallel_error_record(&failure, first, &thread_error);
        }
    }
    free(rounded.weights);
    if (dmnn_parallel_error_is_clear(&failure))
        return values;
    free(values);
    return NULL;
}
