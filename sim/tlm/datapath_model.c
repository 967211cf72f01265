#include "sim/tlm/datapath_model.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "sim/driver/driver.h"

bool dmnn_word_list_append(dmnn_word_list *list, uint32_t word, dmnn_error *error) {
    if (list->count == list->capacity &&
        !dmnn_grow_array(&list->words, &list->capacity, list->count + 1, sizeof word, error))
        return false;
    list->words[list->count++] = word;
    return true;
}

void dmnn_datapath_model_release(dmnn_datapath_model *datapath) {
    if (!datapath)
        return;
    dmnn_engine_close(datapath->fast);
    free(datapath->pattern_words.words);
    free(datapath->result_words.words);
    free(datapath->values);
    free(datapath->prefetched);
    *datapath = (dmnn_datapath_model){0};
}

bool dmnn_datapath_model_load(dmnn_datapath_model *datapath, const dmnn_image *image, dmnn_error *error) {
    datapath->bits = image->shape.bits;
    datapath->input_count = image->shape.size[0];
    datapath->output_count = dmnn_outputs(&image->shape);
    return (datapath->fast = dmnn_fast_open(image, error));
}

bool dmnn_datapath_model_prefetch(dmnn_datapath_model *datapath, const uint16_t *inputs, size_t pattern_count,
                                  dmnn_error *error) {
    const size_t value_count = pattern_count * datapath->input_count;
    free(datapath->prefetched);
    datapath->prefetched_count = datapath->next_prefetched = 0;
    uint16_t *copy = datapath->prefetched =
        dmnn_calloc(value_count + pattern_count * datapath->output_count, sizeof *copy, error);
    if (!copy || !datapath->fast->run(datapath->fast, &(dmnn_batch){pattern_count, inputs, copy + value_count}, error))
        return false;
    memcpy(copy, inputs, value_count * sizeof *copy);
    datapath->prefetched_count = pattern_count;
    return true;
}

// The batch's counts if its inputs are the next prefetched patterns, else NULL.
static const uint16_t *take_prefetched_counts(dmnn_datapath_model *datapath, const dmnn_batch *batch) {
    const size_t first = datapath->next_prefetched;
    if (first + batch->patterns > datapath->prefetched_count ||
        memcmp(batch->inputs, datapath->prefetched + first * datapath->input_count,
               batch->patterns * datapath->input_count * sizeof *batch->inputs) != 0)
        return NULL;
    datapath->next_prefetched += batch->patterns;
    return datapath->prefetched + datapath->prefetched_count * datapath->input_count + first * datapath->output_count;
}

// Removes the words of the first `pattern_count` patterns.
static void unpack_patterns(dmnn_datapath_model *datapath, size_t pattern_count, uint16_t *inputs) {
    dmnn_word_list *list = &datapath->pattern_words;
    const uint32_t *word = list->words, step = dmnn_get_values_per_word(datapath->bits);
    for (size_t pattern = 0; pattern < pattern_count; pattern++, inputs += datapath->input_count)
        for (uint32_t i = 0; i < datapath->input_count; i += step)
            dmnn_unpack_word(*word++, inputs + i, datapath->input_count - i, datapath->bits);
    list->count -= (size_t)(word - list->words);
    memmove(list->words, word, list->count * sizeof *word);
}

static bool pack_results(dmnn_datapath_model *datapath, size_t pattern_count, const uint16_t *counts,
                         dmnn_error *error) {
    const uint32_t step = dmnn_get_values_per_word(datapath->bits);
    datapath->result_words.count = datapath->next_result_word = 0;
    for (size_t pattern = 0; pattern < pattern_count; pattern++, counts += datapath->output_count)
        for (uint32_t i = 0; i < datapath->output_count; i += step)
            if (!dmnn_word_list_append(&datapath->result_words,
                                       dmnn_pack_word(counts + i, datapath->output_count - i, datapath->bits), error))
                return false;
    return true;
}

// Results are computed only when the host reads one, and then for every complete pattern that it has sent.
static bool compute_results(dmnn_datapath_model *datapath, dmnn_error *error) {
    const size_t pattern_count =
        datapath->pattern_words.count / dmnn_get_packed_word_count(datapath->input_count, datapath->bits);
    if (!dmnn_grow_array(&datapath->values, &datapath->value_capacity,
                         pattern_count * (datapath->input_count + datapath->output_count), sizeof(uint16_t), error))
        return false;
    const dmnn_batch batch = {pattern_count, datapath->values,
                              datapath->values + pattern_count * datapath->input_count};
    unpack_patterns(datapath, pattern_count, datapath->values);
    const uint16_t *counts = take_prefetched_counts(datapath, &batch);
    return (counts || datapath->fast->run(datapath->fast, &batch, error)) &&
           pack_results(datapath, pattern_count, counts ? counts : batch.counts, error);
}

bool dmnn_datapath_model_pop_result(dmnn_datapath_model *datapath, uint32_t *word, dmnn_error *error) {
    if (datapath->next_result_word == datapath->result_words.count && !compute_results(datapath, error))
        return false;
    *word = datapath->result_words.words[datapath->next_result_word++];
    return true;
}
