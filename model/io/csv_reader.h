// Reads delimited text, as people and spreadsheets save it, into a cell table.
#ifndef DMNN_IO_CSV_READER_H
#define DMNN_IO_CSV_READER_H

#include "model/io/cell_table.h"
#include "model/io/csv_dialect.h"

// Fills a table that has its path, and finds its header. With options->limit, the table may have some rows more.
bool dmnn_read_csv(const dmnn_file_buffer *file, const dmnn_dialect *dialect, const dmnn_data_options *options,
                   const dmnn_net *net, dmnn_cell_table *table, dmnn_error *error);
// Replaces the column's numbers that a double may not tell apart (1.1 and 1.10, or long integers) with their text.
bool dmnn_restore_spellings(const dmnn_file_buffer *file, const dmnn_dialect *dialect, uint32_t column,
                            dmnn_cell_table *table, dmnn_error *error);

#endif
