#include "sim/experiments/published_data.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "model/io/csv_records.h"
#include "sim/os/filesystem.h"

struct published_row {
    GStrv header, cells;
};

struct published_table {
    GArray *rows;     // of published_row; element 0 is the header
    const char *path; // during parsing
};

static void release_row(void *row) {
    g_strfreev(((published_row *)row)->cells);
}

static dmnn_record_action append_record(const dmnn_record *record, void *context, dmnn_error *error) {
    const published_table *table = context;
    published_row row = {.cells = g_new0(char *, record->count + 1)};
    const char *cell = record->cells;
    for (size_t i = 0; i < record->count; i++, cell += strlen(cell) + 1)
        row.cells[i] = g_strdup(cell);
    row.header = table->rows->len ? g_array_index(table->rows, published_row, 0).cells : row.cells;
    g_array_append_val(table->rows, row);
    if (record->count == g_strv_length(row.header))
        return DMNN_RECORD_NEXT;
    dmnn_error_set(error, "%s:%u: %zu cells, but the header has %u", table->path, record->line, record->count,
                   g_strv_length(row.header));
    return DMNN_RECORD_ERROR;
}

published_table *published_table_read(const char *name, dmnn_error *error) {
    dmnn_string_buffer path;
    dmnn_file_buffer file;
    if (!dmnn_get_share_path(dmnn_string_format("weights/kim/%s", name).text, &path, error) ||
        !dmnn_file_buffer_read(&file, path.text, error))
        return NULL;
    published_table *table = g_new(published_table, 1);
    *table = (published_table){g_array_new(false, false, sizeof(published_row)), path.text};
    g_array_set_clear_func(table->rows, release_row);
    const bool ok = dmnn_for_each_record(&file, ',', append_record, table, error) &&
                    (table->rows->len > 1 || DMNN_FAIL(error, "%s: no data rows", path.text));
    table->path = NULL;
    free(file.bytes);
    if (ok)
        return table;
    published_table_free(table);
    return NULL;
}

void published_table_free(published_table *table) {
    if (table)
        g_array_unref(table->rows);
    g_free(table);
}

size_t published_get_row_count(const published_table *table) {
    return table->rows->len - 1;
}

const published_row *published_get_row(const published_table *table, size_t index) {
    return index < published_get_row_count(table) ? &g_array_index(table->rows, published_row, index + 1) : NULL;
}

const published_row *published_find_row(const published_table *table, const char *column, const char *text) {
    const published_row *row;
    for (size_t i = 0; (row = published_get_row(table, i)); i++)
        if (strcmp(published_get_string(row, column), text) == 0)
            break;
    return row;
}

const char *published_get_string(const published_row *row, const char *column) {
    for (size_t i = 0; row && row->header[i]; i++)
        if (strcmp(row->header[i], column) == 0)
            return row->cells[i];
    return "";
}

double published_get_number(const published_row *row, const char *column) {
    const char *text = published_get_string(row, column);
    return *text ? g_ascii_strtod(text, NULL) : NAN;
}
