#include "model/io/dataset_reader.h"

#include <stdlib.h>

#include "model/dataset/encode.h"
#include "model/io/c_locale.h"
#include "model/io/csv_reader.h"
#include "model/io/fann_reader.h"
#include "model/io/idx_reader.h"
#include "model/io/npy_reader.h"
#include "model/io/pat_reader.h"
#include "model/io/table_to_dataset.h"
#include "model/io/total_rows.h"
#include "model/io/unsupported_formats.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { SAMPLE_ROWS = 1000 }; // whose numbers suffice to match columns to a network

typedef struct {
    dmnn_file_buffer file;
    dmnn_data_options options;
    const dmnn_net *net;
} read_request;

static bool is_binary_format(const dmnn_file_buffer *file) {
    return dmnn_is_idx(file) || dmnn_is_npy(file);
}

// An option that the format cannot honour is an error. A format with fixed roles has `target_count` targets.
static bool check_options(const read_request *request, bool has_fixed_roles, uint32_t target_count, dmnn_error *error) {
    const dmnn_data_options *options = &request->options;
    const dmnn_data_option_names *names = options->names;
    const char *path = request->file.path;
    const bool is_binary = is_binary_format(&request->file);
    if (options->labels && !is_binary)
        return DMNN_FAIL(error, "%s: %s is for IDX and .npy files, and this is neither", path, names->labels);
    if (!!options->class_column + !!options->targets + !!options->one_hot > 1)
        return DMNN_FAIL(error, "%s: give %s or %s, not both", path,
                         options->class_column ? names->class_column : names->one_hot,
                         options->targets ? names->targets : names->one_hot);
    const char *inapplicable = options->class_column                                  ? names->class_column
                               : options->targets && options->targets != target_count ? names->targets
                               : options->one_hot && options->one_hot != target_count ? names->one_hot
                               : options->ignore_columns                              ? names->ignore_columns
                               : options->header                                      ? names->header
                               : options->decimal                                     ? names->decimal
                                                                                      : NULL;
    return !has_fixed_roles || !inapplicable ||
           DMNN_FAIL(error, "%s: this format fixes its own layout; leave out %s", path, inapplicable);
}

// `dialect` is NULL unless the table is delimited text.
static bool convert_table(const read_request *request, const dmnn_dialect *dialect, dmnn_cell_table *table,
                          dmnn_data *data, dmnn_error *error) {
    const dmnn_data_options *options = &request->options;
    if (!check_options(request, table->has_fixed_roles, table->target_count, error) ||
        (dialect && !dmnn_remove_total_rows(table, &data->report.total_row_count, error)))
        return false;
    if (!table->rows)
        return DMNN_FAIL(error, "%s: there are no patterns%s", table->path, table->header ? " below the header" : "");
    table->rows = options->limit ? DMNN_MIN(table->rows, options->limit) : table->rows;
    dmnn_column_roles roles = {0};
    dmnn_column_statistics *statistics =
        dmnn_compute_column_statistics(table, request->net ? SAMPLE_ROWS : table->rows, error);
    const bool ok = statistics && dmnn_column_roles_init(&roles, table, statistics, options, request->net, error) &&
                    (!dialect || roles.output_role != DMNN_OUTPUTS_CLASS ||
                     dmnn_restore_spellings(&request->file, dialect, *roles.outputs, table, error)) &&
                    dmnn_convert_table(table, statistics, &roles, options, request->net, data, error);
    dmnn_column_roles_release(&roles);
    free(statistics);
    return ok;
}

static bool read_pat_table(const read_request *request, dmnn_cell_table *table, dmnn_data *data, dmnn_error *error) {
    const dmnn_net *net = request->net;
    data->literal = true;
    return dmnn_read_pat_file(&request->file, table, &data->wiring, error) &&
           (!net || data->wiring->shape.size[0] == dmnn_net_get_raw_input_count(net) ||
            DMNN_FAIL(error, "%s: %u inputs, but the network takes %u", table->path, data->wiring->shape.size[0],
                      dmnn_net_get_raw_input_count(net)));
}

// Reads delimited text with `dialect`, or with NULL any other format.
static dmnn_data *read_data(read_request *request, const dmnn_dialect *dialect, dmnn_error *error) {
    dmnn_file_buffer *file = &request->file;
    dmnn_data *data = dmnn_calloc(1, sizeof *data, error);
    if (!data)
        return NULL;
    data->literal = request->options.literal;
    dmnn_cell_table table = {.path = file->path};
    bool ok;
    if (dmnn_is_idx(file))
        ok =
            check_options(request, true, 0, error) && dmnn_read_idx(file, &request->options, request->net, data, error);
    else
        ok = (dialect             ? dmnn_read_csv(file, dialect, &request->options, request->net, &table, error)
              : dmnn_is_npy(file) ? dmnn_read_npy(file, &request->options, &table, error)
              : dmnn_is_pat_file(file->path) ? read_pat_table(request, &table, data, error)
                                             : dmnn_read_fann(file, &table, error)) &&
             convert_table(request, dialect, &table, data, error);
    dmnn_table_release(&table);
    if (ok)
        return data;
    dmnn_data_free(data);
    return NULL;
}

static size_t count_out_of_range(const dmnn_net *net, const dmnn_data *data) {
    size_t count = dmnn_count_saturated_values(net, data);
    for (size_t i = 0; data->targets && i < data->rows * data->outputs; i++)
        count += !dmnn_range_contains((dmnn_range){0, 1}, data->targets[i]);
    return count;
}

// Where either decimal mark reads the file, the network's ranges decide between them.
static dmnn_data *read_delimited(read_request *request, dmnn_error *error) {
    const dmnn_net *net = request->net;
    dmnn_dialect dialect;
    if (!dmnn_detect_dialect(&request->file, &request->options, net, &dialect, error))
        return NULL;
    dmnn_data *data = read_data(request, &dialect, error);
    const size_t outside_count = data && net && dialect.is_mark_ambiguous ? count_out_of_range(net, data) : 0;
    if (!outside_count)
        return data;
    dialect.decimal_mark = dialect.decimal_mark == DMNN_DECIMAL_POINT ? DMNN_DECIMAL_COMMA : DMNN_DECIMAL_POINT;
    dmnn_error ignored_error;
    dmnn_data *alternative = read_data(request, &dialect, &ignored_error);
    const bool is_better = alternative && 2 * count_out_of_range(net, alternative) < outside_count;
    dmnn_data_free(is_better ? data : alternative);
    return is_better ? alternative : data;
}

static dmnn_data *read_any_format(read_request *request, dmnn_error *error) {
    const dmnn_file_buffer *file = &request->file;
    if (!is_binary_format(file) && !dmnn_check_text_format(file, error))
        return NULL;
    if (is_binary_format(file) || dmnn_is_pat_file(file->path) || dmnn_is_fann(file))
        return read_data(request, NULL, error);
    return read_delimited(request, error);
}

dmnn_data *dmnn_data_read(const char *path, const dmnn_data_options *options, const dmnn_net *net, dmnn_error *error) {
    static const dmnn_data_option_names field_names = {"labels",         "class_column", "targets", "one_hot",
                                                       "ignore_columns", "header",       "decimal", "limit"};
    read_request request = {.options = options ? *options : (dmnn_data_options){0}, .net = net};
    request.options.names = request.options.names ? request.options.names : &field_names;
    locale_t locale;
    if (!dmnn_enter_c_locale(&locale, error))
        return NULL;
    dmnn_data *data = dmnn_file_buffer_read(&request.file, path, error) ? read_any_format(&request, error) : NULL;
    dmnn_file_buffer_release(&request.file);
    dmnn_leave_c_locale(locale);
    return data;
}
