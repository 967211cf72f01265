// The cells of Table 3.3: Kim's mean iterations for a network and momentum, beside ours.
#ifndef DMNN_EXPERIMENTS_ITERATION_CELLS_H
#define DMNN_EXPERIMENTS_ITERATION_CELLS_H

#include "sim/experiments/training_runs.h"

enum { ITERATION_CELL_PUBLISHED_RUNS = 10 };

typedef struct {
    dmnn_shape shape;
    dmnn_thesis_options options;
    double published_mean;
    // Per start. One that does not converge counts as the iteration limit.
    uint32_t iterations[EXPERIMENT_MAX_RUNS];
    summary_statistics statistics; // of those
    uint32_t converged_count;
} iteration_cell;

typedef bool iteration_cell_filter(const iteration_cell *cell);
bool iteration_cell_is_one_layer_dmnn(const iteration_cell *cell);
bool iteration_cell_is_two_layer_dmnn(const iteration_cell *cell);
bool iteration_cell_is_sigmoid(const iteration_cell *cell);

// Trains the cells that `filter` accepts (NULL: all), from config->run_count starts each. An array of iteration_cell.
GArray *iteration_cells_train(const experiment_config *config, iteration_cell_filter *filter, dmnn_error *error);
// The root mean square of ln(our mean / Kim's) over the cells that `filter` accepts.
double iteration_cells_compute_misfit(const GArray *cells, iteration_cell_filter *filter);

#endif
