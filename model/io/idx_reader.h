// IDX files, as MNIST comes: two zeros, a type, a count of dimensions, their big-endian sizes, and then the values.
#ifndef DMNN_IO_IDX_READER_H
#define DMNN_IO_IDX_READER_H

#include "model/dataset/dataset.h"
#include "model/io/data_options.h"
#include "model/util/file_buffer.h"

bool dmnn_is_idx(const dmnn_file_buffer *file);
// Fills a zeroed `data`, which the caller frees even after a failure. It takes over the file's bytes.
bool dmnn_read_idx(dmnn_file_buffer *file, const dmnn_data_options *options, const dmnn_net *net, dmnn_data *data,
                   dmnn_error *error);

#endif
