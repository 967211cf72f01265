// Decides which columns of a table are inputs, targets and the class. The others are ignored.
#ifndef DMNN_IO_COLUMN_ROLES_H
#define DMNN_IO_COLUMN_ROLES_H

#include "model/io/column_statistics.h"
#include "model/network/network.h"

typedef enum {
    DMNN_OUTPUTS_NONE,
    DMNN_OUTPUTS_CLASS,   // one column
    DMNN_OUTPUTS_ONE_HOT, // a column per class
    DMNN_OUTPUTS_TARGETS,
} dmnn_output_role;

typedef struct {
    uint32_t *inputs, *outputs; // column indices, in the network's order
    uint32_t input_count, output_count;
    dmnn_output_role output_role;
} dmnn_column_roles;

// With a `net`, its schema decides. Without one the options and the statistics do, and a table whose default reading is
// probably wrong is rejected.
bool dmnn_column_roles_init(dmnn_column_roles *roles, const dmnn_cell_table *table,
                            const dmnn_column_statistics *statistics, const dmnn_data_options *options,
                            const dmnn_net *net, dmnn_error *error);
void dmnn_column_roles_release(dmnn_column_roles *roles);

#endif
