// FANN's training files: a line with the pattern, input and output counts, then each pattern's inputs and outputs.
#ifndef DMNN_IO_FANN_READER_H
#define DMNN_IO_FANN_READER_H

#include "model/io/cell_table.h"
#include "model/util/file_buffer.h"

bool dmnn_is_fann(const dmnn_file_buffer *file);
bool dmnn_read_fann(const dmnn_file_buffer *file, dmnn_cell_table *table, dmnn_error *error);

#endif
