// The experiments of `dmnn tables`: selection by name, and one run of the selected ones.
#ifndef DMNN_EXPERIMENTS_REGISTRY_H
#define DMNN_EXPERIMENTS_REGISTRY_H

#include "sim/experiments/experiment.h"

// A row per experiment.
report_table *experiment_create_list(void);

// A set of experiments: bit i stands for row i of that list.
typedef uint32_t experiment_set;

// The experiments in `names`; without names, the default ones, and with `for_report` those of the report too.
bool experiment_select(char *const *names, uint32_t name_count, bool for_report, const experiment_config *config,
                       experiment_set *selection, dmnn_error *error);

typedef struct {
    experiment_config config;
    experiment_results results;
    GPtrArray *experiment_names; // parallel to results.tables
} experiment_suite;

// Runs the selected experiments.
bool experiment_suite_init(experiment_suite *suite, experiment_set selection, const experiment_config *config,
                           dmnn_error *error);
void experiment_suite_release(experiment_suite *suite);

#endif
