#include "model/io/total_rows.h"

#include <stdlib.h>

#include "model/io/text_matching.h"
#include "model/util/alloc.h"

enum { MIN_ADDENDS = 3 };

typedef struct {
    double sum;
    size_t count, nonzero_count;
} running_sum;

typedef struct {
    running_sum overall, section; // of all data rows so far, and of those since the last total
} column_sums;

// Looks at the first and the last word, as in "Total:" and "North total".
static bool is_total_label(const char *text) {
    static const char labels[] = "total|totals|subtotal|sum|average|avg|mean|summe|gesamt|totale|totaal|somme|suma";
    const char *space = strrchr(text, ' ');
    return dmnn_list_contains(labels, dmnn_string_format("%.*s", (int)strcspn(text, " :"), text).text) ||
           (space &&
            dmnn_list_contains(labels, dmnn_string_format("%.*s", (int)strcspn(space + 1, ":"), space + 1).text));
}

// The tolerance allows for rounding in the file.
static bool equals_sum(const running_sum *sum, double value) {
    return sum->nonzero_count >= MIN_ADDENDS && fabs(value - sum->sum) <= 1e-3 * fabs(sum->sum);
}

static bool equals_mean(const running_sum *sum, double value) {
    return equals_sum(sum, value * (double)sum->count);
}

static bool is_total_row(const dmnn_cell_table *table, size_t row, size_t data_row_count, const column_sums *sums,
                         const bool *is_label, const size_t *label_counts) {
    bool has_label = false, has_unique_label = false;
    uint32_t number_count = 0, sum_count = 0, mean_count = 0;
    for (uint32_t column = 0; column < table->columns; column++) {
        const double cell = dmnn_table_get_cell(table, row, column);
        if (!dmnn_cell_is_text(cell) || !is_label[dmnn_cell_get_text_index(cell)])
            continue;
        if (data_row_count >= 2 && sums[column].overall.count == data_row_count &&
            label_counts[column] < data_row_count)
            return true;
        has_label = true;
        has_unique_label |= label_counts[column] <= 2;
    }
    if (!has_label && row + 1 < table->rows)
        return false;
    for (uint32_t column = 0; column < table->columns; column++) {
        const double number = dmnn_cell_get_number(table, dmnn_table_get_cell(table, row, column));
        number_count += isnan(number) == 0;
        sum_count += equals_sum(&sums[column].overall, number) || equals_sum(&sums[column].section, number);
        mean_count += equals_mean(&sums[column].overall, number);
    }
    if (!has_label)
        return sum_count >= 2 && sum_count == number_count && data_row_count > MIN_ADDENDS;
    return number_count && 2 * (sum_count + (has_unique_label ? mean_count : 0)) >= number_count;
}

static void add_to_sum(running_sum *sum, double number) {
    sum->sum += number;
    sum->count++;
    sum->nonzero_count += number != 0;
}

// A quick test of one column, which spares most tables the sums of all.
static bool may_end_with_sums(const dmnn_cell_table *table) {
    for (uint32_t column = 0; table->rows && column < table->columns; column++) {
        const double last = dmnn_cell_get_number(table, dmnn_table_get_cell(table, table->rows - 1, column));
        if (isnan(last))
            continue;
        running_sum sum = {0};
        for (size_t row = 0; row + 1 < table->rows; row++) {
            const double number = dmnn_cell_get_number(table, dmnn_table_get_cell(table, row, column));
            add_to_sum(&sum, isnan(number) ? 0 : number);
        }
        return equals_sum(&sum, last);
    }
    return false;
}

bool dmnn_remove_total_rows(dmnn_cell_table *table, size_t *removed_count, dmnn_error *error) {
    column_sums *sums = dmnn_calloc(table->columns, sizeof *sums, error);
    size_t *label_counts = dmnn_calloc(table->columns, sizeof *label_counts, error);
    bool *is_label = dmnn_calloc(table->texts.count, sizeof *is_label, error);
    const bool ok = sums && label_counts && is_label;
    bool has_labels = false;
    for (uint32_t i = 0; ok && i < table->texts.count; i++)
        has_labels |= is_label[i] = is_total_label(table->texts.strings[i]);
    for (size_t i = 0; has_labels && i < table->rows * table->columns; i++)
        if (dmnn_cell_is_text(table->cells[i]))
            label_counts[i % table->columns] += is_label[dmnn_cell_get_text_index(table->cells[i])];
    size_t kept_count = has_labels || may_end_with_sums(table) ? 0 : table->rows;
    for (size_t row = kept_count; ok && row < table->rows; row++) {
        const bool is_total = (has_labels || row + 1 == table->rows) &&
                              is_total_row(table, row, kept_count, sums, is_label, label_counts);
        for (uint32_t column = 0; column < table->columns; column++) {
            const double number = dmnn_cell_get_number(table, dmnn_table_get_cell(table, row, column));
            if (is_total) {
                sums[column].section = (running_sum){0};
            } else if (!isnan(number)) {
                add_to_sum(&sums[column].overall, number);
                add_to_sum(&sums[column].section, number);
            }
        }
        if (!is_total)
            dmnn_table_move_row(table, row, kept_count++);
    }
    *removed_count = table->rows - kept_count;
    table->rows = kept_count;
    free(is_label);
    free(label_counts);
    free(sums);
    return ok;
}
