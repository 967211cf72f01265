// Decides whether a table's first row, or a comment above it, names its columns.
#ifndef DMNN_IO_HEADER_DETECTION_H
#define DMNN_IO_HEADER_DETECTION_H

#include "model/io/cell_table.h"
#include "model/network/network.h"

// Each list has a name per column, spelt as in the file.
typedef struct {
    char **first_row;
    bool is_short;  // the first row lacked a cell, and an empty one was put before it
    char **comment; // the last comment of the table's width above it, or NULL
    uint32_t comment_line;
    bool comment_may_be_prose; // any sentence of the right length would have that width
} dmnn_header_candidates;

// If there is a header, moves it from `candidates` to the table, and removes its row and any repetitions of it.
bool dmnn_extract_header(dmnn_cell_table *table, dmnn_header_candidates *candidates, const dmnn_data_options *options,
                         const dmnn_net *net, dmnn_error *error);

#endif
