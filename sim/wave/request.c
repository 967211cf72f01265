#include "sim/wave/request.h"

#include <stdlib.h>
#include <string.h>

#include "model/spec/feature_map.h"
#include "model/util/alloc.h"

bool wave_predict_counts(const wave_run *run, size_t pattern_count, uint16_t *counts, uint16_t *hidden,
                         dmnn_error *error) {
    dmnn_engine *fast = dmnn_fast_open(run->image, error);
    const bool ok = fast && fast->run(fast, &(dmnn_batch){pattern_count, run->inputs, counts, hidden}, error);
    dmnn_engine_close(fast);
    return ok;
}

uint16_t *wave_predict_units(const wave_run *run, size_t pattern, dmnn_error *error) {
    const dmnn_shape *shape = &run->image->shape;
    uint16_t *units =
        dmnn_calloc(dmnn_shape_get_unit_offset(shape, shape->layers + 1) + dmnn_shape_get_patch_scratch_size(shape),
                    sizeof *units, error);
    if (!units)
        return NULL;
    wave_run single = *run;
    single.inputs = memcpy(units, run->inputs + pattern * shape->size[0], shape->size[0] * sizeof *units);
    if (wave_predict_counts(&single, 1, units + dmnn_shape_get_unit_offset(shape, shape->layers),
                            units + shape->size[0], error))
        return units;
    free(units);
    return NULL;
}

const uint16_t *wave_gather_inputs(const dmnn_shape *shape, const dmnn_layer *layer, size_t position, uint16_t *units) {
    uint16_t *input_map = units + dmnn_shape_get_unit_offset(shape, shape->layers + 1),
             *patch = input_map + dmnn_map_get_size(layer->input_map);
    dmnn_pool_counts(layer, units + layer->input_offset, input_map);
    dmnn_gather_patches(layer, input_map, sizeof *patch, position, 1, patch);
    return patch;
}

dmnn_string_buffer wave_describe_neuron(const wave_request *request) {
    const dmnn_layer layer = dmnn_shape_get_layer(&request->run.image->shape, request->layer);
    if (!layer.kernel)
        return dmnn_string_format("layer %u, neuron %u", request->layer, request->neuron);
    return dmnn_string_format("layer %u, filter %u, position %u (row %u, column %u)", request->layer, request->neuron,
                              request->position, request->position / layer.output_map.width,
                              request->position % layer.output_map.width);
}

bool wave_run_patterns(const wave_run *run, dmnn_engine *engine, dmnn_error *error) {
    uint16_t *counts = dmnn_calloc(run->patterns * dmnn_outputs(&run->image->shape), sizeof *counts, error);
    const bool ok = counts && engine->run(engine, &(dmnn_batch){run->patterns, run->inputs, counts, NULL}, error);
    free(counts);
    return ok;
}

bool wave_drive_rtl(const wave_run *run, dmnn_rtl_engine *rtl, dmnn_error *error) {
    return run->drive_bus ? run->drive_bus(run->context, rtl, error)
                          : dmnn_rtl_load(rtl, run->image, error) && wave_run_patterns(run, &rtl->engine, error);
}
