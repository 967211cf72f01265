#include "model/dataset/dataset.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"

bool dmnn_data_set_image_shape(dmnn_data *data, dmnn_map_shape map, dmnn_error *error) {
    const double size = (double)map.height * map.width * map.channels;
    if (size != data->inputs)
        return DMNN_FAIL(error, "the shape has %.0f values, but the data have %u inputs", size, data->inputs);
    if (data->origins)
        return DMNN_FAIL(error, "an image has no text columns or missing cells");
    data->image_shape = map;
    return true;
}

void dmnn_data_free(dmnn_data *data) {
    while (data) {
        dmnn_data *history = data->history;
        dmnn_names_free(data->classes, data->outputs);
        dmnn_net_free(data->wiring);
        dmnn_schema_unref(data->schema);
        dmnn_names_free(data->report.ignored_names, data->report.ignored_count);
        free(data->report.class_source);
        free(data->origins);
        free(data->raw_targets);
        free(data->values);
        free(data->bytes);
        free(data->lines);
        free(data->labels);
        free(data->targets);
        free(data);
        data = history;
    }
}

static dmnn_data *free_unless_ok(bool ok, dmnn_data *data) {
    if (ok)
        return data;
    dmnn_data_free(data);
    return NULL;
}

dmnn_data *dmnn_data_new(size_t rows, uint32_t inputs, uint32_t outputs, bool classes, dmnn_error *error) {
    dmnn_data *data = dmnn_calloc(1, sizeof *data, error);
    if (!data)
        return NULL;
    *data = (dmnn_data){.rows = rows, .inputs = inputs, .outputs = outputs};
    bool ok = (data->values = dmnn_calloc(rows * inputs, sizeof *data->values, error));
    if (ok && outputs && classes)
        ok = (data->labels = dmnn_calloc(rows, sizeof *data->labels, error)) &&
             (data->classes = dmnn_names_copy(NULL, outputs, error));
    else if (ok && outputs)
        ok = (data->targets = dmnn_calloc(rows * outputs, sizeof *data->targets, error));
    return free_unless_ok(ok, data);
}

// Copies the selected rows, `size` bytes each, of a matrix that may be absent. NULL `rows` are the first `count`.
static void *gather_rows(const void *matrix, size_t size, const uint32_t *rows, size_t count, bool *ok,
                         dmnn_error *error) {
    if (!matrix || !*ok)
        return NULL;
    char *copy = dmnn_calloc(count, size, error);
    *ok = copy;
    for (size_t i = 0; copy && i < count; i++)
        memcpy(copy + i * size, (const char *)matrix + (rows ? rows[i] : i) * size, size);
    return copy;
}

dmnn_data *dmnn_data_select(const dmnn_data *data, const uint32_t *rows, size_t count, dmnn_error *error) {
    dmnn_data *subset = dmnn_calloc(1, sizeof *subset, error);
    if (!subset)
        return NULL;
    *subset = (dmnn_data){.rows = count,
                          .inputs = data->inputs,
                          .outputs = data->outputs,
                          .schema_is_fitted = data->schema_is_fitted,
                          .literal = data->literal,
                          .image_shape = data->image_shape,
                          .staged = data->staged};
    subset->schema = dmnn_schema_ref(data->schema);
    subset->out_of_order = data->out_of_order || data->history;
    for (size_t i = 0; rows && i < count; i++)
        subset->out_of_order |= rows[i] != i;
    bool ok = (!data->classes || (subset->classes = dmnn_names_copy(data->classes, data->outputs, error))) &&
              (!data->wiring || (subset->wiring = dmnn_net_copy(data->wiring, error)));
    subset->origins = gather_rows(data->origins, sizeof *data->origins, NULL, data->inputs, &ok, error);
    subset->raw_targets =
        gather_rows(data->raw_targets, data->outputs * sizeof *data->raw_targets, rows, count, &ok, error);
    subset->values =
        gather_rows(data->values, dmnn_data_get_row_width(data) * sizeof *data->values, rows, count, &ok, error);
    subset->bytes = gather_rows(data->bytes, data->inputs, rows, count, &ok, error);
    subset->lines = gather_rows(data->lines, sizeof *data->lines, rows, count, &ok, error);
    subset->labels = gather_rows(data->labels, sizeof *data->labels, rows, count, &ok, error);
    subset->targets = gather_rows(data->targets, data->outputs * sizeof *data->targets, rows, count, &ok, error);
    return free_unless_ok(ok, subset);
}
