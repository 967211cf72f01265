// The interface of the experiments behind `dmnn tables`. registry.c lists them.
#ifndef DMNN_EXPERIMENTS_EXPERIMENT_H
#define DMNN_EXPERIMENTS_EXPERIMENT_H

#include "model/eval/evaluate.h"
#include "model/util/progress.h"
#include "sim/report/html.h"
#include "sim/report/summary_statistics.h"

enum { EXPERIMENT_MAX_RUNS = 1000 };

typedef struct {
    uint32_t seed;
    uint32_t run_count;               // independently trained networks per cell
    dmnn_engine_factory *open_engine; // for hardware rows; called from any thread. NULL selects the fast engine
    const void *engine_context;
    double spread; // the thesis's rules start from weights of 0 to this; 0 leaves it to each experiment
    const dmnn_progress *progress;
} experiment_config;

typedef struct {
    GPtrArray *tables;           // of report_table
    report_table *summary;       // a row per claim; see claims.h
    const char *experiment_name; // of the running experiment
} experiment_results;

typedef struct {
    const char *name; // on the command line
    const char *summary;
    bool is_default;   // runs when no experiment is named
    bool is_in_report; // runs with the defaults when a report is written
    bool accepts_spread;
    bool (*run)(const experiment_config *config, experiment_results *results, dmnn_error *error);
} experiment_definition;

// Transfers `table` to `results`, and returns it.
static inline report_table *experiment_add_table(experiment_results *results, report_table *table) {
    g_ptr_array_add(results->tables, table);
    return table;
}

// Reads a data set of weights/, such as "xor.csv". Its last `target_count` columns are values; with 0, a class.
dmnn_data *experiment_read_data(const char *name, uint32_t target_count, dmnn_error *error);

#endif
