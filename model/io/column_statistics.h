// What each column of a table holds: the evidence from which its role and its type are decided.
#ifndef DMNN_IO_COLUMN_STATISTICS_H
#define DMNN_IO_COLUMN_STATISTICS_H

#include "model/io/cell_table.h"

typedef struct {
    size_t number_count;      // plain or decorated
    size_t text_count;        // texts that are neither numbers nor placeholders
    size_t placeholder_count; // placeholder words, such as "none"
    size_t symbol_count;      // placeholder symbols, such as "-"
    size_t decorated_count;   // numbers that are texts, such as "$5"
    size_t first_text_row;    // of the first text that the column cannot hold as a number
    size_t first_fraction_row, first_unit_row;
    uint32_t unit; // of the decorated numbers, plus 1; 0 until there is one
    bool has_fractions;
    bool has_plain_numbers; // other than 0
    bool has_mixed_units;   // two units, or plain numbers beside a unit that is not a currency, as in 900 and 5k
    double min, max, sum;   // of the numbers
} dmnn_column_statistics;

// An element per column, for free(). Beyond `number_rows`, a plain number counts only if it is its column's first.
dmnn_column_statistics *dmnn_compute_column_statistics(const dmnn_cell_table *table, size_t number_rows,
                                                       dmnn_error *error);

static inline bool dmnn_column_is_blank(const dmnn_column_statistics *column) {
    return !(column->number_count || column->text_count || column->placeholder_count || column->symbol_count);
}

// Whether every cell is a number in one unit, or stands for a missing one.
static inline bool dmnn_column_is_numeric(const dmnn_column_statistics *column) {
    return !column->text_count && !column->has_mixed_units && (column->number_count || dmnn_column_is_blank(column));
}

// Whether every cell is an integer without decoration, or missing.
static inline bool dmnn_column_is_integer(const dmnn_column_statistics *column) {
    return dmnn_column_is_numeric(column) && column->number_count && !column->has_fractions &&
           !column->decorated_count && !column->placeholder_count && !column->symbol_count;
}

typedef struct {
    size_t distinct_count;
    size_t singleton_count;              // distinct cells that occur once
    size_t min_row_count, max_row_count; // of the rarest and the commonest cell
} dmnn_column_frequencies;

bool dmnn_count_frequencies(const dmnn_cell_table *table, uint32_t column, dmnn_column_frequencies *frequencies,
                            dmnn_error *error);

// Whether the cells are integers that rise by 1 from row to row. In joined files they may restart at 0 or 1.
bool dmnn_column_is_counter(const dmnn_cell_table *table, uint32_t column);
// 1 for the number 1 and "true", 0 for 0, -1 and "false", and else -1.
int dmnn_cell_get_truth(const dmnn_cell_table *table, double cell);
// Which of the `count` listed columns is true in this row, or DMNN_NOT_FOUND unless one is and all others are false.
uint32_t dmnn_find_hot_column(const dmnn_cell_table *table, size_t row, const uint32_t *columns, uint32_t count);
// The first row without such a column, or table->rows.
size_t dmnn_count_one_hot_rows(const dmnn_cell_table *table, const uint32_t *columns, uint32_t count);

#endif
