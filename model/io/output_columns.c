#include "model/io/output_columns.h"

#include "model/io/categories.h"
#include "model/util/alloc.h"

static void describe_invalid_class(const dmnn_cell_table *table, double cell, const dmnn_net *net, dmnn_error *error) {
    const dmnn_string_buffer name = dmnn_cell_to_string(table, cell);
    if (dmnn_cell_is_missing(cell))
        dmnn_error_set(error, "the class is missing; fill it in, or put # before the row");
    else if (!net || net->classes)
        dmnn_error_set(error, "'%s' is not one of the network's classes", name.text);
    else
        dmnn_error_set(error, "class '%s', but the network names no classes, so they are 0 to %u", name.text,
                       dmnn_outputs(&net->shape) - 1);
}

bool dmnn_read_class_column(const dmnn_cell_table *table, uint32_t column, const dmnn_data_options *options,
                            const dmnn_net *net, dmnn_data *data, dmnn_error *error) {
    data->outputs = net ? dmnn_outputs(&net->shape) : 0;
    data->classes = net ? dmnn_names_copy(net->classes, data->outputs, error)
                        : dmnn_list_categories(table, column, &data->outputs, error);
    if (!data->classes)
        return false;
    if (!net && data->outputs > DMNN_MAX_CLASSES) {
        dmnn_error_set(error, "%u classes, and the limit is %d; give %s 1 for values, or name the class with %s",
                       data->outputs, DMNN_MAX_CLASSES, options->names->targets, options->names->class_column);
        return dmnn_fail_at_cell(table, 0, column, error);
    }
    if (!(data->labels = dmnn_match_categories(table, column, data->classes, data->outputs, error)))
        return false;
    for (size_t row = 0; row < table->rows; row++)
        if (data->labels[row] == DMNN_NOT_FOUND) {
            describe_invalid_class(table, dmnn_table_get_cell(table, row, column), net, error);
            return dmnn_fail_at_cell(table, row, column, error);
        }
    return true;
}

// A default class column that never changes is more likely a note.
static bool check_several_classes(const dmnn_cell_table *table, uint32_t column, const dmnn_data_options *options,
                                  const dmnn_data *data, dmnn_error *error) {
    if (data->outputs > 1 || table->rows == 1 || options->class_optional || options->class_column)
        return true;
    if (table->rows == options->limit)
        dmnn_error_set(error, "every pattern has the class '%s'; %s keeps the first rows only", data->classes[0],
                       options->names->limit);
    else
        dmnn_error_set(error, "every pattern has the class '%s'; name another column with %s", data->classes[0],
                       options->names->class_column);
    return dmnn_fail_at_cell(table, 0, column, error);
}

// The classes are the network's, or else are named as the columns are, or else are numbered.
static bool read_one_hot_columns(const dmnn_cell_table *table, const dmnn_column_roles *roles, const dmnn_net *net,
                                 dmnn_data *data, dmnn_error *error) {
    data->outputs = roles->output_count;
    bool are_all_named = !net;
    for (uint32_t k = 0; k < data->outputs; k++)
        are_all_named &= *dmnn_table_get_name(table, roles->outputs[k]) != '\0';
    data->classes = are_all_named ? dmnn_calloc(data->outputs, sizeof *data->classes, error)
                                  : dmnn_names_copy(net ? net->classes : NULL, data->outputs, error);
    bool ok = data->classes && (data->labels = dmnn_calloc(table->rows, sizeof *data->labels, error));
    for (uint32_t k = 0; ok && are_all_named && k < data->outputs; k++)
        ok = (data->classes[k] = dmnn_strdup(table->header[roles->outputs[k]], error));
    for (size_t row = 0; ok && row < table->rows; row++)
        ok = (data->labels[row] = dmnn_find_hot_column(table, row, roles->outputs, data->outputs)) != DMNN_NOT_FOUND ||
             DMNN_FAIL(error, "%s:%u: the %u one-hot columns must have one 1, and otherwise 0", table->path,
                       table->lines[row], data->outputs);
    return ok;
}

static bool read_target(const dmnn_cell_table *table, size_t row, uint32_t column, uint32_t output, dmnn_data *data,
                        dmnn_error *error) {
    const double cell = dmnn_table_get_cell(table, row, column), number = dmnn_cell_get_number(table, cell);
    if (dmnn_cell_is_missing_number(table, cell))
        return DMNN_FAIL(error, "the target is missing");
    if (isnan(number))
        return DMNN_FAIL(error, "'%s' is not a number", dmnn_cell_get_text(table, cell));
    if (!dmnn_schema_or_empty(data->schema)->target_count && (number < 0 || number > 1))
        return DMNN_FAIL(error, "target %g is outside [0, 1], and the network stores no range for it", number);
    const dmnn_target range = dmnn_schema_get_target(data->schema, output);
    data->targets[row * data->outputs + output] = (number - range.low) / (range.high - range.low);
    if (data->raw_targets)
        data->raw_targets[row * data->outputs + output] = number;
    return true;
}

static bool read_target_columns(const dmnn_cell_table *table, const dmnn_column_roles *roles, const dmnn_net *net,
                                dmnn_data *data, dmnn_error *error) {
    data->outputs = roles->output_count;
    const size_t count = table->rows * data->outputs;
    bool ok = (data->targets = dmnn_calloc(count, sizeof *data->targets, error)) &&
              (net || (data->raw_targets = dmnn_calloc(count, sizeof *data->raw_targets, error)));
    for (size_t row = 0; ok && row < table->rows; row++)
        for (uint32_t k = 0; ok && k < data->outputs; k++)
            ok = read_target(table, row, roles->outputs[k], k, data, error) ||
                 dmnn_fail_at_cell(table, row, roles->outputs[k], error);
    return ok;
}

bool dmnn_read_output_columns(const dmnn_cell_table *table, const dmnn_column_roles *roles,
                              const dmnn_data_options *options, const dmnn_net *net, dmnn_data *data,
                              dmnn_error *error) {
    if (roles->output_role == DMNN_OUTPUTS_NONE)
        return true;
    if (roles->output_role == DMNN_OUTPUTS_TARGETS)
        return read_target_columns(table, roles, net, data, error);
    const bool is_one_hot = roles->output_role == DMNN_OUTPUTS_ONE_HOT;
    const dmnn_string_buffer source = is_one_hot ? dmnn_string_format("%u one-hot columns", roles->output_count)
                                                 : dmnn_table_describe_column(table, *roles->outputs);
    if (!(data->report.class_source = dmnn_strdup(source.text, error)))
        return false;
    if (is_one_hot)
        return read_one_hot_columns(table, roles, net, data, error);
    return dmnn_read_class_column(table, *roles->outputs, options, net, data, error) &&
           (net || check_several_classes(table, *roles->outputs, options, data, error));
}
