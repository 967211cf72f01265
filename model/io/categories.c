#include "model/io/categories.h"

#include <stdlib.h>

#include "model/io/name_index.h"
#include "model/io/number_parser.h"
#include "model/io/text_matching.h"
#include "model/network/schema.h"
#include "model/util/alloc.h"

static int compare_bits(const void *left, const void *right) {
    const uint64_t a = dmnn_cell_get_bits(*(const double *)left), b = dmnn_cell_get_bits(*(const double *)right);
    return (a > b) - (a < b);
}

dmnn_distinct_cell *dmnn_list_distinct_cells(const dmnn_cell_table *table, uint32_t column, size_t *count,
                                             dmnn_error *error) {
    *count = 0;
    dmnn_distinct_cell *cells = dmnn_calloc(table->rows, sizeof *cells, error);
    if (!cells)
        return NULL;
    for (size_t row = 0; row < table->rows; row++)
        cells[row].cell = dmnn_table_get_cell(table, row, column);
    qsort(cells, table->rows, sizeof *cells, compare_bits);
    for (size_t row = 0; row < table->rows; row++) {
        if (dmnn_cell_is_missing(cells[row].cell))
            continue;
        if (!*count || compare_bits(&cells[*count - 1], &cells[row]) != 0)
            cells[(*count)++] = (dmnn_distinct_cell){cells[row].cell, 0};
        cells[*count - 1].row_count++;
    }
    return cells;
}

// The value of a number, also of one that is kept as text for its spelling; else INFINITY.
static double get_sort_value(const dmnn_cell_table *table, double cell) {
    if (!isnan(cell))
        return cell;
    const dmnn_text_info *info = dmnn_cell_get_info(table, cell);
    return isnan(info->number) || *table->units.strings[info->unit] ? INFINITY : info->number;
}

static int compare_categories(const void *left, const void *right, void *context) {
    const dmnn_cell_table *table = *(const dmnn_cell_table **)context;
    const double a = *(const double *)left, b = *(const double *)right;
    const double a_value = get_sort_value(table, a), b_value = get_sort_value(table, b);
    if (a_value != b_value)
        return a_value < b_value ? -1 : 1;
    return strverscmp(dmnn_cell_get_text(table, a), dmnn_cell_get_text(table, b));
}

// Whether the column's one-letter texts are those of one pair of answers, such as y and n.
static bool has_answer_letters(const dmnn_cell_table *table, const dmnn_distinct_cell *cells, size_t count) {
    static const char *const pairs[] = {"y|n", "m|f", "t|f", "j|n", "m|w"};
    for (size_t pair = 0; pair < sizeof pairs / sizeof *pairs; pair++) {
        bool matches = true;
        for (size_t i = 0; matches && i < count; i++) {
            const char *text = dmnn_cell_get_text(table, cells[i].cell);
            matches = strlen(text) != 1 || dmnn_list_contains(pairs[pair], text);
        }
        if (matches)
            return true;
    }
    return false;
}

// Case distinguishes codes of one or two ASCII letters, such as the genotypes Aa and aa, but not short words.
static bool is_case_sensitive(const char *text, bool letters_are_answers) {
    if (strlen(text) == 1)
        return !letters_are_answers;
    return strlen(text) == 2 && !dmnn_list_contains("no|ok|on|up|ja|si|in|go|hi|lo|us|uk|eu", text);
}

// Of the texts that differ only in case, keeps the commonest, or the first of those.
static bool merge_cases(const dmnn_cell_table *table, dmnn_distinct_cell *cells, size_t *count, dmnn_error *error) {
    dmnn_distinct_cell **kept_cells = dmnn_calloc(table->folded_texts.count, sizeof(dmnn_distinct_cell *), error);
    if (!kept_cells)
        return false;
    const bool letters_are_answers = has_answer_letters(table, cells, *count);
    size_t kept_count = 0;
    for (size_t i = 0; i < *count; i++) {
        const double cell = cells[i].cell;
        if (isnan(cell) && !is_case_sensitive(dmnn_cell_get_text(table, cell), letters_are_answers)) {
            dmnn_distinct_cell **kept = &kept_cells[dmnn_cell_get_info(table, cell)->folded];
            if (*kept) {
                **kept = cells[i].row_count > (*kept)->row_count ? cells[i] : **kept;
                continue;
            }
            *kept = &cells[kept_count];
        }
        cells[kept_count++] = cells[i];
    }
    *count = kept_count;
    free(kept_cells);
    return true;
}

char **dmnn_list_categories(const dmnn_cell_table *table, uint32_t column, uint32_t *count, dmnn_error *error) {
    size_t cell_count;
    dmnn_distinct_cell *cells = dmnn_list_distinct_cells(table, column, &cell_count, error);
    char **names =
        cells && merge_cases(table, cells, &cell_count, error) ? dmnn_calloc(cell_count, sizeof *names, error) : NULL;
    if (names)
        qsort_r(cells, cell_count, sizeof *cells, compare_categories, &table);
    for (uint32_t i = 0; names && i < cell_count; i++)
        if (!(names[i] = dmnn_strdup(dmnn_cell_to_string(table, cells[i].cell).text, error))) {
            dmnn_names_free(names, i);
            names = NULL;
        }
    *count = names ? (uint32_t)cell_count : 0;
    free(cells);
    return names;
}

dmnn_string_buffer dmnn_get_category_key(const char *name) {
    double number;
    dmnn_string_buffer key = {""};
    if (dmnn_is_missing_text(name))
        return key;
    if (dmnn_parse_number(name, DMNN_DECIMAL_POINT, &number) || dmnn_parse_number(name, DMNN_DECIMAL_COMMA, &number))
        return dmnn_format_double(number);
    return dmnn_fold_case(name, &key) ? key : dmnn_string_format("%s", name);
}

uint32_t *dmnn_match_categories(const dmnn_cell_table *table, uint32_t column, char *const *names, uint32_t name_count,
                                dmnn_error *error) {
    dmnn_name_index index;
    if (!dmnn_name_index_init(&index, names, name_count, dmnn_get_category_key, error))
        return NULL;
    // A direct-mapped cache of the look-ups.
    enum { CACHE_BITS = 12 };
    struct {
        uint64_t bits;
        uint32_t match;
        bool is_valid;
    } *cache = dmnn_calloc(1U << CACHE_BITS, sizeof *cache, error);
    uint32_t *indices = cache ? dmnn_calloc(table->rows, sizeof *indices, error) : NULL;
    for (size_t row = 0; indices && row < table->rows; row++) {
        const double cell = dmnn_table_get_cell(table, row, column);
        const uint64_t bits = dmnn_cell_get_bits(cell);
        const size_t slot = (bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CACHE_BITS);
        if (!cache[slot].is_valid || cache[slot].bits != bits) {
            cache[slot].bits = bits;
            cache[slot].match = dmnn_name_index_find(&index, dmnn_cell_to_string(table, cell).text);
            cache[slot].is_valid = true;
        }
        indices[row] = cache[slot].match;
    }
    free(cache);
    dmnn_name_index_release(&index);
    return indices;
}
