#include "model/io/wrapped_rows.h"

#include "model/io/csv_records.h"

typedef struct {
    dmnn_cell_table *table;
    bool skips_record; // the next record, which is a header
    size_t cell_count;
} row_reader;

static dmnn_record_action read_numbers(const dmnn_record *record, void *context, dmnn_error *error) {
    row_reader *reader = context;
    const char *text = record->cells;
    for (size_t i = 0; !reader->skips_record && i < record->count; i++, text = dmnn_get_next_cell(text)) {
        if (reader->cell_count % reader->table->columns == 0 && !dmnn_table_add_row(reader->table, record->line, error))
            return DMNN_RECORD_ERROR;
        double *cell = &reader->table->cells[reader->cell_count++];
        if (!dmnn_parse_cell(reader->table, text, cell, error) ||
            (dmnn_cell_is_text(*cell) && !DMNN_FAIL(error, "'%s' is not a number", text)))
            return DMNN_RECORD_ERROR;
    }
    reader->skips_record = false;
    return DMNN_RECORD_NEXT;
}

bool dmnn_read_wrapped_rows(const dmnn_file_buffer *file, bool has_header, dmnn_cell_table *table, dmnn_error *error) {
    // These formats have no thousands marks, so a comma can only be the decimal mark.
    table->decimal_mark =
        strchr(file->bytes, ',') && !strchr(file->bytes, '.') ? DMNN_DECIMAL_COMMA : DMNN_DECIMAL_POINT;
    table->has_fixed_roles = true;
    row_reader reader = {.table = table, .skips_record = has_header};
    return dmnn_for_each_record(file, ' ', read_numbers, &reader, error) &&
           (reader.cell_count % table->columns == 0 ||
            DMNN_FAIL(error, "%s:%u: the last pattern ends after %zu of %u values, or an earlier one is short",
                      file->path, table->lines[table->rows - 1], reader.cell_count % table->columns, table->columns));
}
