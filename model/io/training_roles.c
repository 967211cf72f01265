// The roles of a training table's columns: the outputs are last, and identifiers are not inputs.
#include "model/io/role_assignment.h"
#include "model/io/text_matching.h"
#include "model/util/macros.h"

enum { MIN_COUNTER_ROWS = 8 };

// For a caller that needs no class: the last column is one only if it is text, or is named as one.
static bool ends_with_class(const dmnn_role_assignment *assignment) {
    const dmnn_column_roles *roles = assignment->roles;
    const uint32_t last = roles->inputs[roles->input_count - 1];
    return roles->input_count > 1 && (dmnn_is_output_name(dmnn_table_get_name(assignment->table, last)) ||
                                      !dmnn_column_is_numeric(&assignment->statistics[last]));
}

static bool take_outputs(dmnn_role_assignment *assignment, dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    dmnn_column_roles *roles = assignment->roles;
    dmnn_output_role role = assignment->stated_role;
    uint32_t count = assignment->stated_count;
    if (!count && !roles->output_count && !table->has_fixed_roles &&
        (!assignment->options->class_optional || table->has_label_file ||
         (roles->input_count && ends_with_class(assignment)))) {
        role = DMNN_OUTPUTS_CLASS;
        count = 1;
    }
    if (roles->input_count <= count)
        return DMNN_FAIL(error, "%u column%s, which leaves none for inputs", table->columns,
                         table->columns == 1 ? "" : "s");
    dmnn_move_inputs(roles, roles->input_count - count, count, role);
    return true;
}

// Whether the column changes from row to row as its row number does: a correlation that chance would not give.
static bool follows_row_number(const dmnn_cell_table *table, uint32_t column,
                               const dmnn_column_statistics *statistics) {
    const double mean = statistics->sum / (double)statistics->number_count, rows = (double)table->rows;
    double variance = 0, trend = 0, autocovariance = 0, previous = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const double deviation = dmnn_cell_get_number(table, dmnn_table_get_cell(table, row, column)) - mean;
        variance += deviation * deviation;
        trend += deviation * ((double)row - (rows - 1) / 2);
        autocovariance += deviation * previous;
        previous = deviation;
    }
    const double correlation =
        fmax(fabs(trend) / sqrt(variance * rows * rows * rows / 12), fabs(autocovariance) / variance);
    return !(correlation < fmin(0.5, 2.5 / sqrt(rows)));
}

// A counter whose name says nothing may be a variable, such as time. Rows sorted by class would leak their class
// through it, so a classifier drops it. A regression keeps it if a target depends on it.
static bool is_unnamed_counter(const dmnn_role_assignment *assignment, uint32_t column) {
    const dmnn_cell_table *table = assignment->table;
    const dmnn_column_roles *roles = assignment->roles;
    const double start = dmnn_table_get_cell(table, 0, column);
    if (table->rows < MIN_COUNTER_ROWS || (column && !(table->header && (start == 0 || start == 1))) ||
        !dmnn_column_is_counter(table, column))
        return false;
    for (uint32_t k = 0; roles->output_role == DMNN_OUTPUTS_TARGETS && k < roles->output_count; k++)
        if (follows_row_number(table, roles->outputs[k], &assignment->statistics[roles->outputs[k]]))
            return false;
    return true;
}

static bool is_increasing(const dmnn_cell_table *table, uint32_t column) {
    for (size_t row = 1; row < table->rows; row++)
        if (!(dmnn_table_get_cell(table, row, column) > dmnn_table_get_cell(table, row - 1, column)))
            return false;
    return true;
}

static bool detect_identifier(const dmnn_role_assignment *assignment, uint32_t column, bool *is_identifier,
                              dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    const dmnn_column_statistics *statistics = &assignment->statistics[column];
    const char *name = dmnn_table_get_name(table, column);
    const dmnn_name_kind kind = dmnn_classify_name(name);
    if (column == 0 && dmnn_list_contains("id|Unnamed: 0", name)) {
        *is_identifier = true;
    } else if (kind != DMNN_NAME_IDENTIFIER && kind != DMNN_NAME_ROW_NUMBER) {
        *is_identifier = kind != DMNN_NAME_MEASUREMENT && is_unnamed_counter(assignment, column);
    } else {
        dmnn_column_frequencies frequencies;
        if (!dmnn_count_frequencies(table, column, &frequencies, error))
            return false;
        const bool is_integer = dmnn_column_is_integer(statistics), is_text = !dmnn_column_is_numeric(statistics);
        const bool is_unique = table->rows >= 3 && 10 * frequencies.distinct_count >= 9 * table->rows;
        const bool is_dense =
            is_integer && table->rows >= MIN_COUNTER_ROWS &&
            (frequencies.singleton_count == table->rows &&
             (statistics->max - statistics->min < 2 * (double)table->rows || is_increasing(table, column)));
        *is_identifier = (table->rows >= 3 && dmnn_column_is_counter(table, column)) ||
                         (is_unique && (is_text || (kind == DMNN_NAME_IDENTIFIER ? is_integer : is_dense)));
    }
    return true;
}

static bool is_constant(const dmnn_column_statistics *statistics) {
    return dmnn_column_is_numeric(statistics) && statistics->min == statistics->max;
}

// The last input that varies always stays.
static bool drop_identifiers(dmnn_role_assignment *assignment, dmnn_error *error) {
    dmnn_column_roles *roles = assignment->roles;
    uint32_t varying_count = 0;
    for (uint32_t i = 0; i < roles->input_count; i++)
        varying_count += !is_constant(&assignment->statistics[roles->inputs[i]]);
    for (uint32_t i = 0; i < roles->input_count && roles->input_count > 1;) {
        const bool varies = !is_constant(&assignment->statistics[roles->inputs[i]]);
        bool is_identifier = false;
        if (varying_count > varies && !detect_identifier(assignment, roles->inputs[i], &is_identifier, error))
            return false;
        varying_count -= is_identifier && varies;
        if (is_identifier)
            dmnn_move_inputs(roles, i, 1, DMNN_OUTPUTS_NONE);
        else
            i++;
    }
    return true;
}

static bool has_binary_digits(double number) {
    const dmnn_string_buffer digits = dmnn_string_format("%.0f", number);
    return number >= 0x1p53 ? digits.text[0] == '1' : !digits.text[strspn(digits.text, "01")];
}

// Bit strings such as 0110 would be read as decimal numbers. A few values such as 1, 10 and 11 are numbers.
static bool check_bit_strings(const dmnn_role_assignment *assignment, uint32_t column, dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    const dmnn_column_statistics *statistics = &assignment->statistics[column];
    if (!dmnn_column_is_integer(statistics) || statistics->max < 10 || !has_binary_digits(statistics->max))
        return true;
    bool has_several_ones = false;
    for (size_t row = 0; row < table->rows; row++) {
        const double cell = dmnn_table_get_cell(table, row, column);
        if (!(cell > 1 || cell < 0))
            continue;
        if (!has_binary_digits(cell))
            return true;
        has_several_ones |= cell != pow(10, round(log10(cell)));
    }
    dmnn_column_frequencies frequencies;
    if (!dmnn_count_frequencies(table, column, &frequencies, error))
        return false;
    if (frequencies.distinct_count <= 2 ||
        !((table->has_leading_zero && table->has_leading_zero[column]) ||
          (has_several_ones && (frequencies.distinct_count > 4 || statistics->max > 1000))))
        return true;
    dmnn_error_set(error,
                   "cells such as %.0f are bit strings, not numbers; give each bit a column, or list this one in %s",
                   statistics->max, assignment->options->names->ignore_columns);
    return dmnn_fail_at_cell(table, 0, column, error);
}

bool dmnn_assign_training_roles(dmnn_role_assignment *assignment, dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    const dmnn_column_roles *roles = assignment->roles;
    if (!take_outputs(assignment, error))
        return dmnn_fail_at_header(table, error);
    if (table->has_fixed_roles)
        return true;
    if (!assignment->keeps_identifiers && !drop_identifiers(assignment, error))
        return false;
    if (roles->output_role == DMNN_OUTPUTS_CLASS && !assignment->options->class_column &&
        !dmnn_check_default_class(assignment, error))
        return false;
    for (uint32_t i = 0; i < roles->input_count; i++) {
        if (table->header && !*table->header[roles->inputs[i]])
            return DMNN_FAIL(error, "%s:%u: column %u has no name in the header; name it, or list it in %s",
                             table->path, table->header_line, roles->inputs[i] + 1,
                             assignment->options->names->ignore_columns);
        if (!check_bit_strings(assignment, roles->inputs[i], error))
            return false;
    }
    return true;
}
