// Malik's study of section 5.2.1: many trainings at each learning rate and momentum.
#ifndef DMNN_EXPERIMENTS_HYPERPARAMETER_SWEEP_H
#define DMNN_EXPERIMENTS_HYPERPARAMETER_SWEEP_H

#include "sim/experiments/training_runs.h"
#include "sim/os/parallel_for.h"

// Rates run from 0.1 to 1 and momenta from 0 to 0.9. Cells count momentum first.
enum { SWEEP_STEPS = 10, SWEEP_CELLS = SWEEP_STEPS * SWEEP_STEPS };
double sweep_get_rate(size_t cell);
double sweep_get_momentum(size_t cell);

typedef struct {
    const char *name;
    const dmnn_data *data;
    dmnn_shape shape;
    dmnn_thesis_options options; // all but rate and momentum
    uint32_t run_count;
    dmnn_shard shard; // of the cells; every cell has the same starting weights, whatever the shard
    const dmnn_progress *progress;

    struct {
        uint32_t outcomes[DMNN_THESIS_INVALID + 1];
        summary_statistics iterations, attempts; // of the runs that converged
    } cells[SWEEP_CELLS];
} hyperparameter_sweep;

bool sweep_run(hyperparameter_sweep *sweep, dmnn_error *error);
// A row per cell of the shard.
report_table *sweep_create_table(const hyperparameter_sweep *sweep);
// Two grids of rate by momentum, which a report draws as heat maps.
void sweep_add_heat_maps(const hyperparameter_sweep *sweep, experiment_results *results);
// Writes those two to `directory`/index.html.
bool sweep_write_report(const hyperparameter_sweep *sweep, const char *directory, dmnn_error *error);

#endif
