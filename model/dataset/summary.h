// Describes a data set to its user.
#ifndef DMNN_DATASET_SUMMARY_H
#define DMNN_DATASET_SUMMARY_H

#include "model/dataset/dataset.h"

size_t dmnn_data_count_class_rows(const dmnn_data *data, uint32_t label);
// How the file was interpreted, in lines that end with a newline: rows, inputs and ignored columns, then the class
// column with each class's row count, or the targets with their ranges. Long lists are abbreviated.
dmnn_string_buffer dmnn_data_describe(const dmnn_data *data);
// One line that counts missing cells, unknown categories, outlying targets, unused columns and, given a `net`,
// saturated values. Empty if there are none.
dmnn_string_buffer dmnn_data_get_warnings(const dmnn_data *data, const dmnn_net *net);

#endif
