// The published figures: the CSV files of weights/kim/.
#ifndef DMNN_EXPERIMENTS_PUBLISHED_DATA_H
#define DMNN_EXPERIMENTS_PUBLISHED_DATA_H

#include "model/util/error.h"

typedef struct published_table published_table;
typedef struct published_row published_row;

published_table *published_table_read(const char *name, dmnn_error *error);
void published_table_free(published_table *table);

size_t published_get_row_count(const published_table *table);
// NULL past the last row.
const published_row *published_get_row(const published_table *table, size_t index);
// The first row whose `column` equals `text`, or NULL.
const published_row *published_find_row(const published_table *table, const char *column, const char *text);
// An empty cell, a missing column or a NULL `row` gives "" or NAN.
const char *published_get_string(const published_row *row, const char *column);
double published_get_number(const published_row *row, const char *column);

#endif
