// Detects the separator and the decimal mark of delimited text.
#ifndef DMNN_IO_CSV_DIALECT_H
#define DMNN_IO_CSV_DIALECT_H

#include "model/io/data_options.h"
#include "model/network/network.h"
#include "model/util/file_buffer.h"

typedef struct {
    char separator;
    size_t column_count;
    dmnn_decimal_mark decimal_mark;
    bool is_mark_ambiguous; // every number with a mark is like 1.050, so the other mark reads the file too
} dmnn_dialect;

// The separator is the one that cuts the first records into the most regular grid.
bool dmnn_detect_dialect(const dmnn_file_buffer *file, const dmnn_data_options *options, const dmnn_net *net,
                         dmnn_dialect *dialect, dmnn_error *error);
// Sets the decimal mark of a dialect that has its separator and column count. Without a `net`, whose ranges can settle
// an ambiguous mark later, fails if either mark is plausible.
bool dmnn_detect_decimal_mark(const dmnn_file_buffer *file, const dmnn_data_options *options, const dmnn_net *net,
                              dmnn_dialect *dialect, dmnn_error *error);

#endif
