#include "sim/python/input_rows.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"

enum { MIN_PARALLEL_VALUES = 1 << 18 };

typedef struct {
    size_t outside_count, non_finite_count; // the first includes the second
} value_counts;

// `bounds` has every input's low end, then every input's high end.
static value_counts count_values(const dmnn_py_matrix *matrix, const double *bounds) {
    const size_t width = matrix->column_count;
    size_t outside_count = 0, non_finite_count = 0;
#pragma omp parallel for reduction(+ : outside_count, non_finite_count) if (matrix->row_count * width > MIN_PARALLEL_VALUES)
    for (size_t row = 0; row < matrix->row_count; row++)
        for (size_t i = 0; i < width; i++) {
            const double value = matrix->values[row * width + i];
            if (!(value >= bounds[i] && value <= bounds[width + i])) {
                outside_count++;
                non_finite_count += isfinite(value) ? 0U : 1U;
            }
        }
    return (value_counts){outside_count, non_finite_count};
}

static bool fill_row(const dmnn_net *net, size_t row, double *values, dmnn_error *error) {
    const dmnn_schema *schema = dmnn_schema_or_empty(net->schema);
    dmnn_input_origin origin = {0};
    for (uint32_t i = 0; i < dmnn_net_get_raw_input_count(net);
         i++, origin = dmnn_schema_get_next_input(schema, origin)) {
        if (isnan(values[i]) && schema->column_count && !schema->columns[origin.column].category_count)
            values[i] = schema->columns[origin.column].fill;
        if (!isfinite(values[i]))
            return DMNN_FAIL(error, "pattern %zu, input %u: %s", row, i,
                             isnan(values[i]) ? "the value is missing, and the network has no fill for it"
                                              : "the value is infinite");
    }
    return true;
}

static bool fill_missing_values(dmnn_input_rows *rows, const dmnn_net *net, dmnn_error *error) {
    dmnn_data *data = &rows->data;
    double *values = dmnn_calloc(data->rows, data->inputs * sizeof *values, error);
    if (!values)
        return false;
    memcpy(values, data->values, data->rows * data->inputs * sizeof *values);
    for (size_t row = 0; row < data->rows; row++)
        if (!fill_row(net, row, values + row * data->inputs, error)) {
            free(values);
            return false;
        }
    data->values = rows->filled_values = values;
    return true;
}

bool dmnn_input_rows_init(dmnn_input_rows *rows, const dmnn_net *net, const dmnn_py_matrix *matrix, dmnn_error *error) {
    const uint32_t width = dmnn_net_get_raw_input_count(net);
    if (matrix->column_count != width)
        return DMNN_FAIL(error, "the patterns have %u inputs, but the network takes %u", matrix->column_count, width);
    double *bounds = dmnn_calloc(width, 2 * sizeof *bounds, error);
    if (!bounds)
        return false;
    for (uint32_t i = 0; i < width; i++) {
        const dmnn_range range = dmnn_net_get_input_range(net, i);
        bounds[i] = range.low;
        bounds[width + i] = range.high;
    }
    const value_counts counts = count_values(matrix, bounds);
    free(bounds);
    *rows = (dmnn_input_rows){.data = {.rows = matrix->row_count, .inputs = width, .values = matrix->values},
                              .saturated_count = counts.outside_count - counts.non_finite_count};
    return !counts.non_finite_count || fill_missing_values(rows, net, error);
}

void dmnn_input_rows_release(dmnn_input_rows *rows) {
    free(rows->filled_values);
}
