// Reads rows of numbers that may wrap over lines, as FANN's and the thesis's files have them.
#ifndef DMNN_IO_WRAPPED_ROWS_H
#define DMNN_IO_WRAPPED_ROWS_H

#include "model/io/cell_table.h"
#include "model/util/file_buffer.h"

// Appends rows to a table that has its column count. `has_header` skips the first line.
bool dmnn_read_wrapped_rows(const dmnn_file_buffer *file, bool has_header, dmnn_cell_table *table, dmnn_error *error);

#endif
