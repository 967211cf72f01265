#include "model/io/column_roles.h"

#include <stdlib.h>

#include "model/io/role_assignment.h"
#include "model/io/text_matching.h"
#include "model/util/alloc.h"

void dmnn_move_inputs(dmnn_column_roles *roles, uint32_t index, uint32_t count, dmnn_output_role role) {
    uint32_t *first = roles->inputs + index;
    if (role != DMNN_OUTPUTS_NONE) {
        roles->output_role = role;
        roles->output_count = count;
        memcpy(roles->outputs, first, count * sizeof *first);
    }
    roles->input_count -= count;
    memmove(first, first + count, (roles->input_count - index) * sizeof *first);
}

bool dmnn_fail_at_header(const dmnn_cell_table *table, dmnn_error *error) {
    return DMNN_FAIL_WITH_PREFIX(error, "%s:%u", table->path, table->header ? table->header_line : table->lines[0]);
}

static bool find_column(const dmnn_role_assignment *assignment, const char *option, const char *text, uint32_t *column,
                        dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    if ((*column = dmnn_name_index_find(&assignment->header, text)) != DMNN_NOT_FOUND)
        return true;
    char *end;
    const unsigned long number = strtoul(text, &end, 10);
    *column = (uint32_t)number - 1;
    return (!*end && number >= 1 && number <= table->columns) ||
           DMNN_FAIL(error, "%s '%s'; %s takes a name from the header, or a number from 1 to %u",
                     table->header ? "no column is named" : "there is no header to name", text, option, table->columns);
}

// A name that has a comma can be given alone.
static bool mark_ignored_columns(dmnn_role_assignment *assignment, bool *is_taken, dmnn_error *error) {
    const dmnn_data_options *options = assignment->options;
    const bool is_one_name = dmnn_name_index_find(&assignment->header, options->ignore_columns) != DMNN_NOT_FOUND;
    const bool is_by_name =
        assignment->table->header && assignment->net && dmnn_schema_has_names(assignment->net->schema);
    for (const char *next = options->ignore_columns; next && *next; next += *next == ',') {
        const size_t length = strcspn(next, is_one_name ? "" : ",");
        const dmnn_string_buffer entry = dmnn_string_format("%.*s", (int)length, next);
        next += length;
        uint32_t column;
        if (find_column(assignment, options->names->ignore_columns, entry.text, &column, error))
            is_taken[column] = true;
        else if (strcmp(entry.text, "none") == 0)
            assignment->keeps_identifiers = true;
        else if (!is_by_name) // a file to run may lack a column that training ignored
            return false;
    }
    return true;
}

static bool check_unique_names(const dmnn_role_assignment *assignment, dmnn_error *error) {
    for (uint32_t i = 0; i < assignment->header.names.count; i++)
        if (assignment->header.name_indices[i] == DMNN_NOT_FOUND && *assignment->header.names.strings[i])
            return DMNN_FAIL(error, "two columns are named '%s'", assignment->header.names.strings[i]);
    return true;
}

// Row labels as data frames write them, and empty spacer columns.
static bool is_layout_column(const dmnn_role_assignment *assignment, uint32_t column) {
    const dmnn_cell_table *table = assignment->table;
    return table->header && !*table->header[column] &&
           (column == 0 || dmnn_column_is_blank(&assignment->statistics[column]));
}

static bool apply_options(dmnn_role_assignment *assignment, dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    const dmnn_data_options *options = assignment->options;
    dmnn_column_roles *roles = assignment->roles;
    bool *is_taken = dmnn_calloc(table->columns, sizeof *is_taken, error);
    bool ok = is_taken && check_unique_names(assignment, error) && mark_ignored_columns(assignment, is_taken, error);
    if (ok && options->class_column) {
        ok = find_column(assignment, options->names->class_column, options->class_column, roles->outputs, error) &&
             (!is_taken[*roles->outputs] || DMNN_FAIL(error, "%s and %s both name '%s'", options->names->class_column,
                                                      options->names->ignore_columns, options->class_column));
        roles->output_role = DMNN_OUTPUTS_CLASS;
        roles->output_count = 1;
    }
    for (uint32_t column = 0; ok && column < table->columns; column++)
        if (!is_taken[column] && !(roles->output_count && column == *roles->outputs) &&
            !is_layout_column(assignment, column))
            roles->inputs[roles->input_count++] = column;
    free(is_taken);
    const uint32_t target_count = table->has_fixed_roles ? table->target_count : options->targets;
    assignment->stated_count = target_count ? target_count : options->one_hot;
    assignment->stated_role = target_count       ? DMNN_OUTPUTS_TARGETS
                              : options->one_hot ? DMNN_OUTPUTS_ONE_HOT
                                                 : DMNN_OUTPUTS_NONE;
    return ok || dmnn_fail_at_header(table, error);
}

// A format that has only targets writes a class as one-hot targets.
static void detect_one_hot_targets(const dmnn_role_assignment *assignment) {
    const dmnn_cell_table *table = assignment->table;
    dmnn_column_roles *roles = assignment->roles;
    if (table->has_fixed_roles && roles->output_count >= 2 &&
        !(assignment->net && dmnn_schema_or_empty(assignment->net->schema)->target_count) &&
        dmnn_count_one_hot_rows(table, roles->outputs, roles->output_count) == table->rows)
        roles->output_role = DMNN_OUTPUTS_ONE_HOT;
}

bool dmnn_column_roles_init(dmnn_column_roles *roles, const dmnn_cell_table *table,
                            const dmnn_column_statistics *statistics, const dmnn_data_options *options,
                            const dmnn_net *net, dmnn_error *error) {
    *roles = (dmnn_column_roles){.inputs = dmnn_calloc(table->columns, sizeof *roles->inputs, error),
                                 .outputs = dmnn_calloc(table->columns, sizeof *roles->outputs, error)};
    dmnn_role_assignment assignment = {table, statistics, options,
                                       net,   roles,      .keeps_identifiers = table->has_label_file};
    const bool ok = roles->inputs && roles->outputs &&
                    dmnn_name_index_init(&assignment.header, table->header, table->header ? table->columns : 0,
                                         dmnn_normalize_name, error) &&
                    apply_options(&assignment, error) &&
                    (net ? dmnn_assign_network_roles : dmnn_assign_training_roles)(&assignment, error);
    dmnn_name_index_release(&assignment.header);
    if (ok)
        detect_one_hot_targets(&assignment);
    else
        dmnn_column_roles_release(roles);
    return ok;
}

void dmnn_column_roles_release(dmnn_column_roles *roles) {
    if (!roles)
        return;
    free(roles->inputs);
    free(roles->outputs);
    *roles = (dmnn_column_roles){0};
}
