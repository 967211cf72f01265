// The text, CSV and JSON forms of a report_table.
#include <csv.h>
#include <glib.h>
#include <string.h>

#include "sim/report/table.h"

// Line 0 is the header.
static const char *get_line_cell(const report_table *table, size_t line, size_t column, char buffer[static 64]) {
    return line ? report_table_get_string(table, line - 1, column, buffer)
                : report_table_get_column_name(table, column);
}

// Neither a number nor an operator without an operand is a formula.
static bool is_formula(const char *text) {
    char *number_end;
    g_ascii_strtod(text, &number_end);
    return *number_end && text[1] && strchr("=+-@\t\r", *text);
}

void report_print_csv_field(const char *text, FILE *stream) {
    g_autofree char *escaped = is_formula(text) ? g_strconcat("'", text, NULL) : NULL;
    const char *field = escaped ? escaped : text;
    if (strpbrk(field, ",\"\r\n"))
        csv_fwrite(stream, field, strlen(field));
    else
        fputs(field, stream);
}

static void print_csv(const report_table *table, FILE *stream) {
    const size_t column_count = report_table_get_column_count(table);
    char buffer[64];
    for (size_t line = 0; line <= report_table_get_row_count(table); line++)
        for (size_t column = 0; column < column_count; column++) {
            report_print_csv_field(get_line_cell(table, line, column, buffer), stream);
            fputc(column + 1 < column_count ? ',' : '\n', stream);
        }
}

int report_get_string_width(const char *text) {
    return (int)g_utf8_strlen(text, -1);
}

typedef struct {
    int width; // 0 omits the column
    bool align_right;
} column_layout;

static column_layout measure_column(const report_table *table, size_t column) {
    if (!report_table_is_visible_column(table, column))
        return (column_layout){0};
    char buffer[64];
    int width = 0;
    for (size_t line = 0; line <= report_table_get_row_count(table); line++) {
        const int cell_width = report_get_string_width(get_line_cell(table, line, column, buffer));
        width = MAX(width, cell_width);
    }
    return (column_layout){width, report_table_is_numeric_column(table, column)};
}

// Padding is deferred until the next non-empty cell, so no line has trailing spaces.
static void print_text_line(const report_table *table, size_t line, const column_layout *layout, FILE *stream) {
    char buffer[64];
    int deferred = 0;
    for (size_t column = 0; column < report_table_get_column_count(table); column++) {
        if (!layout[column].width)
            continue;
        const char *text = get_line_cell(table, line, column, buffer);
        const int padding = layout[column].width - report_get_string_width(text);
        const int left_padding = layout[column].align_right ? padding : 0;
        if (*text)
            fprintf(stream, "%*s%s", deferred + left_padding, "", text);
        deferred = 2 + (*text ? padding - left_padding : deferred + padding);
    }
    fputc('\n', stream);
}

static void print_text(const report_table *table, FILE *stream) {
    column_layout *layout = g_new0(column_layout, report_table_get_column_count(table));
    for (size_t column = 0; column < report_table_get_column_count(table); column++)
        layout[column] = measure_column(table, column);
    if (*report_table_get_title(table))
        fprintf(stream, "%s\n\n", report_table_get_title(table));
    for (size_t line = 0; line <= report_table_get_row_count(table); line++)
        print_text_line(table, line, layout, stream);
    g_free(layout);
    const char *footnote;
    for (size_t i = 0; (footnote = report_table_get_footnote(table, i)); i++)
        fprintf(stream, "%s%s\n", i ? "" : "\n", footnote);
}

void report_print_json(json_t *value, FILE *stream) {
    json_dumpf(value, stream, JSON_REAL_PRECISION(12));
    fputc('\n', stream);
    json_decref(value);
}

void report_table_print(const report_table *table, report_format format, FILE *stream) {
    if (format == REPORT_FORMAT_TEXT)
        print_text(table, stream);
    else if (format == REPORT_FORMAT_CSV)
        print_csv(table, stream);
    else
        report_print_json(report_table_to_json(table), stream);
}
