// Lists the distinct cells of a column, and matches cells to the names of categories or classes.
#ifndef DMNN_IO_CATEGORIES_H
#define DMNN_IO_CATEGORIES_H

#include "model/io/cell_table.h"

typedef struct {
    double cell;
    size_t row_count;
} dmnn_distinct_cell;

// The distinct cells, missing ones excepted, for free(). The order is that of their bits.
dmnn_distinct_cell *dmnn_list_distinct_cells(const dmnn_cell_table *table, uint32_t column, size_t *count,
                                             dmnn_error *error);

// The column's categories, for dmnn_names_free: numbers by value, then texts in natural order ("a2" before "a10").
// Texts that differ only in case are one category, under its commonest spelling, unless they are codes such as Aa and
// aa.
char **dmnn_list_categories(const dmnn_cell_table *table, uint32_t column, uint32_t *count, dmnn_error *error);

// The loose key of a category: a number's shortest spelling, "" for a missing value, or else the text in lower case.
dmnn_string_buffer dmnn_get_category_key(const char *name);
// Each row's index in `names`, or DMNN_NOT_FOUND, for free(). A cell matches the name with its exact spelling, or else
// the only name that has its numeric value or differs from it only in case.
uint32_t *dmnn_match_categories(const dmnn_cell_table *table, uint32_t column, char *const *names, uint32_t name_count,
                                dmnn_error *error);

#endif
