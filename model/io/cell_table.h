// A text file as a grid of cells: what the readers of the text formats produce, and what becomes a data set.
#ifndef DMNN_IO_CELL_TABLE_H
#define DMNN_IO_CELL_TABLE_H

#include <string.h>

#include "model/io/data_options.h"
#include "model/spec/shape.h"
#include "model/util/string_set.h"

enum {
    DMNN_MAX_COLUMNS = 2 * DMNN_MAX_LAYER_WIDTH,
    DMNN_MAX_CELLS = 1 << 29,
    DMNN_MAX_TEXTS = 1 << 20, // distinct ones in a table
    DMNN_MAX_TEXT_LENGTH = 255,
};

// How a text may stand for a missing number.
typedef enum {
    DMNN_PLACEHOLDER_NONE,
    DMNN_PLACEHOLDER_WORD,   // such as "none", which may also be a category
    DMNN_PLACEHOLDER_SYMBOL, // such as "-" or "#DIV/0!"
} dmnn_placeholder;

typedef struct {
    double number;   // the value of a decorated number such as "$5", or NAN
    uint32_t unit;   // with a number: the index of its unit in `units`
    uint32_t folded; // the index of the text's lower-case form in `folded_texts`
    dmnn_placeholder placeholder;
} dmnn_text_info;

// A cell is a finite number or a quiet NaN, whose payload is 0 if it is missing and otherwise 1 + its index in `texts`.
// Equal cells have equal bits.
typedef struct {
    const char *path;
    dmnn_decimal_mark decimal_mark;
    size_t rows;
    uint32_t columns;
    double *cells;
    uint32_t *lines; // of each row, or NULL
    dmnn_string_set texts, folded_texts, units;
    dmnn_text_info *text_info; // per text
    size_t cell_capacity, line_capacity, text_info_capacity;
    char **header; // a name per column, or NULL
    uint32_t header_line;
    bool *has_leading_zero; // per column, or NULL: some integer in it is written as 01 is
    bool has_label_file;    // the last columns come from a file of their own, so the others are inputs
    bool has_fixed_roles;   // the format says which columns are inputs and targets
    uint32_t target_count;  // with fixed roles: the last columns that are targets
} dmnn_cell_table;

void dmnn_table_release(dmnn_cell_table *table);
// Appends a row that starts at `line`, and returns its cells.
double *dmnn_table_add_row(dmnn_cell_table *table, uint32_t line, dmnn_error *error);
// Overwrites row `to` with row `from`.
void dmnn_table_move_row(dmnn_cell_table *table, size_t from, size_t to);
// The column's name in the header, or "".
const char *dmnn_table_get_name(const dmnn_cell_table *table, uint32_t column);
// "column 'NAME'", or "column N" from 1.
dmnn_string_buffer dmnn_table_describe_column(const dmnn_cell_table *table, uint32_t column);
// Prefixes the message with file, line and column, and returns false.
bool dmnn_fail_at_cell(const dmnn_cell_table *table, size_t row, uint32_t column, dmnn_error *error);

bool dmnn_parse_cell(dmnn_cell_table *table, const char *text, double *cell, dmnn_error *error);
// The text cell for `text`, even if that is a number.
bool dmnn_intern_text(dmnn_cell_table *table, const char *text, double *cell, dmnn_error *error);
bool dmnn_is_missing_text(const char *text);
// A missing cell gives "".
dmnn_string_buffer dmnn_cell_to_string(const dmnn_cell_table *table, double cell);
// Equality without regard to letter case.
bool dmnn_cells_match(const dmnn_cell_table *table, double a, double b);

static inline double dmnn_table_get_cell(const dmnn_cell_table *table, size_t row, uint32_t column) {
    return table->cells[row * table->columns + column];
}

static inline uint64_t dmnn_cell_get_bits(double cell) {
    uint64_t bits;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

static inline double dmnn_make_text_cell(uint32_t index) {
    const uint64_t bits = UINT64_C(0x7ff8000000000000) | (index + 1);
    double cell;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

static inline bool dmnn_cell_is_text(double cell) {
    return isnan(cell) && (uint32_t)dmnn_cell_get_bits(cell);
}

static inline bool dmnn_cell_is_missing(double cell) {
    return isnan(cell) && !dmnn_cell_is_text(cell);
}

static inline uint32_t dmnn_cell_get_text_index(double cell) {
    return (uint32_t)dmnn_cell_get_bits(cell) - 1;
}

static inline const char *dmnn_cell_get_text(const dmnn_cell_table *table, double cell) {
    return dmnn_cell_is_text(cell) ? table->texts.strings[dmnn_cell_get_text_index(cell)] : "";
}

// `cell` is a text.
static inline const dmnn_text_info *dmnn_cell_get_info(const dmnn_cell_table *table, double cell) {
    return &table->text_info[dmnn_cell_get_text_index(cell)];
}

// The value of a plain or decorated number, or NAN.
static inline double dmnn_cell_get_number(const dmnn_cell_table *table, double cell) {
    return dmnn_cell_is_text(cell) ? dmnn_cell_get_info(table, cell)->number : cell;
}

// Whether the cell is missing, or a text that means so where a number is expected.
static inline bool dmnn_cell_is_missing_number(const dmnn_cell_table *table, double cell) {
    return dmnn_cell_is_text(cell) ? dmnn_cell_get_info(table, cell)->placeholder != DMNN_PLACEHOLDER_NONE
                                   : isnan(cell);
}

#endif
