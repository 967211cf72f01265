// NumPy's .npy files: a magic string, a version, a Python dictionary with the type and shape, and then the elements.
#ifndef DMNN_IO_NPY_READER_H
#define DMNN_IO_NPY_READER_H

#include "model/io/cell_table.h"
#include "model/util/file_buffer.h"

bool dmnn_is_npy(const dmnn_file_buffer *file);
// Fills a table that has its path. The first dimension gives the rows, which are numbered from 1 in place of lines, and
// the others are flattened to columns. The columns of options->labels, another .npy file, are appended.
bool dmnn_read_npy(const dmnn_file_buffer *file, const dmnn_data_options *options, dmnn_cell_table *table,
                   dmnn_error *error);

#endif
