// Detects a data file's format, and reads it.
#ifndef DMNN_IO_DATASET_READER_H
#define DMNN_IO_DATASET_READER_H

#include "model/dataset/dataset.h"
#include "model/io/data_options.h"

// With a `net`, columns and classes are matched to that network's; with NULL, for training, they come from the file.
dmnn_data *dmnn_data_read(const char *path, const dmnn_data_options *options, const dmnn_net *net, dmnn_error *error);

#endif
