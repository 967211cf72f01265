#include "sim/report/table.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *string; // NULL for a number or an empty cell
    double number;      // NAN for a string or an empty cell
    int decimals;
} table_cell;

struct report_table {
    GStringChunk *strings; // owns every string below; equal strings are stored once
    const char *title, *axis_label;
    report_figure figure;
    report_x_axis x_axis;
    GPtrArray *columns, *footnotes;
    size_t detail_column_count;
    GArray *series;    // of report_series
    table_cell *cells; // row-major
    size_t cell_count, cell_capacity;
};

// File names need not be UTF-8, which JSON and HTML require: invalid bytes become U+FFFD.
G_GNUC_PRINTF(2, 0) static char *intern_formatted(report_table *table, const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *valid_text = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(table->strings, valid_text);
}

#define INTERN_ARGUMENTS(text, table, format) \
    va_list arguments; \
    va_start(arguments, format); \
    char *(text) = intern_formatted(table, format, arguments); \
    va_end(arguments)

static size_t add_columns(report_table *table, const char *columns) {
    g_auto(GStrv) names = g_strsplit(columns, "|", 0);
    for (char **name = names; *name; name++)
        report_table_add_column(table, "%s", *name);
    return g_strv_length(names);
}

report_table *report_table_new(const char *columns, const char *title_format, ...) {
    report_table *table = g_new(report_table, 1);
    *table = (report_table){.strings = g_string_chunk_new(1024),
                            .axis_label = "",
                            .columns = g_ptr_array_new(),
                            .footnotes = g_ptr_array_new(),
                            .series = g_array_new(false, false, sizeof(report_series))};
    INTERN_ARGUMENTS(title, table, title_format);
    table->title = title;
    add_columns(table, columns);
    return table;
}

void report_table_free(report_table *table) {
    if (!table)
        return;
    g_string_chunk_free(table->strings);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->footnotes);
    g_array_unref(table->series);
    g_free(table->cells);
    g_free(table);
}

void report_table_add_column(report_table *table, const char *format, ...) {
    INTERN_ARGUMENTS(name, table, format);
    g_ptr_array_add(table->columns, name);
}

void report_table_add_detail_columns(report_table *table, const char *columns) {
    table->detail_column_count += add_columns(table, columns);
}

void report_table_add_footnote(report_table *table, const char *format, ...) {
    INTERN_ARGUMENTS(footnote, table, format);
    g_ptr_array_add(table->footnotes, footnote);
}

bool report_table_reserve_rows(report_table *table, size_t row_count, dmnn_error *error) {
    if (row_count <= table->cell_capacity / table->columns->len)
        return true;
    table_cell *cells = g_try_realloc_n(table->cells, row_count, table->columns->len * sizeof *cells);
    if (!cells)
        return DMNN_FAIL(error, "out of memory for a table of %zu rows and %u columns", row_count, table->columns->len);
    table->cells = cells;
    table->cell_capacity = row_count * table->columns->len;
    return true;
}

static void add_cell(report_table *table, table_cell cell) {
    if (table->cell_count == table->cell_capacity) {
        table->cell_capacity = 2 * table->cell_capacity + 64;
        table->cells = g_renew(table_cell, table->cells, table->cell_capacity);
    }
    table->cells[table->cell_count++] = cell;
}

void report_table_add_string(report_table *table, const char *format, ...) {
    INTERN_ARGUMENTS(text, table, format);
    add_cell(table, (table_cell){text, NAN, 0});
}

double report_round(double number, int decimals) {
    const double scale = pow(10, decimals);
    return round(number * scale) / scale + 0.0; // -0 + 0 is +0
}

void report_table_add_number(report_table *table, double number, int decimals) {
    const double rounded = report_round(number, decimals);
    add_cell(table, (table_cell){NULL, isfinite(rounded) ? rounded : NAN, decimals});
}

void report_table_set_figure(report_table *table, report_figure figure) {
    table->figure = figure;
}

void report_table_add_series(report_table *table, report_series series) {
    table->figure = REPORT_FIGURE_PLOT;
    g_array_append_val(table->series, series);
}

void report_table_set_x_axis(report_table *table, report_x_axis axis) {
    table->x_axis = axis;
}

report_x_axis report_table_get_x_axis(const report_table *table) {
    return table->x_axis;
}

void report_table_set_axis_label(report_table *table, const char *format, ...) {
    INTERN_ARGUMENTS(label, table, format);
    table->axis_label = label;
}

const report_series *report_table_get_series(const report_table *table, size_t index) {
    return index < table->series->len ? &g_array_index(table->series, report_series, index) : NULL;
}

const char *report_table_get_axis_label(const report_table *table) {
    return table->axis_label;
}

report_figure report_table_get_figure(const report_table *table) {
    return table->figure;
}

const char *report_table_get_title(const report_table *table) {
    return table->title;
}

size_t report_table_get_column_count(const report_table *table) {
    return table->columns->len;
}

size_t report_table_get_row_count(const report_table *table) {
    return table->cell_count ? (table->cell_count - 1) / table->columns->len + 1 : 0;
}

const char *report_table_get_column_name(const report_table *table, size_t column) {
    return column < table->columns->len ? table->columns->pdata[column] : "";
}

const char *report_table_get_footnote(const report_table *table, size_t index) {
    return index < table->footnotes->len ? table->footnotes->pdata[index] : NULL;
}

static table_cell get_cell(const report_table *table, size_t row, size_t column) {
    const size_t index = row * table->columns->len + column;
    return column < table->columns->len && index < table->cell_count ? table->cells[index] : (table_cell){NULL, NAN, 0};
}

double report_table_get_number(const report_table *table, size_t row, size_t column) {
    return get_cell(table, row, column).number;
}

const char *report_table_get_string(const report_table *table, size_t row, size_t column, char buffer[static 64]) {
    const table_cell cell = get_cell(table, row, column);
    if (isnan(cell.number))
        return cell.string ? cell.string : "";
    snprintf(buffer, 64, "%.*f", cell.decimals, cell.number);
    return buffer;
}

bool report_table_is_numeric_column(const report_table *table, size_t column) {
    for (size_t row = 0; row < report_table_get_row_count(table); row++)
        if (!isnan(report_table_get_number(table, row, column)))
            return true;
    return false;
}

bool report_table_is_visible_column(const report_table *table, size_t column) {
    if (column + table->detail_column_count >= table->columns->len)
        return false;
    if (table->figure == REPORT_FIGURE_HEAT_MAP || table->figure == REPORT_FIGURE_LOG_HEAT_MAP)
        return true; // a grid keeps its empty columns
    for (size_t row = 0; row < report_table_get_row_count(table); row++) {
        const table_cell cell = get_cell(table, row, column);
        if (!isnan(cell.number) || (cell.string && *cell.string))
            return true;
    }
    return table->cell_count == 0;
}

static json_t *strings_to_json(const GPtrArray *strings) {
    json_t *array = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(array, json_string(strings->pdata[i]));
    return array;
}

static json_t *cell_to_json(table_cell cell) {
    if (isnan(cell.number))
        return cell.string ? json_string(cell.string) : json_null();
    return cell.decimals ? json_real(cell.number) : json_integer(llround(cell.number));
}

json_t *report_table_to_json(const report_table *table) {
    json_t *rows = json_array();
    for (size_t row = 0; row < report_table_get_row_count(table); row++) {
        json_t *cells = json_array();
        for (size_t column = 0; column < table->columns->len; column++)
            json_array_append_new(cells, cell_to_json(get_cell(table, row, column)));
        json_array_append_new(rows, cells);
    }
    return json_pack("{s:s, s:o, s:o, s:o}", "title", table->title, "columns", strings_to_json(table->columns), "rows",
                     rows, "notes", strings_to_json(table->footnotes));
}
