#include "model/io/csv_reader.h"

#include <stdlib.h>

#include "model/io/csv_records.h"
#include "model/io/header_detection.h"
#include "model/io/number_parser.h"
#include "model/io/plain_rows.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { EXTRA_ROWS = 100 }; // read beyond a limit, as evidence for header detection

typedef struct {
    dmnn_cell_table *table;
    const dmnn_dialect *dialect;
    uint32_t row_limit;
    dmnn_header_candidates candidates;
} csv_reader;

static bool fits_table(const dmnn_record *record, const dmnn_cell_table *table) {
    return record->count >= table->columns && record->used_count <= table->columns;
}

// A line that starts with '#' and could not be a row, as "#5,0.3,a" could.
static bool is_comment(const dmnn_record *record, const dmnn_cell_table *table) {
    return record->cells[0] == '#' &&
           (!fits_table(record, table) || record->used_count == 1 || record->cells[1] == ' ');
}

// A title or note above the table: text that fills few of the columns and not the last.
static bool is_title(const dmnn_record *record, const dmnn_cell_table *table) {
    if (table->rows || record->used_count > table->columns / 2)
        return false;
    const char *first = record->cells;
    while (!*first)
        first++;
    return !dmnn_is_number(first);
}

static bool has_numbers(const dmnn_record *record) {
    const char *cell = record->cells;
    for (size_t i = 0; i < record->count; i++, cell = dmnn_get_next_cell(cell))
        if (dmnn_is_number(cell))
            return true;
    return false;
}

// Replaces `*names` with the table's width of cells from `cell` on, after `blank_count` empty names.
static bool copy_names(const dmnn_cell_table *table, const char *cell, uint32_t blank_count, char ***names,
                       dmnn_error *error) {
    dmnn_names_free(*names, table->columns);
    bool ok = (*names = dmnn_calloc(table->columns, sizeof **names, error));
    for (uint32_t i = 0; ok && i < table->columns; i++) {
        ok = ((*names)[i] = dmnn_strdup(i < blank_count ? "" : cell, error));
        cell = i < blank_count ? cell : dmnn_get_next_cell(cell);
    }
    return ok;
}

// The last comment above the table may be its header, as in "# of rooms,price" or NumPy's "# x y".
static bool note_comment(csv_reader *reader, const dmnn_record *record, dmnn_error *error) {
    const dmnn_cell_table *table = reader->table;
    const bool has_lone_hash = !record->cells[1] && record->count == table->columns + 1;
    if (table->rows || !(fits_table(record, table) || has_lone_hash))
        return true;
    reader->candidates.comment_line = record->line;
    reader->candidates.comment_may_be_prose = reader->dialect->separator == ' ' || table->columns == 1;
    return copy_names(table, record->cells + (has_lone_hash ? 2 : 0), 0, &reader->candidates.comment, error);
}

static bool parse_cell(dmnn_cell_table *table, const char *text, uint32_t column, double *cell, dmnn_error *error) {
    const uint32_t text_count = table->texts.count;
    if (!dmnn_parse_cell(table, text, cell, error))
        return false;
    table->has_leading_zero[column] |= text[0] == '0' && text[1] >= '0' && text[1] <= '9';
    const bool has_point = table->decimal_mark == DMNN_DECIMAL_POINT;
    return table->texts.count == text_count || !dmnn_is_number(text) ||
           DMNN_FAIL(error, "%s has a decimal %s, but this file's decimal mark is the %s; use one decimal mark", text,
                     has_point ? "comma" : "point", has_point ? "point" : "comma");
}

static bool add_row(csv_reader *reader, const dmnn_record *record, dmnn_error *error) {
    dmnn_cell_table *table = reader->table;
    // R writes no heading for the column of row names.
    const bool is_short_header = !table->rows && record->count + 1 == table->columns && !has_numbers(record);
    if (!fits_table(record, table) && !is_short_header)
        return DMNN_FAIL(error, "%zu column%s, but other rows have %u", DMNN_MIN(record->count, record->used_count),
                         record->used_count == 1 ? "" : "s", table->columns);
    reader->candidates.is_short |= is_short_header;
    if (!table->rows && !copy_names(table, record->cells, is_short_header, &reader->candidates.first_row, error))
        return false;
    double *cells = dmnn_table_add_row(table, record->line, error);
    const char *text = record->cells;
    for (uint32_t column = 0; cells && column < table->columns; column++) {
        const bool is_absent = is_short_header && column == 0;
        if (!parse_cell(table, is_absent ? "" : text, column, &cells[column], error))
            return DMNN_FAIL_WITH_PREFIX(error, "column %u", column + 1);
        text = is_absent ? text : dmnn_get_next_cell(text);
    }
    return cells;
}

static bool has_enough_rows(const csv_reader *reader) {
    return reader->row_limit && reader->table->rows > (size_t)reader->row_limit + EXTRA_ROWS;
}

static uint32_t read_plain_rows(const char **text, uint32_t line, void *context) {
    const csv_reader *reader = context;
    if (!reader->table->rows)
        return 0;
    const size_t max_rows = reader->row_limit ? (size_t)reader->row_limit + EXTRA_ROWS : SIZE_MAX;
    return dmnn_read_plain_rows(reader->table, text, line, reader->dialect->separator, max_rows);
}

static dmnn_record_action read_record(const dmnn_record *record, void *context, dmnn_error *error) {
    csv_reader *reader = context;
    const dmnn_cell_table *table = reader->table;
    if (is_comment(record, table) ? !note_comment(reader, record, error)
                                  : !is_title(record, table) && !add_row(reader, record, error))
        return DMNN_RECORD_ERROR;
    return has_enough_rows(reader) ? DMNN_RECORD_STOP : DMNN_RECORD_NEXT;
}

bool dmnn_read_csv(const dmnn_file_buffer *file, const dmnn_dialect *dialect, const dmnn_data_options *options,
                   const dmnn_net *net, dmnn_cell_table *table, dmnn_error *error) {
    table->columns = (uint32_t)dialect->column_count;
    table->decimal_mark = dialect->decimal_mark;
    csv_reader reader = {.table = table, .dialect = dialect, .row_limit = options->limit};
    const bool ok =
        (table->has_leading_zero = dmnn_calloc(table->columns, sizeof(bool), error)) &&
        dmnn_for_each_remaining_record(file, dialect->separator, read_plain_rows, read_record, &reader, error) &&
        (!table->rows || dmnn_extract_header(table, &reader.candidates, options, net, error));
    dmnn_names_free(reader.candidates.first_row, table->columns);
    dmnn_names_free(reader.candidates.comment, table->columns);
    return ok;
}

static bool may_lose_spelling(double cell) {
    return !isnan(cell) && (cell != floor(cell) || fabs(cell) >= 0x1p53);
}

typedef struct {
    dmnn_cell_table *table;
    uint32_t column;
    size_t row;
} spelling_reader;

static dmnn_record_action restore_spelling(const dmnn_record *record, void *context, dmnn_error *error) {
    spelling_reader *reader = context;
    dmnn_cell_table *table = reader->table;
    if (record->line != table->lines[reader->row])
        return DMNN_RECORD_NEXT;
    const char *text = record->cells;
    for (uint32_t i = 0; i < reader->column; i++)
        text = dmnn_get_next_cell(text);
    double *cell = &table->cells[reader->row * table->columns + reader->column];
    if (may_lose_spelling(*cell) && !dmnn_intern_text(table, text, cell, error))
        return DMNN_RECORD_ERROR;
    return ++reader->row < table->rows ? DMNN_RECORD_NEXT : DMNN_RECORD_STOP;
}

bool dmnn_restore_spellings(const dmnn_file_buffer *file, const dmnn_dialect *dialect, uint32_t column,
                            dmnn_cell_table *table, dmnn_error *error) {
    for (size_t row = 0; row < table->rows; row++)
        if (may_lose_spelling(dmnn_table_get_cell(table, row, column)))
            return dmnn_for_each_record(file, dialect->separator, restore_spelling,
                                        &(spelling_reader){table, column, row}, error);
    return true;
}
