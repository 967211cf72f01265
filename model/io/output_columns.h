// Converts a table's output columns to a data set's classes or targets.
#ifndef DMNN_IO_OUTPUT_COLUMNS_H
#define DMNN_IO_OUTPUT_COLUMNS_H

#include "model/dataset/dataset.h"
#include "model/io/column_roles.h"

enum { DMNN_MAX_CLASSES = 10000 };

// Sets the labels, classes and outputs of `data` from one column. With a `net`, the classes are that network's.
bool dmnn_read_class_column(const dmnn_cell_table *table, uint32_t column, const dmnn_data_options *options,
                            const dmnn_net *net, dmnn_data *data, dmnn_error *error);
// The same for any role. `data` has its schema. Without a `net`, target values go to `raw_targets`.
bool dmnn_read_output_columns(const dmnn_cell_table *table, const dmnn_column_roles *roles,
                              const dmnn_data_options *options, const dmnn_net *net, dmnn_data *data,
                              dmnn_error *error);

#endif
