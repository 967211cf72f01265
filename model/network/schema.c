#include "model/network/schema.h"

#include <math.h>
#include <stdlib.h>

#include "model/util/alloc.h"

char **dmnn_names_copy(char *const *names, uint32_t count, dmnn_error *error) {
    char **copy = dmnn_calloc(count, sizeof *copy, error);
    for (uint32_t i = 0; copy && i < count; i++)
        if (!(copy[i] = dmnn_strdup(names ? names[i] : dmnn_string_format("%u", i).text, error))) {
            dmnn_names_free(copy, i);
            return NULL;
        }
    return copy;
}

void dmnn_names_free(char **names, uint32_t count) {
    for (uint32_t i = 0; names && i < count; i++)
        free(names[i]);
    free(names);
}

dmnn_schema *dmnn_schema_new(uint32_t column_count, uint32_t target_count, dmnn_error *error) {
    dmnn_schema *schema = dmnn_calloc(1, sizeof *schema, error);
    if (!schema)
        return NULL;
    schema->reference_count = 1;
    schema->columns = dmnn_calloc(column_count, sizeof *schema->columns, error);
    schema->targets = dmnn_calloc(target_count, sizeof *schema->targets, error);
    if (!schema->columns || !schema->targets) {
        dmnn_schema_unref(schema);
        return NULL;
    }
    while (schema->column_count < column_count)
        schema->columns[schema->column_count++].fill = NAN;
    while (schema->target_count < target_count)
        schema->targets[schema->target_count++] = (dmnn_target_column){.low = NAN, .high = NAN};
    return schema;
}

static bool copy_column(const dmnn_column *column, dmnn_column *copy, dmnn_error *error) {
    copy->fill = column->fill;
    copy->category_count = column->category_count;
    return (!column->name || (copy->name = dmnn_strdup(column->name, error))) &&
           (!column->categories ||
            (copy->categories = dmnn_names_copy(column->categories, column->category_count, error)));
}

dmnn_schema *dmnn_schema_copy_columns(const dmnn_schema *schema, dmnn_error *error) {
    schema = dmnn_schema_or_empty(schema);
    dmnn_schema *copy = dmnn_schema_new(schema->column_count, 0, error);
    for (uint32_t i = 0; copy && i < schema->column_count; i++)
        if (!copy_column(&schema->columns[i], &copy->columns[i], error)) {
            dmnn_schema_unref(copy);
            return NULL;
        }
    return copy;
}

dmnn_schema *dmnn_schema_ref(dmnn_schema *schema) {
    if (schema)
        __atomic_add_fetch(&schema->reference_count, 1, __ATOMIC_RELAXED);
    return schema;
}

void dmnn_schema_unref(dmnn_schema *schema) {
    if (!schema || __atomic_sub_fetch(&schema->reference_count, 1, __ATOMIC_ACQ_REL))
        return;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        free(schema->columns[i].name);
        dmnn_names_free(schema->columns[i].categories, schema->columns[i].category_count);
    }
    for (uint32_t i = 0; i < schema->target_count; i++)
        free(schema->targets[i].name);
    free(schema->columns);
    free(schema->targets);
    free(schema->class_column);
    free(schema);
}

const dmnn_schema *dmnn_schema_or_empty(const dmnn_schema *schema) {
    static const dmnn_schema empty;
    return schema ? schema : &empty;
}

static const dmnn_column *get_column(const dmnn_schema *schema, uint32_t index) {
    static const dmnn_column unnamed = {.fill = NAN};
    return schema && index < schema->column_count ? &schema->columns[index] : &unnamed;
}

dmnn_input_origin dmnn_schema_get_next_input(const dmnn_schema *schema, dmnn_input_origin origin) {
    if (++origin.category < get_column(schema, origin.column)->category_count)
        return origin;
    return (dmnn_input_origin){.column = origin.column + 1};
}

dmnn_input_origin *dmnn_schema_list_inputs(const dmnn_schema *schema, uint32_t input_count, dmnn_error *error) {
    dmnn_input_origin *origins = dmnn_calloc(input_count, sizeof *origins, error);
    for (uint32_t i = 1; origins && i < input_count; i++)
        origins[i] = dmnn_schema_get_next_input(schema, origins[i - 1]);
    return origins;
}

dmnn_string_buffer dmnn_schema_format_input_name(const dmnn_schema *schema, dmnn_input_origin origin) {
    const dmnn_column *column = get_column(schema, origin.column);
    dmnn_string_buffer name =
        column->name ? dmnn_string_format("%s", column->name) : dmnn_string_format("column %u", origin.column + 1);
    if (column->category_count)
        dmnn_string_append(&name, "=%s", column->categories[origin.category]);
    return name;
}

bool dmnn_schema_has_names(const dmnn_schema *schema) {
    return get_column(schema, 0)->name;
}

dmnn_target dmnn_schema_get_target(const dmnn_schema *schema, uint32_t output) {
    if (!schema || output >= schema->target_count)
        return (dmnn_target){.low = 0, .high = 1};
    const dmnn_target_column *target = &schema->targets[output];
    return (dmnn_target){target->name, isnan(target->low) ? 0 : target->low, isnan(target->high) ? 1 : target->high};
}
