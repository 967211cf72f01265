// Tables 3.1 and 3.2: one small problem, trained by Kim's rule and run at each register length.
#ifndef DMNN_EXPERIMENTS_BIT_WIDTH_STUDY_H
#define DMNN_EXPERIMENTS_BIT_WIDTH_STUDY_H

#include "sim/experiments/training_runs.h"

typedef struct {
    const char *table_name;
    const thesis_problem *problem;
    uint32_t min_bits, max_bits;
    // Optional: adds the tables that come first.
    bool (*add_tables)(const training_run_set *run_set, const experiment_config *config, experiment_results *results,
                       dmnn_error *error);
} bit_width_study;

bool bit_width_study_run(const bit_width_study *study, const experiment_config *config, experiment_results *results,
                         dmnn_error *error);

#endif
