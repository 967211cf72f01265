// Builds one of Tables 3.4, 3.5 and 5.2, and tests its claims.
#ifndef DMNN_EXPERIMENTS_DIGIT_STUDY_H
#define DMNN_EXPERIMENTS_DIGIT_STUDY_H

#include "sim/experiments/digit_errors.h"

typedef struct {
    uint32_t hidden_count; // 0 if the table has no such networks
    dmnn_thesis_options dmnn, sigmoid;
} digits_training;

typedef struct {
    const char *table_name, *title, *author, *font, *footnote;
    uint32_t published_run_count;
    bool has_hardware_rows, has_sigmoid_row;
    bool is_stand_in_font; // the published figures are for other patterns, so they cannot be reproduced
    digits_training on_ideal, on_noisy;
} digits_study;

bool digits_run_study(const digits_study *study, const experiment_config *config, experiment_results *results,
                      dmnn_error *error);

#endif
