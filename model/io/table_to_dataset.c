#include "model/io/table_to_dataset.h"

#include <stdlib.h>

#include "model/dataset/fit_schema.h"
#include "model/io/categories.h"
#include "model/io/output_columns.h"
#include "model/io/schema_inference.h"
#include "model/util/alloc.h"

static bool list_ignored_columns(const dmnn_cell_table *table, const dmnn_column_roles *roles, dmnn_read_report *report,
                                 dmnn_error *error) {
    bool *is_used = dmnn_calloc(table->columns, sizeof *is_used, error);
    bool ok = is_used && (report->ignored_names = dmnn_calloc(table->columns, sizeof *report->ignored_names, error));
    for (uint32_t i = 0; ok && i < roles->input_count + roles->output_count; i++)
        is_used[i < roles->input_count ? roles->inputs[i] : roles->outputs[i - roles->input_count]] = true;
    for (uint32_t column = 0; ok && column < table->columns; column++)
        if (!is_used[column])
            ok = (report->ignored_names[report->ignored_count++] =
                      dmnn_strdup(dmnn_table_describe_column(table, column).text, error));
    free(is_used);
    return ok;
}

// Replaces each cell of a categorical column with its category's index, or with a missing cell.
static bool index_categories(dmnn_cell_table *table, uint32_t index, const dmnn_column *column,
                             dmnn_read_report *report, dmnn_error *error) {
    uint32_t *matches = dmnn_match_categories(table, index, column->categories, column->category_count, error);
    if (!matches)
        return false;
    for (size_t row = 0; row < table->rows; row++) {
        double *cell = &table->cells[row * table->columns + index];
        if (matches[row] == DMNN_NOT_FOUND)
            ++*(dmnn_cell_is_missing(*cell) ? &report->filled_count : &report->unknown_count);
        *cell = matches[row] == DMNN_NOT_FOUND ? NAN : (double)matches[row];
    }
    free(matches);
    return true;
}

// A missing number becomes NAN, for dmnn_data_input to fill.
static bool read_number(const dmnn_cell_table *table, double cell, const dmnn_column *column, const dmnn_net *net,
                        double *value, dmnn_read_report *report, dmnn_error *error) {
    double number = *value = dmnn_cell_get_number(table, cell);
    if (isnan(number)) {
        if (!dmnn_cell_is_missing_number(table, cell))
            return DMNN_FAIL(error, "'%s' is not a number", dmnn_cell_get_text(table, cell));
        if (net && isnan(column->fill))
            return DMNN_FAIL(error, "the value is missing, and the network stores none to fill in");
        report->filled_count++;
        number = column->fill;
    }
    return !net || dmnn_net_has_scale_stage(net) || (number >= 0 && number <= 1) ||
           DMNN_FAIL(error, "%g is outside [0, 1], and the network has no stage that scales it", number);
}

// A row of values is no longer than a row of cells, so the values overwrite the cells, which halves the memory.
static bool read_input_rows(dmnn_cell_table *table, const dmnn_column_roles *roles, const dmnn_net *net,
                            dmnn_data *data, dmnn_error *error) {
    const dmnn_schema *schema = dmnn_schema_or_empty(data->schema);
    const dmnn_column unstored_column = {.fill = NAN};
    double *cells = dmnn_calloc(table->columns, sizeof *cells, error);
    const bool takes_any_number = !net || dmnn_net_has_scale_stage(net);
    bool ok = cells;
    for (size_t row = 0; ok && row < table->rows; row++) {
        memcpy(cells, table->cells + row * table->columns, table->columns * sizeof *cells);
        double *values = table->cells + row * roles->input_count;
        for (uint32_t i = 0; ok && i < roles->input_count; i++) {
            values[i] = cells[roles->inputs[i]];
            if (takes_any_number ? !isnan(values[i]) : values[i] >= 0 && values[i] <= 1)
                continue;
            const dmnn_column *column = schema->column_count ? &schema->columns[i] : &unstored_column;
            ok = column->category_count ||
                 read_number(table, values[i], column, net, &values[i], &data->report, error) ||
                 dmnn_fail_at_cell(table, row, roles->inputs[i], error);
        }
    }
    free(cells);
    data->values = table->cells;
    table->cells = NULL;
    return ok;
}

static bool read_inputs(dmnn_cell_table *table, const dmnn_column_roles *roles, const dmnn_net *net, dmnn_data *data,
                        dmnn_error *error) {
    const dmnn_schema *schema = dmnn_schema_or_empty(data->schema);
    bool has_categories = false;
    data->inputs = roles->input_count;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const dmnn_column *column = &schema->columns[i];
        data->inputs += dmnn_column_get_width(column) - 1;
        has_categories |= column->category_count > 0;
        if (column->category_count && !index_categories(table, roles->inputs[i], column, &data->report, error))
            return false;
    }
    if (data->inputs > DMNN_MAX_LAYER_WIDTH)
        return DMNN_FAIL(error, "%s: %u inputs; the limit is %d", table->path, data->inputs, DMNN_MAX_LAYER_WIDTH);
    return read_input_rows(table, roles, net, data, error) &&
           (!(has_categories || data->report.filled_count) ||
            (data->origins = dmnn_schema_list_inputs(schema, data->inputs, error)));
}

// Every column that is read as numbers must have one unit.
static bool check_units(const dmnn_cell_table *table, const dmnn_column_statistics *statistics,
                        const dmnn_column_roles *roles, const dmnn_schema *schema, dmnn_error *error) {
    const uint32_t target_count = roles->output_role == DMNN_OUTPUTS_TARGETS ? roles->output_count : 0;
    for (uint32_t i = 0; i < roles->input_count + target_count; i++) {
        const uint32_t column = i < roles->input_count ? roles->inputs[i] : roles->outputs[i - roles->input_count];
        if (!statistics[column].has_mixed_units || statistics[column].text_count ||
            (i < schema->column_count && schema->columns[i].category_count))
            continue;
        const size_t row = statistics[column].first_text_row;
        dmnn_error_set(error, "'%s' is not a number in the unit of the column's other cells",
                       dmnn_cell_get_text(table, dmnn_table_get_cell(table, row, column)));
        return dmnn_fail_at_cell(table, row, column, error);
    }
    return true;
}

bool dmnn_convert_table(dmnn_cell_table *table, const dmnn_column_statistics *statistics,
                        const dmnn_column_roles *roles, const dmnn_data_options *options, const dmnn_net *net,
                        dmnn_data *data, dmnn_error *error) {
    data->rows = table->rows;
    data->schema_is_fitted = !net;
    data->schema = net ? dmnn_schema_ref(net->schema) : dmnn_infer_schema(table, statistics, roles, options, error);
    const bool ok = (net || data->schema) &&
                    check_units(table, statistics, roles, dmnn_schema_or_empty(data->schema), error) &&
                    list_ignored_columns(table, roles, &data->report, error) &&
                    dmnn_read_output_columns(table, roles, options, net, data, error) &&
                    read_inputs(table, roles, net, data, error) && (net || dmnn_data_fit_schema(data, NULL, error));
    data->lines = table->lines;
    table->lines = NULL;
    return ok;
}
