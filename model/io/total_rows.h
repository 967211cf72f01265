// Removes the rows of totals and means that spreadsheets have below their data.
#ifndef DMNN_IO_TOTAL_ROWS_H
#define DMNN_IO_TOTAL_ROWS_H

#include "model/io/cell_table.h"

// A row goes if it has a label such as "Total" that either stands in a column of numbers or accompanies a sum or mean
// of the rows above; the last row also goes if all its numbers are such sums. Sets `*removed_count`.
bool dmnn_remove_total_rows(dmnn_cell_table *table, size_t *removed_count, dmnn_error *error);

#endif
