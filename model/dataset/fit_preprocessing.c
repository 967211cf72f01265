#include "model/dataset/fit_preprocessing.h"

#include <stdlib.h>
#include <string.h>

#include "model/dataset/encode.h"
#include "model/dataset/encoding_spec.h"
#include "model/dataset/fit_scale.h"
#include "model/network/stage_list.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

dmnn_net *dmnn_net_for_data(const dmnn_data *data, const dmnn_shape *shape, dmnn_error *error) {
    if (!data->outputs) {
        dmnn_error_set(error, "the data have no classes or targets to learn");
        return NULL;
    }
    dmnn_shape fitted = *shape;
    fitted.size[0] = data->inputs;
    if (!fitted.input_shape.channels && fitted.layers <= DMNN_MAX_LAYERS && dmnn_shape_is_convolutional(&fitted))
        fitted.input_shape = data->image_shape;
    fitted.size[DMNN_MIN(fitted.layers, DMNN_MAX_LAYERS)] = data->outputs;
    dmnn_net *net = dmnn_net_new(&fitted, error);
    if (!net)
        return NULL;
    net->schema = data->staged ? NULL : dmnn_schema_ref(data->schema);
    if ((!data->classes || (net->classes = dmnn_names_copy(data->classes, data->outputs, error))) &&
        dmnn_fit_scale_stage(net, data, error))
        return net;
    dmnn_net_free(net);
    return NULL;
}

// An entry is the mean target of the rows that address it or, if none do, of all rows. Tables take the last
// `outputs` outputs in turn.
static bool fit_entries(const dmnn_stage *stage, const dmnn_data *staged, uint32_t outputs, double *entries,
                        dmnn_error *error) {
    const size_t per_table = dmnn_stage_numbers(stage) / stage->tables;
    uint32_t *row_counts = dmnn_calloc(dmnn_stage_numbers(stage), sizeof *row_counts, error);
    if (!row_counts)
        return false;
    for (uint32_t table = 0; table < stage->tables; table++) {
        double mean = 0;
        for (size_t row = 0; row < staged->rows; row++) {
            const size_t entry = dmnn_stage_entry(stage, table, staged->values + row * staged->inputs);
            const double target = dmnn_data_target(staged, row, staged->outputs - outputs + table % outputs);
            entries[entry] += target;
            row_counts[entry]++;
            mean += target;
        }
        mean /= (double)staged->rows;
        for (size_t entry = table * per_table; entry < (table + 1) * per_table; entry++)
            entries[entry] = row_counts[entry] ? entries[entry] / row_counts[entry] : mean;
    }
    free(row_counts);
    return true;
}

// A table per output, addressed by the `stage.arity` inputs in `from` or, if there are none, by each input alone.
static dmnn_net *append_lookup_stage(const dmnn_net *net, const dmnn_data *data, dmnn_stage stage, const uint32_t *from,
                                     dmnn_error *error) {
    // The first of two classes is the complement of the second.
    const uint32_t outputs = data->labels && data->outputs == 2 ? 1 : data->outputs;
    const bool joint = stage.arity > 0;
    stage.tables = joint ? outputs : outputs * stage.inputs;
    stage.arity = joint ? stage.arity : 1;
    if (!dmnn_stage_check_sizes(&stage, error))
        return NULL;
    uint32_t *indices = dmnn_calloc(dmnn_stage_indices(&stage), sizeof *indices, error);
    double *entries = dmnn_calloc(dmnn_stage_numbers(&stage), sizeof *entries, error);
    dmnn_data *staged = indices && entries ? dmnn_data_staged(net, data, error) : NULL;
    for (uint32_t i = 0; staged && i < dmnn_stage_indices(&stage); i++)
        indices[i] = joint ? from[i % stage.arity] : i / outputs;
    stage.indices = indices;
    stage.numbers = entries;
    const bool ok = staged && fit_entries(&stage, staged, outputs, entries, error);
    dmnn_net *result = ok ? dmnn_net_with_stage(net, &stage, error) : NULL;
    dmnn_data_free(staged);
    free(entries);
    free(indices);
    return result;
}

dmnn_net *dmnn_net_encode(const dmnn_net *net, const dmnn_data *data, const char *spec, dmnn_error *error) {
    const char *rest = spec;
    dmnn_net *result = NULL;
    do {
        dmnn_stage stage = {.inputs = net->shape.size[0]};
        uint32_t from[DMNN_MAX_LUT_ARITY] = {0};
        dmnn_net *next = NULL;
        if (dmnn_parse_stage_spec(&rest, &stage, from, error))
            next = stage.kind == DMNN_STAGE_LUT ? append_lookup_stage(net, data, stage, from, error)
                                                : dmnn_net_with_stage(net, &stage, error);
        dmnn_net_free(result);
        net = result = next;
    } while (result && *rest++ == ',');
    if (!result)
        dmnn_error_prefix(error, "encoding '%s'", spec);
    return result;
}

bool dmnn_encoding_has_delay(const char *spec) {
    return spec && strstr(spec, dmnn_stage_get_kind_name(DMNN_STAGE_DELAY));
}
