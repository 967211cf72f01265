#include "model/train/adam/context.h"

#include <stdlib.h>
#include <string.h>

#include "model/dataset/encode.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { CODES_PER_CHUNK = 1 << 20 };

// Appends `row_count` dense rows, of which the first is row `first`.
static bool append_rows(dmnn_train_context *training, const uint16_t *dense, size_t first, size_t row_count,
                        dmnn_error *error) {
    const uint32_t width = training->net->shape.size[0];
    size_t count = training->row_offsets[first];
    dmnn_nonzero_code *codes = reallocarray(training->codes, count + row_count * width, sizeof *codes);
    if (!codes)
        return DMNN_FAIL(error, "out of memory for the input codes of %zu rows", training->data->rows);
    training->codes = codes;
    for (size_t row = first; row < first + row_count; row++, dense += width) {
        for (uint32_t input = 0; input < width; input++) {
            codes[count] = (dmnn_nonzero_code){(uint16_t)input, dense[input]};
            count += dense[input] != 0;
        }
        training->row_offsets[row + 1] = count;
    }
    return true;
}

bool dmnn_train_context_init(dmnn_train_context *training, dmnn_net *net, const dmnn_data *data,
                             const dmnn_train_options *options, dmnn_error *error) {
    const size_t width = net->shape.size[0], chunk_rows = DMNN_MIN(data->rows, CODES_PER_CHUNK / width);
    *training = (dmnn_train_context){.net = net,
                                     .data = data,
                                     .options = options,
                                     .row_count = data->rows,
                                     .row_offsets = dmnn_calloc(data->rows + 1, sizeof *training->row_offsets, error),
                                     .row_order = dmnn_calloc(data->rows, sizeof *training->row_order, error),
                                     .random = dmnn_random_stream(options->seed, 0),
                                     .reported_percent = UINT32_MAX};
    uint16_t *dense = dmnn_calloc(chunk_rows * width, sizeof *dense, error);
    bool ok = dense && training->row_offsets && training->row_order;
    for (size_t first = 0; ok && first < data->rows; first += chunk_rows) {
        const size_t row_count = DMNN_MIN(chunk_rows, data->rows - first);
        ok = dmnn_encode_rows(net, data, first, row_count, net->shape.bits, dense, error) &&
             append_rows(training, dense, first, row_count, error);
    }
    free(dense);
    if (!ok)
        dmnn_train_context_release(training);
    return ok;
}

void dmnn_train_context_release(dmnn_train_context *training) {
    free(training->codes);
    free(training->row_offsets);
    free(training->row_order);
    *training = (dmnn_train_context){0};
}

void dmnn_train_expand_row(const dmnn_train_context *training, size_t row, uint16_t *codes) {
    memset(codes, 0, training->net->shape.size[0] * sizeof *codes);
    for (size_t i = training->row_offsets[row]; i < training->row_offsets[row + 1]; i++)
        codes[training->codes[i].input] = training->codes[i].code;
}

// A binary search without data-dependent branches.
uint16_t dmnn_train_get_code(const dmnn_train_context *training, size_t row, uint32_t input) {
    const dmnn_nonzero_code *entry = training->codes + training->row_offsets[row];
    size_t count = training->row_offsets[row + 1] - training->row_offsets[row];
    for (; count > 1; count -= count / 2)
        entry += entry[count / 2].input <= input ? count / 2 : 0;
    return count && entry->input == input ? entry->code : 0;
}

void dmnn_train_report_progress(dmnn_train_context *training, const char *stage, double fraction) {
    const uint32_t percent = (uint32_t)(100 * fraction);
    if (percent != training->reported_percent && !dmnn_train_is_cancelled(training->options))
        dmnn_progress_report(training->options->progress, stage, percent, 100);
    training->reported_percent = percent;
}
