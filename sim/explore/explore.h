// Trains every design of a design space, and finds the Pareto front of error, clocks and logic cells.
#ifndef DMNN_EXPLORE_EXPLORE_H
#define DMNN_EXPLORE_EXPLORE_H

#include "sim/explore/design_space.h"
#include "sim/explore/fold_training.h"
#include "sim/os/parallel_for.h"
#include "sim/report/summary_statistics.h"

typedef struct {
    dmnn_design_space space;
    dmnn_fold_options folds;
    dmnn_shard shard; // of the designs
    bool synthesize;  // measure the logic cells, besides estimating them
    const dmnn_progress *progress;
} dmnn_explore_options;

typedef struct {
    dmnn_shape shape;
    summary_statistics error; // of dmnn_fold_result.error, over the folds
    uint32_t clocks_per_pattern;
    size_t estimated_cells, logic_cells; // the second is measured with `synthesize`, and otherwise the estimate
    bool is_on_front;
} dmnn_explored_design;

typedef struct {
    const dmnn_explore_options *options;
    bool is_regression; // the errors are RMS errors
    summary_statistics baseline_error;
    size_t resumed_count; // trainings whose results came from the cache
    size_t design_count;
    dmnn_explored_design *designs; // the shard's, in the order of the design space
} dmnn_exploration;

// The result points to `options`. A single shard of several has no front.
bool dmnn_exploration_init(dmnn_exploration *exploration, const dmnn_data *data, const dmnn_explore_options *options,
                           dmnn_error *error);
void dmnn_exploration_release(dmnn_exploration *exploration);

// Marks each design that no other one matches in mean error, clocks and cells while beating it in at least one.
void dmnn_mark_pareto_front(dmnn_explored_design *designs, size_t design_count);

#endif
