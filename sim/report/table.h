// A result table: built once, then printed as aligned text, CSV or JSON, or rendered as HTML (html.h).
#ifndef DMNN_REPORT_TABLE_H
#define DMNN_REPORT_TABLE_H

#include <jansson.h>
#include <stdio.h>

#include "model/util/error.h"

typedef enum { REPORT_FORMAT_TEXT, REPORT_FORMAT_CSV, REPORT_FORMAT_JSON } report_format;

// The figure with which an HTML page shows a table.
typedef enum {
    REPORT_FIGURE_NONE,
    REPORT_FIGURE_PLOT,         // set by report_table_add_series
    REPORT_FIGURE_PLOT_ONLY,    // the plot without the table; set it after the last series
    REPORT_FIGURE_HEAT_MAP,     // shades every column but the first
    REPORT_FIGURE_LOG_HEAT_MAP, // the same, on a logarithmic scale
} report_figure;

// A column that is plotted against the first. A REPORT_CI95 column after it gives its error bars.
typedef enum {
    REPORT_SERIES_LINE,
    REPORT_SERIES_POINTS,
    REPORT_SERIES_DASHED,
    REPORT_SERIES_RINGS
} report_series_style;
typedef struct {
    size_t column;
    report_series_style style;
    uint32_t colour; // an index into the palette
} report_series;

typedef enum {
    REPORT_AXIS_LINEAR,   // with a label at each row's x
    REPORT_AXIS_LOG,      // the same on a logarithmic scale
    REPORT_AXIS_LOG_GRID, // logarithmic, with labels at 1, 2 and 5 times the powers of ten
} report_x_axis;

typedef struct report_table report_table;

#define REPORT_PRINTF __attribute__((format(printf, 2, 3)))

// `columns` is "name|name|...", or "" if report_table_add_column adds them all. An empty title is not printed.
report_table *report_table_new(const char *columns, const char *title_format, ...) REPORT_PRINTF;
void report_table_free(report_table *table);
// Columns must be added before the first cell.
void report_table_add_column(report_table *table, const char *format, ...) REPORT_PRINTF;
// Adds "name|name|..." as detail columns: CSV and JSON have them, text and HTML do not. They must come last.
void report_table_add_detail_columns(report_table *table, const char *columns);
// Allocates `row_count` rows in advance. Call it when the input determines the row count: the functions that add cells
// abort if memory runs out.
bool report_table_reserve_rows(report_table *table, size_t row_count, dmnn_error *error);
// Cells fill the rows from left to right.
void report_table_add_string(report_table *table, const char *format, ...) REPORT_PRINTF;
// Rounds to `decimals` digits. NAN gives an empty cell, which is null in JSON.
void report_table_add_number(report_table *table, double number, int decimals);
// A line below the table. CSV omits the title and the footnotes.
void report_table_add_footnote(report_table *table, const char *format, ...) REPORT_PRINTF;
void report_table_set_figure(report_table *table, report_figure figure);
void report_table_add_series(report_table *table, report_series series);
void report_table_set_x_axis(report_table *table, report_x_axis axis);
void report_table_set_axis_label(report_table *table, const char *format, ...) REPORT_PRINTF;

report_figure report_table_get_figure(const report_table *table);
// NULL past the last series.
const report_series *report_table_get_series(const report_table *table, size_t index);
report_x_axis report_table_get_x_axis(const report_table *table);
// Of the plot's y axis.
const char *report_table_get_axis_label(const report_table *table);
const char *report_table_get_title(const report_table *table);
size_t report_table_get_row_count(const report_table *table);
size_t report_table_get_column_count(const report_table *table);
// "" past the last column.
const char *report_table_get_column_name(const report_table *table, size_t column);
// NULL past the last footnote.
const char *report_table_get_footnote(const report_table *table, size_t index);
// NAN if the cell is not a number.
double report_table_get_number(const report_table *table, size_t row, size_t column);
// The cell as printed. A number is formatted into `buffer`.
const char *report_table_get_string(const report_table *table, size_t row, size_t column, char buffer[static 64]);
bool report_table_is_numeric_column(const report_table *table, size_t column);
// Whether text and HTML show the column: it is no detail column, and not empty in every row.
bool report_table_is_visible_column(const report_table *table, size_t column);

void report_table_print(const report_table *table, report_format format, FILE *stream);
// {"title": ..., "columns": [...], "rows": [[...], ...], "notes": [...]}, as a new reference.
json_t *report_table_to_json(const report_table *table);
// Prints `value` as one line, and releases it.
void report_print_json(json_t *value, FILE *stream);

// Rounds as a cell does: halves away from zero, where printf rounds them to even.
double report_round(double number, int decimals);
// The number of characters in UTF-8 `text`.
int report_get_string_width(const char *text);
// Quotes `text` if necessary, and prefixes an apostrophe if a spreadsheet would evaluate it as a formula.
void report_print_csv_field(const char *text, FILE *stream);

#endif
