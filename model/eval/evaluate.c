#include "model/eval/evaluate.h"

#include <stdlib.h>

#include "model/dataset/encode.h"
#include "model/util/alloc.h"

// Inputs are encoded in batches, so that memory does not grow with the data.
enum { VALUES_PER_BATCH = 1 << 24, MOMENT_ROWS = 64 };

uint16_t *dmnn_run_data(dmnn_engine *engine, const dmnn_net *net, const dmnn_data *data, uint32_t bits,
                        dmnn_error *error) {
    const size_t inputs = net->shape.size[0], outputs = dmnn_outputs(&net->shape);
    const size_t batch_size = DMNN_MIN(data->rows, VALUES_PER_BATCH / inputs);
    uint16_t *codes = dmnn_calloc(batch_size * inputs, sizeof *codes, error);
    uint16_t *counts = codes ? dmnn_calloc(data->rows * outputs, sizeof *counts, error) : NULL;
    for (size_t first = 0; counts && first < data->rows; first += batch_size) {
        const dmnn_batch batch = {DMNN_MIN(batch_size, data->rows - first), codes, counts + first * outputs, NULL};
        if (!dmnn_encode_rows(net, data, first, batch.patterns, bits, codes, error) ||
            !engine->run(engine, &batch, error)) {
            free(counts);
            counts = NULL;
        }
    }
    free(codes);
    return counts;
}

uint16_t *dmnn_run_hardware(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_engine_factory *open,
                            const void *context, dmnn_error *error) {
    dmnn_image *image = dmnn_image_compile(net, bits, error);
    dmnn_engine *engine = !image ? NULL : open ? open(image, context, error) : dmnn_fast_open(image, error);
    uint16_t *counts = engine ? dmnn_run_data(engine, net, data, bits, error) : NULL;
    dmnn_engine_close(engine);
    dmnn_image_free(image);
    return counts;
}

bool dmnn_evaluate_bit_exact(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_engine_factory *open,
                             const void *context, dmnn_metrics *metrics, dmnn_error *error) {
    uint16_t *counts = dmnn_run_hardware(net, data, bits, open, context, error);
    if (!counts)
        return false;
    *metrics = dmnn_judge(&(dmnn_results){.counts = counts, .bits = bits}, data);
    free(counts);
    return true;
}

bool dmnn_evaluate_ideal(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_metrics *metrics,
                         dmnn_error *error) {
    double *values = dmnn_run_ideal(net, data, bits, error);
    if (!values)
        return false;
    *metrics = dmnn_judge(&(dmnn_results){.values = values}, data);
    free(values);
    return true;
}

dmnn_moments *dmnn_compute_data_moments(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_error *error) {
    const size_t inputs = net->shape.size[0], outputs = dmnn_outputs(&net->shape);
    dmnn_image *image = dmnn_image_compile(net, bits, error);
    uint16_t *codes = image ? dmnn_calloc(MOMENT_ROWS * inputs, sizeof *codes, error) : NULL;
    dmnn_moments *moments = codes ? dmnn_calloc(data->rows * outputs, sizeof *moments, error) : NULL;
    bool ok = moments;
    for (size_t row = 0; ok && row < data->rows; row++) {
        if (row % MOMENT_ROWS == 0)
            ok = dmnn_encode_rows(net, data, row, DMNN_MIN(data->rows - row, (size_t)MOMENT_ROWS), bits, codes, error);
        ok = ok && dmnn_output_moments(image, codes + row % MOMENT_ROWS * inputs, moments + row * outputs, error);
    }
    free(codes);
    dmnn_image_free(image);
    if (ok)
        return moments;
    free(moments);
    return NULL;
}
