// The coprocessor's data, without its timing: pattern words in, result words out, with counts from the fast engine.
#ifndef DMNN_TLM_DATAPATH_MODEL_H
#define DMNN_TLM_DATAPATH_MODEL_H

#include "model/engine/engine.h"

typedef struct {
    uint32_t *words;
    size_t count, capacity;
} dmnn_word_list;

bool dmnn_word_list_append(dmnn_word_list *list, uint32_t word, dmnn_error *error);

// Zero is the state after a reset.
typedef struct {
    dmnn_engine *fast; // NULL until a network is loaded
    uint32_t bits, input_count, output_count;
    dmnn_word_list pattern_words, result_words;
    size_t next_result_word;
    uint16_t *values; // scratch: the inputs and then the counts of a batch
    size_t value_capacity;
    // The patterns that the host announced, then their counts.
    uint16_t *prefetched;
    size_t prefetched_count, next_prefetched;
} dmnn_datapath_model;

void dmnn_datapath_model_release(dmnn_datapath_model *datapath);
bool dmnn_datapath_model_load(dmnn_datapath_model *datapath, const dmnn_image *image, dmnn_error *error);
// See dmnn_tlm_model_prefetch.
bool dmnn_datapath_model_prefetch(dmnn_datapath_model *datapath, const uint16_t *inputs, size_t pattern_count,
                                  dmnn_error *error);
// The pattern of this word must be complete in `pattern_words`.
bool dmnn_datapath_model_pop_result(dmnn_datapath_model *datapath, uint32_t *word, dmnn_error *error);

#endif
