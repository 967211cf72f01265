// The thesis's .pat and .tgt files, which have a value per neuron of the .cnf beside them.
#ifndef DMNN_IO_PAT_READER_H
#define DMNN_IO_PAT_READER_H

#include "model/io/cell_table.h"
#include "model/network/network.h"
#include "model/util/file_buffer.h"

bool dmnn_is_pat_file(const char *path);
// Sets `*net` to the wiring of the .cnf.
bool dmnn_read_pat_file(const dmnn_file_buffer *file, dmnn_cell_table *table, dmnn_net **net, dmnn_error *error);

#endif
