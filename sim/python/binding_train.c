// Training for the Python module: from arrays to a data set, and from options to a pipeline.
#include <string.h>

#include "model/dataset/fit_schema.h"
#include "model/pipeline/pipeline.h"
#include "model/pipeline/topology_spec.h"
#include "model/spec/hardware_options.h"
#include "model/util/alloc.h"
#include "sim/python/binding.h"
#include "sim/rtl.h"

static bool check_sizes(const dmnn_py_training *training, dmnn_error *error) {
    const dmnn_py_matrix *inputs = &training->inputs, *outputs = &training->outputs;
    if (inputs->row_count != outputs->row_count)
        return DMNN_FAIL(error, "%zu patterns, but %zu classes or targets", inputs->row_count, outputs->row_count);
    if (!inputs->row_count || inputs->row_count > UINT32_MAX)
        return DMNN_FAIL(error, "%zu patterns; training takes 1 to %u", inputs->row_count, UINT32_MAX);
    if (!inputs->column_count || inputs->column_count > DMNN_MAX_LAYER_WIDTH)
        return DMNN_FAIL(error, "%u inputs; training takes 1 to %d", inputs->column_count, DMNN_MAX_LAYER_WIDTH);
    if (training->class_names && training->class_count < 2)
        return DMNN_FAIL(error, "there is only 1 class; training needs at least 2");
    return true;
}

// `has_missing` is NULL if no value may be missing.
static bool check_values(const dmnn_py_matrix *matrix, const char *column_name, bool *has_missing, dmnn_error *error) {
    for (size_t i = 0; i < matrix->row_count * matrix->column_count; i++)
        if (has_missing && isnan(matrix->values[i]))
            *has_missing = true;
        else if (!isfinite(matrix->values[i]))
            return DMNN_FAIL(error, "pattern %zu, %s %zu: %g is not a finite number", i / matrix->column_count,
                             column_name, i % matrix->column_count, matrix->values[i]);
    return true;
}

static bool copy_outputs(const dmnn_py_training *training, dmnn_data *data, dmnn_error *error) {
    if (!training->class_names) {
        const size_t size = data->rows * data->outputs * sizeof *data->raw_targets;
        data->raw_targets = dmnn_calloc(size, 1, error);
        return data->raw_targets && memcpy(data->raw_targets, training->outputs.values, size);
    }
    for (size_t row = 0; row < data->rows; row++)
        data->labels[row] = (uint32_t)training->outputs.values[row];
    dmnn_names_free(data->classes, data->outputs);
    return (data->classes = dmnn_names_copy(training->class_names, data->outputs, error));
}

// As a table of numbers without a header is read.
static dmnn_data *create_data(const dmnn_py_training *training, dmnn_error *error) {
    const dmnn_py_matrix *inputs = &training->inputs;
    const bool has_classes = training->class_names;
    const uint32_t output_count = has_classes ? training->class_count : training->outputs.column_count;
    const dmnn_map_shape image = {training->input_shape[0], training->input_shape[1], training->input_shape[2]};
    bool has_missing = false;
    if (!check_sizes(training, error) || !check_values(inputs, "input", &has_missing, error) ||
        !check_values(&training->outputs, "target", NULL, error))
        return NULL;
    dmnn_data *data = dmnn_data_new(inputs->row_count, inputs->column_count, output_count, has_classes, error);
    if (!data)
        return NULL;
    memcpy(data->values, inputs->values, data->rows * data->inputs * sizeof *data->values);
    data->schema_is_fitted = true;
    data->schema = dmnn_schema_new(data->inputs, has_classes ? 0 : output_count, error);
    if (data->schema && copy_outputs(training, data, error) &&
        (!has_missing || (data->origins = dmnn_schema_list_inputs(data->schema, data->inputs, error))) &&
        dmnn_data_fit_schema(data, NULL, error) && (!image.channels || dmnn_data_set_image_shape(data, image, error)))
        return data;
    dmnn_data_free(data);
    return NULL;
}

static bool parse_hardware_option(const char *key, const char *value, dmnn_shape *shape, dmnn_error *error) {
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++)
        if (dmnn_hardware_options[i].choices && strcmp(key, dmnn_hardware_options[i].key) == 0)
            return dmnn_option_parse_value(&dmnn_hardware_options[i], value, shape, error);
    return DMNN_FAIL(error, "unknown hardware option '%.60s'", key);
}

static bool parse_shape(const dmnn_py_training *training, dmnn_shape *shape, dmnn_error *error) {
    *shape = (dmnn_shape){.bits = training->bits};
    for (const char *const *pair = training->hardware; *pair; pair += 2)
        if (!parse_hardware_option(pair[0], pair[1], shape, error))
            return false;
    if (training->hidden && !dmnn_parse_hidden_layers(training->hidden, shape, error))
        return DMNN_FAIL_WITH_PREFIX(error, "hidden '%.200s'", training->hidden);
    return !training->rtl || dmnn_shape_require_dense(shape, "training against rtl", NULL, error);
}

static bool check_fraction(const char *name, double value, dmnn_error *error) {
    return (value >= 0 && value <= 0.5) || DMNN_FAIL(error, "%s %g is outside 0 to 0.5", name, value);
}

dmnn_net *dmnn_py_train(const dmnn_py_training *training, dmnn_error *error) {
    const dmnn_rtl_options rtl = {.directory = training->rtl, .probed = true};
    const bool validates = isnan(training->regularisation);
    dmnn_pipeline pipeline = {.encoding = training->encoding,
                              .adam = {.seed = training->seed,
                                       .epochs = training->epochs,
                                       .noise = training->noise,
                                       .regularisation = validates ? 0 : training->regularisation,
                                       .skip_validation = !validates,
                                       .open_engine = training->rtl ? dmnn_rtl_open : NULL,
                                       .engine_context = &rtl,
                                       .cancel_flag = training->cancel_flag,
                                       .observe_loss = training->observe_loss}};
    if (!check_fraction("noise", pipeline.adam.noise, error) ||
        !check_fraction("regularisation", pipeline.adam.regularisation, error) ||
        !parse_shape(training, &pipeline.shape, error))
        return NULL;
    dmnn_data *data = create_data(training, error);
    dmnn_net *net = data ? dmnn_pipeline_train(&pipeline, data, &(dmnn_thesis_result){0}, error) : NULL;
    dmnn_data_free(data);
    return net;
}
