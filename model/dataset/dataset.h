// Data sets in memory: an input matrix, and either a class or target values for each row.
#ifndef DMNN_DATASET_DATASET_H
#define DMNN_DATASET_DATASET_H

#include "model/network/network.h"

// What a reader did that its user should know.
typedef struct {
    size_t filled_count;    // missing cells
    size_t unknown_count;   // cells whose category the network does not know
    size_t outlier_count;   // training targets that were clamped to their range
    size_t total_row_count; // skipped rows that hold totals or means
    uint32_t ignored_count;
    char **ignored_names; // of the columns that are neither inputs nor outputs
    char *class_source;   // where the classes came from, such as "column 'species'", or NULL
} dmnn_read_report;

typedef struct dmnn_data dmnn_data;
struct dmnn_data {
    size_t rows;
    uint32_t inputs;  // before the network's input stages
    uint32_t outputs; // 0 if there are no classes or targets
    double *values;   // rows x inputs, unless `origins` is set; or NULL and
    uint8_t *bytes;   // rows x inputs, as fractions of 255
    uint32_t *labels; // each row's class, or NULL and
    double *targets;  // rows x outputs, in [0, 1] unless beyond the range in the schema
    char **classes;   // with labels, a name per output

    dmnn_schema *schema; // or NULL
    // Set for a table with categorical columns or missing cells. `values` then has one element per schema column: a
    // number or a category's index, or NAN if missing. Read it with dmnn_data_input.
    dmnn_input_origin *origins;
    bool schema_is_fitted; // the schema was fitted to these rows, and a split fits it again
    double *raw_targets;   // with a fitted schema: rows x outputs, in the user's units
    bool literal;          // fitting leaves a column that lies within [0, 1] unscaled, as the thesis's rules expect
    // Fitting trims a long tail even if a class is concentrated in it. Only validation can tell whether that helps.
    bool trim_class_tails;

    dmnn_net *wiring; // from a .cnf, or NULL: its layers and sizes, with weight 1 where there is a connection
    uint32_t *lines;  // the line at which each row starts in its file, or NULL
    dmnn_read_report report;
    dmnn_map_shape image_shape; // if the rows are known to be images, which get one scale; else zero

    // For time delays.
    bool out_of_order;  // a selection has separated rows from their predecessors
    dmnn_data *history; // the rows that precede row 0, or NULL
    bool staged;        // the values have been through the stages already
};

// Zeroed `values`, and `labels` (classes named "0", "1", ...) if `classes` is true, else `targets`.
dmnn_data *dmnn_data_new(size_t rows, uint32_t inputs, uint32_t outputs, bool classes, dmnn_error *error);
// A copy of the given rows, in that order; NULL `rows` are the first `count`. A network with a time delay rejects a
// selection other than the first rows: select from dmnn_data_staged() instead.
dmnn_data *dmnn_data_select(const dmnn_data *data, const uint32_t *rows, size_t count, dmnn_error *error);
// Declares the rows to be images. Fails unless the shape matches the inputs.
bool dmnn_data_set_image_shape(dmnn_data *data, dmnn_map_shape map, dmnn_error *error);
void dmnn_data_free(dmnn_data *data);

// The length of a row of `values` or `bytes`.
static inline uint32_t dmnn_data_get_row_width(const dmnn_data *data) {
    return data->origins ? data->schema->column_count : data->inputs;
}

static inline double dmnn_data_input(const dmnn_data *data, size_t row, uint32_t input) {
    if (!data->origins) {
        const size_t index = row * data->inputs + input;
        return data->values ? data->values[index] : data->bytes[index] / 255.0;
    }
    const dmnn_input_origin origin = data->origins[input];
    const dmnn_column *column = &data->schema->columns[origin.column];
    const double value = data->values[row * data->schema->column_count + origin.column];
    if (column->category_count)
        return value == origin.category;
    return isnan(value) ? column->fill : value;
}

// The number of inputs, from `input` on, that its column expands to. `input` is the first of its column.
static inline uint32_t dmnn_data_get_column_width(const dmnn_data *data, uint32_t input) {
    return data->origins ? dmnn_column_get_width(&data->schema->columns[data->origins[input].column]) : 1;
}

static inline double dmnn_data_target(const dmnn_data *data, size_t row, uint32_t output) {
    return data->labels ? data->labels[row] == output : data->targets[row * data->outputs + output];
}

#endif
