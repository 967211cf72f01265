#include "model/dataset/fit_schema.h"

#include <stdlib.h>

#include "model/dataset/fit_range.h"
#include "model/util/alloc.h"

static bool copy_optional_name(const char *name, char **copy, dmnn_error *error) {
    return !name || (*copy = dmnn_strdup(name, error));
}

// The fill is the mean of the values that are not isolated outliers.
static bool fit_fill(const dmnn_data *training, uint32_t index, dmnn_column *column, dmnn_error *error) {
    const dmnn_column_view view = {
        .values = training->values + index, .count = training->rows, .stride = training->schema->column_count};
    dmnn_range range;
    if (!dmnn_fit_range(&view, &range, error))
        return false;
    double sum = 0;
    size_t count = 0;
    for (size_t row = 0; row < view.count; row++) {
        const double value = view.values[row * view.stride];
        if (value >= range.low && value <= range.high) {
            sum += value;
            count++;
        }
    }
    column->fill = count ? sum / (double)count : 0;
    return true;
}

static void renumber_categories(dmnn_data *data, uint32_t index, const double *new_indices) {
    for (size_t row = 0; data && row < data->rows; row++) {
        double *cell = &data->values[row * data->schema->column_count + index];
        if (isnan(*cell))
            continue;
        *cell = new_indices[(size_t)*cell];
        data->report.unknown_count += isnan(*cell) != 0;
    }
}

// Keeps the categories that the training rows have, or the first if they have none.
static bool fit_categories(dmnn_data *training, dmnn_data *test, uint32_t index, dmnn_column *column,
                           dmnn_error *error) {
    const dmnn_column *old = &training->schema->columns[index];
    double *new_indices = dmnn_calloc(old->category_count, sizeof *new_indices, error);
    bool ok = new_indices && (column->categories = dmnn_calloc(old->category_count, sizeof(char *), error));
    bool has_any = false;
    for (size_t row = 0; ok && row < training->rows; row++) {
        const double cell = training->values[row * training->schema->column_count + index];
        if (!isnan(cell))
            new_indices[(size_t)cell] = has_any = true;
    }
    for (uint32_t i = 0; ok && i < old->category_count; i++) {
        const bool is_kept = new_indices[i] != 0 || (i == 0 && !has_any);
        new_indices[i] = is_kept ? (double)column->category_count : NAN;
        ok = !is_kept || copy_optional_name(old->categories[i], &column->categories[column->category_count++], error);
    }
    if (ok) {
        renumber_categories(training, index, new_indices);
        renumber_categories(test, index, new_indices);
    }
    free(new_indices);
    return ok;
}

static bool fit_target(const dmnn_data *training, uint32_t output, dmnn_target_column *target, dmnn_error *error) {
    const dmnn_column_view view = {.values = training->raw_targets + output,
                                   .count = training->rows,
                                   .stride = training->outputs,
                                   .is_target = true,
                                   .literal = training->literal};
    dmnn_range range;
    if (!dmnn_fit_range(&view, &range, error))
        return false;
    target->low = range.low;
    target->high = range.high;
    return copy_optional_name(training->schema->targets[output].name, &target->name, error);
}

// Training targets beyond their range are outliers. They are clamped, so that they cannot dominate the loss.
static bool apply_schema(dmnn_data *data, dmnn_schema *schema, bool is_training, dmnn_error *error) {
    dmnn_schema_unref(data->schema);
    data->schema = dmnn_schema_ref(schema);
    data->report.outlier_count = 0;
    for (size_t i = 0; i < data->rows * schema->target_count; i++) {
        const dmnn_target_column *target = &schema->targets[i % schema->target_count];
        data->targets[i] = (data->raw_targets[i] - target->low) / (target->high - target->low);
        if (is_training && (data->targets[i] < 0 || data->targets[i] > 1)) {
            data->targets[i] = data->targets[i] > 1;
            data->report.outlier_count++;
        }
    }
    if (!data->origins)
        return true;
    free(data->origins);
    data->inputs = 0;
    for (uint32_t i = 0; i < schema->column_count; i++)
        data->inputs += dmnn_column_get_width(&schema->columns[i]);
    return (data->origins = dmnn_schema_list_inputs(schema, data->inputs, error));
}

bool dmnn_data_fit_schema(dmnn_data *training, dmnn_data *test, dmnn_error *error) {
    const dmnn_schema *old = training->schema;
    dmnn_schema *schema = dmnn_schema_new(old->column_count, old->target_count, error);
    if (!schema)
        return false;
    schema->has_class_after = old->has_class_after;
    schema->class_after = old->class_after;
    schema->clustered = old->clustered;
    bool ok = copy_optional_name(old->class_column, &schema->class_column, error);
    for (uint32_t i = 0; ok && i < old->column_count; i++)
        ok = copy_optional_name(old->columns[i].name, &schema->columns[i].name, error) &&
             (old->columns[i].category_count ? fit_categories(training, test, i, &schema->columns[i], error)
                                             : fit_fill(training, i, &schema->columns[i], error));
    for (uint32_t i = 0; ok && i < old->target_count; i++)
        ok = fit_target(training, i, &schema->targets[i], error);
    ok = ok && apply_schema(training, schema, true, error) && (!test || apply_schema(test, schema, false, error));
    dmnn_schema_unref(schema);
    return ok;
}
