// The state that column_roles.c shares with training_roles.c and network_roles.c.
#ifndef DMNN_IO_ROLE_ASSIGNMENT_H
#define DMNN_IO_ROLE_ASSIGNMENT_H

#include "model/io/column_roles.h"
#include "model/io/name_index.h"

// At first `roles->inputs` lists every column that the options leave unassigned, in order.
typedef struct {
    const dmnn_cell_table *table;
    const dmnn_column_statistics *statistics;
    const dmnn_data_options *options;
    const dmnn_net *net;
    dmnn_column_roles *roles;
    dmnn_name_index header;
    bool keeps_identifiers;
    // The role and number of the last columns, if the options or the format state them.
    dmnn_output_role stated_role;
    uint32_t stated_count;
} dmnn_role_assignment;

// Removes `count` entries of `roles->inputs` from `index` on, and makes them the outputs unless `role` is NONE.
void dmnn_move_inputs(dmnn_column_roles *roles, uint32_t index, uint32_t count, dmnn_output_role role);
// Prefixes the message with the file and the line of its header or first row, and returns false.
bool dmnn_fail_at_header(const dmnn_cell_table *table, dmnn_error *error);

bool dmnn_assign_training_roles(dmnn_role_assignment *assignment, dmnn_error *error);
// Rejects a last column that is probably not the class that the user means.
bool dmnn_check_default_class(const dmnn_role_assignment *assignment, dmnn_error *error);
bool dmnn_assign_network_roles(dmnn_role_assignment *assignment, dmnn_error *error);

#endif
