// Decides which input columns of a training table are numeric and which categorical.
#ifndef DMNN_IO_SCHEMA_INFERENCE_H
#define DMNN_IO_SCHEMA_INFERENCE_H

#include "model/io/column_roles.h"

// The schema has names and all of the table's categories. dmnn_data_fit_schema adds the fills and the targets' ranges.
dmnn_schema *dmnn_infer_schema(const dmnn_cell_table *table, const dmnn_column_statistics *statistics,
                               const dmnn_column_roles *roles, const dmnn_data_options *options, dmnn_error *error);

#endif
