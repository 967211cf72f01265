// Converts a cell table, whose columns have their roles, to a data set.
#ifndef DMNN_IO_TABLE_TO_DATASET_H
#define DMNN_IO_TABLE_TO_DATASET_H

#include "model/dataset/dataset.h"
#include "model/io/column_roles.h"

// Fills a zeroed `data`, which the caller frees even after a failure. It takes over the table's cells and lines.
bool dmnn_convert_table(dmnn_cell_table *table, const dmnn_column_statistics *statistics,
                        const dmnn_column_roles *roles, const dmnn_data_options *options, const dmnn_net *net,
                        dmnn_data *data, dmnn_error *error);

#endif
