#include "model/io/cell_table.h"

#include <stdlib.h>

#include "model/io/number_parser.h"
#include "model/io/text_matching.h"
#include "model/network/schema.h"
#include "model/util/alloc.h"

void dmnn_table_release(dmnn_cell_table *table) {
    if (!table)
        return;
    dmnn_names_free(table->header, table->columns);
    dmnn_string_set_release(&table->texts);
    dmnn_string_set_release(&table->folded_texts);
    dmnn_string_set_release(&table->units);
    free(table->text_info);
    free(table->has_leading_zero);
    free(table->lines);
    free(table->cells);
    *table = (dmnn_cell_table){0};
}

double *dmnn_table_add_row(dmnn_cell_table *table, uint32_t line, dmnn_error *error) {
    const size_t used = table->rows * table->columns;
    if (table->columns > DMNN_MAX_COLUMNS || used + table->columns > DMNN_MAX_CELLS) {
        dmnn_error_set(error, "the limits are %d columns and %d cells", DMNN_MAX_COLUMNS, DMNN_MAX_CELLS);
        return NULL;
    }
    if (!dmnn_grow_array(&table->cells, &table->cell_capacity, used + table->columns, sizeof *table->cells, error) ||
        !dmnn_grow_array(&table->lines, &table->line_capacity, table->rows + 1, sizeof *table->lines, error))
        return NULL;
    table->lines[table->rows++] = line;
    return table->cells + used;
}

void dmnn_table_move_row(dmnn_cell_table *table, size_t from, size_t to) {
    if (from == to)
        return;
    memcpy(table->cells + to * table->columns, table->cells + from * table->columns,
           table->columns * sizeof *table->cells);
    table->lines[to] = table->lines[from];
}

const char *dmnn_table_get_name(const dmnn_cell_table *table, uint32_t column) {
    return table->header ? table->header[column] : "";
}

dmnn_string_buffer dmnn_table_describe_column(const dmnn_cell_table *table, uint32_t column) {
    const char *name = dmnn_table_get_name(table, column);
    return *name ? dmnn_string_format("column '%s'", name) : dmnn_string_format("column %u", column + 1);
}

bool dmnn_fail_at_cell(const dmnn_cell_table *table, size_t row, uint32_t column, dmnn_error *error) {
    if (!table->lines)
        return DMNN_FAIL_WITH_PREFIX(error, "%s", table->path);
    return DMNN_FAIL_WITH_PREFIX(error, "%s:%u: %s", table->path, table->lines[row],
                                 dmnn_table_describe_column(table, column).text);
}

bool dmnn_is_missing_text(const char *text) {
    return !*text || dmnn_list_contains("?|NA|N/A|#N/A|NULL|NaN|-NaN|<NA>", text);
}

static dmnn_placeholder classify_placeholder(const char *text) {
    if (dmnn_list_contains(
            "-|--|---|\u2013|\u2014|\u2212|.|..|...|*|??|\\N|n.a.|n.d.|n/d|NaT|$-|$ -|#DIV/0!|#VALUE!|#NUM!|"
            "#REF!|#NULL!|#NAME?|#NV",
            text))
        return DMNN_PLACEHOLDER_SYMBOL;
    return dmnn_list_contains("none|nil|missing|unknown|undefined|nd", text) ? DMNN_PLACEHOLDER_WORD
                                                                             : DMNN_PLACEHOLDER_NONE;
}

static bool add_text(dmnn_cell_table *table, const char *text, uint32_t *index, dmnn_error *error) {
    if (strlen(text) > DMNN_MAX_TEXT_LENGTH)
        return DMNN_FAIL(error, "a cell of %zu bytes; the limit is %d", strlen(text), DMNN_MAX_TEXT_LENGTH);
    if (table->texts.count == DMNN_MAX_TEXTS)
        return DMNN_FAIL(error, "more than %d distinct text cells", DMNN_MAX_TEXTS);
    dmnn_string_buffer folded;
    if (!dmnn_fold_case(text, &folded))
        return DMNN_FAIL(error, "this is not UTF-8; save the file as UTF-8 text");
    dmnn_text_info info = {.number = NAN, .placeholder = classify_placeholder(text)};
    dmnn_quantity quantity;
    if (dmnn_parse_quantity(text, table->decimal_mark, &quantity)) {
        info.number = quantity.number;
        if (!dmnn_string_set_add(&table->units, quantity.unit, &info.unit, error))
            return false;
    }
    if (!dmnn_grow_array(&table->text_info, &table->text_info_capacity, table->texts.count + 1, sizeof info, error) ||
        !dmnn_string_set_add(&table->folded_texts, folded.text, &info.folded, error) ||
        !dmnn_string_set_add(&table->texts, text, index, error))
        return false;
    table->text_info[*index] = info;
    return true;
}

bool dmnn_intern_text(dmnn_cell_table *table, const char *text, double *cell, dmnn_error *error) {
    uint32_t index = dmnn_string_set_find(&table->texts, text);
    if (index == DMNN_NOT_FOUND && !add_text(table, text, &index, error))
        return false;
    *cell = dmnn_make_text_cell(index);
    return true;
}

bool dmnn_parse_cell(dmnn_cell_table *table, const char *text, double *cell, dmnn_error *error) {
    const bool is_number = dmnn_parse_number(text, table->decimal_mark, cell);
    if (is_number && !isnan(*cell))
        return isfinite(*cell) || DMNN_FAIL(error, "%.40s is not a finite number; write ? for a missing value", text);
    *cell = NAN;
    return is_number || dmnn_is_missing_text(text) || dmnn_intern_text(table, text, cell, error);
}

dmnn_string_buffer dmnn_cell_to_string(const dmnn_cell_table *table, double cell) {
    return isnan(cell) ? dmnn_string_format("%s", dmnn_cell_get_text(table, cell)) : dmnn_format_double(cell);
}

bool dmnn_cells_match(const dmnn_cell_table *table, double a, double b) {
    if (dmnn_cell_is_text(a) && dmnn_cell_is_text(b))
        return dmnn_cell_get_info(table, a)->folded == dmnn_cell_get_info(table, b)->folded;
    return dmnn_cell_get_bits(a) == dmnn_cell_get_bits(b);
}
