#include "model/dataset/encode.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/parallel_error.h"

enum { CHUNK_VALUES = 1 << 16 }; // the minimum work per thread

typedef struct {
    const dmnn_net *net;
    const dmnn_data *data;
    size_t first;
    double *values; // or NULL and
    uint16_t *codes;
    uint32_t bits;
    uint32_t stage_count; // to apply
} encode_job;

// Encodes the job's rows number `begin` to `end` - 1.
typedef bool chunk_encoder(const encode_job *job, size_t begin, size_t end, dmnn_error *error);

static const double *get_row_values(const dmnn_data *data, size_t row, double *scratch) {
    if (!data->bytes && !data->origins)
        return data->values + row * data->inputs;
    for (uint32_t i = 0; i < data->inputs; i++)
        scratch[i] = dmnn_data_input(data, row, i);
    return scratch;
}

// Fills the stream's delays with the rows before `row`.
static void replay_history(dmnn_stream *stream, const dmnn_data *data, size_t row, size_t length, double *scratch) {
    for (size_t age = DMNN_MIN(length, row + (data->history ? data->history->rows : 0)); age > 0; age--)
        dmnn_stream_step(stream, age <= row ? get_row_values(data, row - age, scratch)
                                            : get_row_values(data->history, data->history->rows + row - age, scratch));
}

static bool check_unscaled_row(const encode_job *job, size_t row, const double *values, dmnn_error *error) {
    if (!job->data->values || (job->stage_count && dmnn_net_has_scale_stage(job->net)))
        return true;
    for (uint32_t i = 0; i < job->data->inputs; i++)
        if (!(values[i] >= 0 && values[i] <= 1))
            return DMNN_FAIL(error, "pattern %zu, input %u: %g is outside [0, 1], and the network has no scaling", row,
                             i, values[i]);
    return true;
}

static bool check_exact_row(const encode_job *job, size_t row, const double *values, dmnn_error *error) {
    for (uint32_t i = 0; job->net->exact && i < job->net->shape.size[0]; i++)
        if (values[i] != 0 && values[i] != 1)
            return DMNN_FAIL(error,
                             "pattern %zu, input %u lies between two levels, but an exact network takes only 0 and 1",
                             row, i);
    return true;
}

static bool encode_through_stages(const encode_job *job, size_t begin, size_t end, dmnn_error *error) {
    const dmnn_data *data = job->data;
    const size_t width = job->net->shape.size[0];
    double *scratch =
        dmnn_calloc(data->inputs + dmnn_stream_memory(job->net->stages, job->stage_count), sizeof *scratch, error);
    if (!scratch)
        return false;
    dmnn_stream stream = {.stages = job->net->stages, .count = job->stage_count, .memory = scratch + data->inputs};
    replay_history(&stream, data, job->first + begin, dmnn_net_get_history_length(job->net), scratch);
    size_t index = begin;
    for (; index < end; index++) {
        const size_t row = job->first + index;
        const double *values = get_row_values(data, row, scratch);
        if (!check_unscaled_row(job, row, values, error))
            break;
        values = dmnn_stream_step(&stream, values);
        if (!check_exact_row(job, row, values, error))
            break;
        if (job->values)
            memcpy(job->values + index * width, values, width * sizeof *values);
        if (job->codes)
            for (size_t i = 0; i < width; i++)
                job->codes[index * width + i] = dmnn_input_code(values[i], job->bits);
    }
    free(scratch);
    return index == end;
}

static uint16_t encode_value(const encode_job *job, uint32_t input, double value) {
    const dmnn_range range = dmnn_net_get_input_range(job->net, input);
    return dmnn_input_code(dmnn_scale_value(value, range.low, range.high), job->bits);
}

// Bytes with one range for all inputs have only 256 codes.
static bool encode_bytes(const encode_job *job, size_t begin, size_t end, dmnn_error *error) {
    (void)error;
    uint16_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++)
        table[byte] = encode_value(job, 0, byte / 255.0);
    const size_t width = job->data->inputs;
    for (size_t index = begin; index < end; index++) {
        const uint8_t *bytes = job->data->bytes + (job->first + index) * width;
        uint16_t *codes = job->codes + index * width;
        for (size_t i = 0; i < width; i++)
            codes[i] = table[bytes[i]];
    }
    return true;
}

// Computes one code per column; the other inputs of a categorical column are 0.
static bool encode_columns(const encode_job *job, size_t begin, size_t end, dmnn_error *error) {
    (void)error;
    const dmnn_data *data = job->data;
    memset(job->codes + begin * data->inputs, 0, (end - begin) * data->inputs * sizeof *job->codes);
    for (size_t index = begin; index < end; index++) {
        const size_t row = job->first + index;
        const double *cell = data->values + row * data->schema->column_count;
        uint16_t *codes = job->codes + index * data->inputs;
        for (uint32_t i = 0; i < data->inputs; i += dmnn_data_get_column_width(data, i), cell++)
            if (!data->schema->columns[data->origins[i].column].category_count)
                codes[i] = encode_value(job, i, dmnn_data_input(data, row, i));
            else if (!isnan(*cell))
                codes[i + (uint32_t)*cell] = encode_value(job, i + (uint32_t)*cell, 1);
    }
    return true;
}

// Scales and rounds in one loop, which vectorises.
static bool encode_scaled_values(const encode_job *job, size_t begin, size_t end, dmnn_error *error) {
    (void)error;
    const size_t width = job->data->inputs;
    const double *lows = job->net->stages[0].numbers, *highs = lows + width;
    const uint32_t bits = job->bits;
    for (size_t index = begin; index < end; index++) {
        const double *values = job->data->values + (job->first + index) * width;
        uint16_t *codes = job->codes + index * width;
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            codes[i] = dmnn_input_code(dmnn_scale_value(values[i], lows[i], highs[i]), bits);
    }
    return true;
}

static bool has_one_range(const dmnn_net *net) {
    const dmnn_range first = dmnn_net_get_input_range(net, 0);
    for (uint32_t i = 1; net->stage_count && i < dmnn_net_get_raw_input_count(net); i++) {
        const dmnn_range range = dmnn_net_get_input_range(net, i);
        if (range.low != first.low || range.high != first.high)
            return false;
    }
    return true;
}

static bool maps_absent_categories_to_zero(const dmnn_net *net, const dmnn_data *data) {
    for (uint32_t i = 0; i < data->inputs; i++)
        if (dmnn_net_get_input_range(net, i).low < 0 && data->schema->columns[data->origins[i].column].category_count)
            return false;
    return true;
}

static chunk_encoder *select_encoder(const encode_job *job) {
    const dmnn_net *net = job->net;
    if (!job->codes || net->exact || net->stage_count > dmnn_net_has_scale_stage(net))
        return encode_through_stages;
    if (job->data->bytes && has_one_range(net))
        return encode_bytes;
    if (job->data->values && !job->data->origins && job->stage_count)
        return encode_scaled_values;
    if (job->data->origins && net->stage_count && maps_absent_categories_to_zero(net, job->data))
        return encode_columns;
    return encode_through_stages;
}

static bool run_job(encode_job *job, size_t count, dmnn_error *error) {
    const dmnn_net *net = job->net;
    const dmnn_data *data = job->data;
    const uint32_t inputs = data->staged ? net->shape.size[0] : dmnn_net_get_raw_input_count(net);
    if (data->inputs != inputs)
        return DMNN_FAIL(error, "the data have %u inputs, but the network takes %u", data->inputs, inputs);
    if (job->first > data->rows || count > data->rows - job->first)
        return DMNN_FAIL(error, "the data have only %zu patterns", data->rows);
    if (data->out_of_order && !data->staged && dmnn_net_get_history_length(net))
        return DMNN_FAIL(error, "a network with a time delay needs the patterns in their order");
    job->stage_count = data->staged ? 0 : net->stage_count;
    chunk_encoder *encode = select_encoder(job);
    const size_t chunk = CHUNK_VALUES / net->shape.size[0] + 4 * dmnn_net_get_history_length(net);
    dmnn_parallel_error failure = DMNN_PARALLEL_ERROR_INIT(error);
#pragma omp parallel for if (count > chunk)
    for (size_t begin = 0; begin < count; begin += chunk) {
        dmnn_error thread_error;
        if (!encode(job, begin, DMNN_MIN(begin + chunk, count), &thread_error))
            dmnn_parallel_error_record(&failure, begin, &thread_error);
    }
    return dmnn_parallel_error_is_clear(&failure);
}

bool dmnn_preprocess_rows(const dmnn_net *net, const dmnn_data *data, size_t first, size_t count, double *values,
                          dmnn_error *error) {
    encode_job job = {.net = net, .data = data, .first = first};
    job.values = values;
    return run_job(&job, count, error);
}

bool dmnn_encode_rows(const dmnn_net *net, const dmnn_data *data, size_t first, size_t count, uint32_t bits,
                      uint16_t *codes, dmnn_error *error) {
    encode_job job = {.net = net, .data = data, .first = first, .bits = bits};
    job.codes = codes;
    return run_job(&job, count, error);
}

dmnn_data *dmnn_data_staged(const dmnn_net *net, const dmnn_data *data, dmnn_error *error) {
    dmnn_data outputs = *data;
    outputs.values = outputs.raw_targets = NULL;
    outputs.bytes = NULL;
    outputs.origins = NULL;
    outputs.schema_is_fitted = false;
    dmnn_data *staged = dmnn_data_select(&outputs, NULL, data->rows, error);
    if (!staged)
        return NULL;
    staged->staged = staged->literal = true;
    staged->inputs = net->shape.size[0];
    staged->values = dmnn_calloc(data->rows * staged->inputs, sizeof *staged->values, error);
    if (staged->values && dmnn_preprocess_rows(net, data, 0, data->rows, staged->values, error))
        return staged;
    dmnn_data_free(staged);
    return NULL;
}

static size_t count_saturated_in_row(const dmnn_net *net, const dmnn_data *data, size_t row) {
    if (!data->origins && data->values) { // a vector loop clears most rows
        const double *lows = net->stages[0].numbers, *highs = lows + data->inputs;
        const double *values = data->values + row * data->inputs;
        double excess = 0;
#pragma omp simd reduction(+ : excess)
        for (size_t i = 0; i < data->inputs; i++)
            excess += DMNN_MAX(lows[i] - values[i], 0) + DMNN_MAX(values[i] - highs[i], 0);
        if (excess == 0)
            return 0;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < data->inputs; i += dmnn_data_get_column_width(data, i))
        count += !dmnn_range_contains(dmnn_net_get_input_range(net, i), dmnn_data_input(data, row, i));
    return count;
}

size_t dmnn_count_saturated_values(const dmnn_net *net, const dmnn_data *data) {
    if (!dmnn_net_has_scale_stage(net) || data->staged || data->inputs != dmnn_net_get_raw_input_count(net))
        return 0;
    size_t count = 0;
#pragma omp parallel for reduction(+ : count) if (data->rows * dmnn_data_get_row_width(data) > CHUNK_VALUES)
    for (size_t row = 0; row < data->rows; row++)
        count += count_saturated_in_row(net, data, row);
    return count;
}
