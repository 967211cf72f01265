// The schema of a table: the names of its columns, and how their cells become inputs, classes and targets.
#ifndef DMNN_NETWORK_SCHEMA_H
#define DMNN_NETWORK_SCHEMA_H

#include "model/util/error.h"
#include "model/util/string.h"

// A numeric column is one input. A categorical column is one input per category, 1 for the cell's category and else 0.
typedef struct {
    char *name;              // or NULL
    double fill;             // replaces a missing number; NAN rejects one
    uint32_t category_count; // 0 for a numeric column
    char **categories;
} dmnn_column;

typedef struct {
    char *name;       // or NULL
    double low, high; // NAN where a file omits one; dmnn_schema_get_target applies the defaults
} dmnn_target_column;

// Immutable once shared: networks and data sets hold counted references.
typedef struct {
    uint32_t reference_count;
    uint32_t column_count, target_count; // 0 if not stored
    dmnn_column *columns;
    dmnn_target_column *targets;
    char *class_column; // its name, or NULL
    bool has_class_after;
    uint32_t class_after; // the number of input columns before the class column; without it, all
    bool clustered;       // the classes are ART2 categories, unrelated to a file's own class column
} dmnn_schema;

// Unnamed numeric columns without fills, and unnamed targets without ranges.
dmnn_schema *dmnn_schema_new(uint32_t column_count, uint32_t target_count, dmnn_error *error);
// A new schema with copies of the input columns of `schema`, and nothing about the outputs.
dmnn_schema *dmnn_schema_copy_columns(const dmnn_schema *schema, dmnn_error *error);
dmnn_schema *dmnn_schema_ref(dmnn_schema *schema);
void dmnn_schema_unref(dmnn_schema *schema);
// `schema`, or an empty one for NULL.
const dmnn_schema *dmnn_schema_or_empty(const dmnn_schema *schema);

static inline uint32_t dmnn_column_get_width(const dmnn_column *column) {
    return column->category_count ? column->category_count : 1;
}

// The column that one raw input comes from.
typedef struct {
    uint32_t column;
    uint32_t category; // 0 in a numeric column
} dmnn_input_origin;

// Expands the columns to their `input_count` inputs, for free(). Without stored columns, each input is a column.
dmnn_input_origin *dmnn_schema_list_inputs(const dmnn_schema *schema, uint32_t input_count, dmnn_error *error);
// The origin of the input after `origin`, for iteration from {0} without an allocation.
dmnn_input_origin dmnn_schema_get_next_input(const dmnn_schema *schema, dmnn_input_origin origin);
// "COLUMN" or "COLUMN=CATEGORY". An unnamed column is "column N", from 1.
dmnn_string_buffer dmnn_schema_format_input_name(const dmnn_schema *schema, dmnn_input_origin origin);
// Columns are either all named or all unnamed.
bool dmnn_schema_has_names(const dmnn_schema *schema);

// An output x in [0, 1] represents low + x (high - low) in the user's units. Without a stored range that is x.
typedef struct {
    const char *name; // of the target's column, or NULL
    double low, high;
} dmnn_target;
dmnn_target dmnn_schema_get_target(const dmnn_schema *schema, uint32_t output);

// Copies of `count` names; NULL `names` gives "0", "1", ...
char **dmnn_names_copy(char *const *names, uint32_t count, dmnn_error *error);
void dmnn_names_free(char **names, uint32_t count);

#endif
