// The state that the stages of one training share.
#ifndef DMNN_TRAIN_ADAM_CONTEXT_H
#define DMNN_TRAIN_ADAM_CONTEXT_H

#include "model/dataset/dataset.h"
#include "model/train/adam/options.h"
#include "model/util/random.h"

typedef struct {
    uint16_t input, code;
} dmnn_nonzero_code;

typedef struct {
    dmnn_net *net;
    const dmnn_data *data;
    const dmnn_train_options *options;
    // The rows' input codes, as compressed sparse rows: one-hot inputs cost memory only where they are 1.
    dmnn_nonzero_code *codes;
    size_t *row_offsets;        // rows + 1 indices into `codes`
    const uint32_t *row_subset; // the rows to train on, or NULL for all
    size_t row_count;           // to train on
    uint32_t *row_order;        // this epoch's permutation of 0 .. row_count - 1
    size_t next_index;          // in `row_order`
    dmnn_random random;
    uint32_t reported_percent;
} dmnn_train_context;

bool dmnn_train_context_init(dmnn_train_context *training, dmnn_net *net, const dmnn_data *data,
                             const dmnn_train_options *options, dmnn_error *error);
void dmnn_train_context_release(dmnn_train_context *training);

// Writes a row's size[0] input codes.
void dmnn_train_expand_row(const dmnn_train_context *training, size_t row, uint16_t *codes);
uint16_t dmnn_train_get_code(const dmnn_train_context *training, size_t row, uint32_t input);

// Reports that `fraction` of `stage` is complete, whenever that is another percentage.
void dmnn_train_report_progress(dmnn_train_context *training, const char *stage, double fraction);

#endif
