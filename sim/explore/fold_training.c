#include "sim/explore/fold_training.h"

#include <glib.h>
#include <string.h>

#include "model/dataset/split.h"
#include "model/eval/error_summary.h"
#include "model/pipeline/pipeline.h"
#include "model/spec/hardware_options.h"
#include "sim/os/build_cache.h"
#include "sim/os/filesystem.h"

static void hash_array(GChecksum *checksum, const void *array, size_t count, size_t element_size) {
    const size_t size = array ? count * element_size : 0;
    g_checksum_update(checksum, (const guchar *)&size, sizeof size);
    g_checksum_update(checksum, array, (gssize)size);
}

bool dmnn_hash_fold_inputs(const dmnn_data *data, const dmnn_fold_options *options, uint64_t *key, dmnn_error *error) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    const size_t value_count = data->rows * dmnn_data_get_row_width(data), target_count = data->rows * data->outputs;
    hash_array(checksum, data->values, value_count, sizeof *data->values);
    hash_array(checksum, data->bytes, value_count, sizeof *data->bytes);
    hash_array(checksum, data->origins, data->inputs, sizeof *data->origins);
    hash_array(checksum, data->labels, data->rows, sizeof *data->labels);
    hash_array(checksum, data->targets, target_count, sizeof *data->targets);
    hash_array(checksum, data->raw_targets, target_count, sizeof *data->raw_targets);
    hash_array(checksum, &data->image_shape, 1, sizeof data->image_shape);
    if (data->wiring)
        hash_array(checksum, data->wiring->weights, dmnn_shape_get_synapse_count(&data->wiring->shape), sizeof(double));
    *key =
        dmnn_hash_string(0, dmnn_string_format("%s %u %u %u %a", g_checksum_get_string(checksum), options->fold_count,
                                               options->seed, options->epochs, options->regularisation)
                                .text);
    return dmnn_hash_file(key, "/proc/self/exe", error);
}

typedef struct {
    const dmnn_data *data;
    const dmnn_fold_options *options;
    const dmnn_shape *shape;
    uint32_t fold_index;
    bool *was_trained;
} fold_task;

static bool measure_error(const fold_task *task, const dmnn_data *training, const dmnn_data *test,
                          dmnn_fold_result *result, dmnn_error *error) {
    const dmnn_fold_options *options = task->options;
    const dmnn_pipeline pipeline = {.shape = *task->shape,
                                    .adam = {.seed = options->seed,
                                             .epochs = options->epochs,
                                             .regularisation = options->regularisation,
                                             .skip_validation = true}};
    dmnn_net *net = dmnn_pipeline_train(&pipeline, training, &(dmnn_thesis_result){0}, error);
    dmnn_error_summary summary;
    const bool ok = net && dmnn_summarise_network(&summary, net, test, training, NULL, NULL, error);
    dmnn_net_free(net);
    if (!ok)
        return false;
    *result = dmnn_has_decisions(task->data)
                  ? (dmnn_fold_result){dmnn_get_error_percent(&summary.metrics), summary.baseline_percent}
                  : (dmnn_fold_result){100 * summary.metrics.rms, 100 * summary.baseline_rms};
    dmnn_error_summary_release(&summary);
    return true;
}

// A dmnn_cache_builder, whose product is the bytes of a dmnn_fold_result.
static bool build_result(const char *directory, const void *context, dmnn_error *error) {
    const fold_task *task = context;
    dmnn_data *training, *test;
    if (!dmnn_data_split_fold(task->data, task->options->fold_count, task->fold_index, task->options->seed, false,
                              &training, &test, error))
        return false;
    dmnn_fold_result result;
    const bool ok = measure_error(task, training, test, &result, error);
    dmnn_data_free(training);
    dmnn_data_free(test);
    *task->was_trained = true;
    GError *cause = NULL;
    return ok && (g_file_set_contents(dmnn_string_format("%s/product", directory).text, (const char *)&result,
                                      sizeof result, &cause) ||
                  dmnn_fail_with_gerror(error, cause));
}

bool dmnn_train_fold(const dmnn_data *data, const dmnn_fold_options *options, uint64_t key, const dmnn_shape *shape,
                     uint32_t fold_index, dmnn_fold_result *result, bool *was_trained, dmnn_error *error) {
    key = dmnn_hash_string(key, dmnn_string_format("%s %u", dmnn_shape_to_string(shape).text, fold_index).text);
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++)
        key = dmnn_hash_string(key, dmnn_option_format_value(&dmnn_hardware_options[i], shape).text);
    *was_trained = false;
    dmnn_string_buffer entry;
    if (!dmnn_cache_get("explore", key, build_result, &(fold_task){data, options, shape, fold_index, was_trained},
                        &entry, error))
        return false;
    char *bytes;
    size_t size;
    GError *cause = NULL;
    if (!g_file_get_contents(entry.text, &bytes, &size, &cause))
        return dmnn_fail_with_gerror(error, cause);
    memcpy(result, bytes, MIN(size, sizeof *result));
    g_free(bytes);
    return size >= sizeof *result || DMNN_FAIL(error, "%s: the cache entry is truncated", entry.text);
}
