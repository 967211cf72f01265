#include "model/io/schema_inference.h"

#include "model/io/categories.h"
#include "model/util/alloc.h"

enum { MAX_CATEGORIES = 1000, FEW_CATEGORIES = 20 };

static bool copy_name(const dmnn_cell_table *table, uint32_t column, char **name, dmnn_error *error) {
    const char *text = dmnn_table_get_name(table, column);
    return !*text || (*name = dmnn_strdup(text, error));
}

static bool check_magnitude(const dmnn_cell_table *table, uint32_t column, const dmnn_column_statistics *statistics,
                            dmnn_error *error) {
    if (fmax(-statistics->min, statistics->max) * (double)(table->rows + 2) < INFINITY)
        return true;
    dmnn_error_set(error, "the column's numbers are too large to add up");
    return dmnn_fail_at_cell(table, 0, column, error);
}

// Texts among numbers are typing errors or placeholders, unless the column is a short list of choices such as 2, 3, 4
// and "more". Texts that seldom recur are names, from which nothing can be learnt.
static bool infer_column(const dmnn_cell_table *table, uint32_t index, const dmnn_column_statistics *statistics,
                         const dmnn_data_options *options, dmnn_column *column, dmnn_error *error) {
    const bool is_numeric = dmnn_column_is_numeric(statistics);
    if (is_numeric && !statistics->placeholder_count)
        return true;
    if (!(column->categories = dmnn_list_categories(table, index, &column->category_count, error)))
        return false;
    const uint32_t count = column->category_count;
    const size_t text_count = statistics->text_count + statistics->placeholder_count +
                              (statistics->has_mixed_units ? statistics->decorated_count : 0);
    const bool is_choice = count <= FEW_CATEGORIES && text_count >= 3 && text_count * 10 >= table->rows;
    const size_t plain_count = statistics->number_count - statistics->decorated_count;
    const bool is_mostly_numbers =
        count > FEW_CATEGORIES ? statistics->number_count >= statistics->text_count
                               : text_count && plain_count >= statistics->text_count + statistics->decorated_count;
    if (!is_choice && (is_numeric || is_mostly_numbers)) { // the conversion reports any cell that is no number
        dmnn_names_free(column->categories, count);
        *column = (dmnn_column){.name = column->name};
        return true;
    }
    if (count <= FEW_CATEGORIES || (count <= MAX_CATEGORIES && 2 * (size_t)count <= table->rows))
        return true;
    dmnn_error_set(error, "'%s' is one of %u different texts, too many to learn from; list the column in %s",
                   dmnn_cell_get_text(table, dmnn_table_get_cell(table, statistics->first_text_row, index)), count,
                   options->names->ignore_columns);
    return dmnn_fail_at_cell(table, statistics->first_text_row, index, error);
}

static bool describe_outputs(const dmnn_cell_table *table, const dmnn_column_statistics *statistics,
                             const dmnn_column_roles *roles, dmnn_schema *schema, dmnn_error *error) {
    if (roles->output_role == DMNN_OUTPUTS_CLASS) {
        uint32_t preceding_count = 0;
        for (uint32_t i = 0; i < roles->input_count; i++)
            preceding_count += roles->inputs[i] < *roles->outputs;
        schema->has_class_after = preceding_count < roles->input_count;
        schema->class_after = schema->has_class_after ? preceding_count : 0;
        return copy_name(table, *roles->outputs, &schema->class_column, error);
    }
    bool ok = true, are_all_named = true;
    for (uint32_t k = 0; k < schema->target_count; k++)
        are_all_named &= *dmnn_table_get_name(table, roles->outputs[k]) != '\0';
    for (uint32_t k = 0; ok && k < schema->target_count; k++)
        ok = check_magnitude(table, roles->outputs[k], &statistics[roles->outputs[k]], error) &&
             (!are_all_named || copy_name(table, roles->outputs[k], &schema->targets[k].name, error));
    return ok;
}

dmnn_schema *dmnn_infer_schema(const dmnn_cell_table *table, const dmnn_column_statistics *statistics,
                               const dmnn_column_roles *roles, const dmnn_data_options *options, dmnn_error *error) {
    dmnn_schema *schema = dmnn_schema_new(roles->input_count,
                                          roles->output_role == DMNN_OUTPUTS_TARGETS ? roles->output_count : 0, error);
    bool ok = schema && describe_outputs(table, statistics, roles, schema, error);
    for (uint32_t i = 0; ok && i < roles->input_count; i++) {
        const uint32_t column = roles->inputs[i];
        ok = copy_name(table, column, &schema->columns[i].name, error) &&
             check_magnitude(table, column, &statistics[column], error) &&
             infer_column(table, column, &statistics[column], options, &schema->columns[i], error);
    }
    if (ok)
        return schema;
    dmnn_schema_unref(schema);
    return NULL;
}
