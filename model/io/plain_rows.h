// A shortcut for delimited text: most lines of a large file need none of libcsv's rules, and are several times faster
// to scan in place.
#ifndef DMNN_IO_PLAIN_ROWS_H
#define DMNN_IO_PLAIN_ROWS_H

#include "model/io/cell_table.h"

// Appends the lines from `*text` on, the first being number `line`, until one is not plain or the table has `max_rows`.
// Advances `*text` and returns their number. A failure just ends the scan, for the general reader to report.
uint32_t dmnn_read_plain_rows(dmnn_cell_table *table, const char **text, uint32_t line, char separator,
                              size_t max_rows);

#endif
