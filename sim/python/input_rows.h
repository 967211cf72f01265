// Presents a caller's matrix as a data set for a network, without copying it unless values are missing.
#ifndef DMNN_PYTHON_INPUT_ROWS_H
#define DMNN_PYTHON_INPUT_ROWS_H

#include "model/dataset/dataset.h"
#include "sim/python/binding.h"

typedef struct {
    dmnn_data data;
    double *filled_values; // a copy with the network's fills in place of NAN, or NULL
    size_t saturated_count;
} dmnn_input_rows;

bool dmnn_input_rows_init(dmnn_input_rows *rows, const dmnn_net *net, const dmnn_py_matrix *matrix, dmnn_error *error);
void dmnn_input_rows_release(dmnn_input_rows *rows);

#endif
