#include "sim/explore/explore.h"

#include <stdlib.h>

#include "model/eval/metrics.h"
#include "model/pipeline/pipeline.h"
#include "model/util/alloc.h"
#include "sim/driver/timing.h"
#include "sim/export/area_estimate.h"
#include "sim/export/synthesis.h"

typedef struct {
    dmnn_fold_result result;
    bool was_trained;
} fold_slot;

typedef struct {
    dmnn_exploration *exploration;
    const dmnn_data *data;
    uint64_t cache_key;
    fold_slot *folds; // designs x folds
} explore_state;

// The weights are loadable, so the area does not depend on them and is known before training.
static bool measure_costs(size_t index, void *context, dmnn_error *error) {
    const explore_state *state = context;
    dmnn_explored_design *design = &state->exploration->designs[index];
    dmnn_net *net = dmnn_shape_require_dense(&design->shape, "explore", NULL, error)
                        ? dmnn_pipeline_create_network(&(dmnn_pipeline){.shape = design->shape}, state->data, error)
                        : NULL;
    dmnn_image *image = net ? dmnn_image_compile(net, net->shape.bits, error) : NULL;
    bool ok = image && dmnn_estimate_logic_cells(image, false, &design->estimated_cells, error);
    if (ok) {
        design->shape = net->shape;
        design->clocks_per_pattern = dmnn_get_clocks_per_pattern(&net->shape);
        design->logic_cells = design->estimated_cells;
    }
    if (ok && state->exploration->options->synthesize) {
        uint32_t logic_cells = 0;
        ok = dmnn_measure_logic_cells(&(dmnn_design){.image = image}, NULL, &logic_cells, error) ||
             DMNN_FAIL_WITH_PREFIX(error, "%s, n = %u", dmnn_shape_to_string(&net->shape).text, net->shape.bits);
        design->logic_cells = logic_cells;
    }
    dmnn_image_free(image);
    dmnn_net_free(net);
    return ok;
}

static bool train_fold(size_t index, void *context, dmnn_error *error) {
    const explore_state *state = context;
    const dmnn_fold_options *options = &state->exploration->options->folds;
    const dmnn_shape *shape = &state->exploration->designs[index / options->fold_count].shape;
    fold_slot *slot = &state->folds[index];
    return dmnn_train_fold(state->data, options, state->cache_key, shape, (uint32_t)(index % options->fold_count),
                           &slot->result, &slot->was_trained, error) ||
           DMNN_FAIL_WITH_PREFIX(error, "%s, n = %u", dmnn_shape_to_string(shape).text, shape->bits);
}

static bool measure_errors(explore_state *state, dmnn_error *error) {
    dmnn_exploration *exploration = state->exploration;
    const dmnn_explore_options *options = exploration->options;
    const size_t fold_count = options->folds.fold_count, task_count = exploration->design_count * fold_count;
    const bool ok = dmnn_hash_fold_inputs(state->data, &options->folds, &state->cache_key, error) &&
                    (state->folds = dmnn_calloc(task_count, sizeof *state->folds, error)) &&
                    dmnn_parallel_for(task_count, train_fold, state, options->progress, "trainings", error);
    for (size_t i = 0; ok && i < task_count; i++) {
        summary_statistics_add(&exploration->designs[i / fold_count].error, state->folds[i].result.error);
        if (i < fold_count)
            summary_statistics_add(&exploration->baseline_error, state->folds[i].result.baseline_error);
        exploration->resumed_count += !state->folds[i].was_trained;
    }
    free(state->folds);
    return ok;
}

static bool dominates(const dmnn_explored_design *a, const dmnn_explored_design *b) {
    const double tolerance = 1e-9; // equal errors may have been summed in different orders
    const double gain = summary_statistics_get_mean(&b->error) - summary_statistics_get_mean(&a->error);
    return gain >= -tolerance && a->clocks_per_pattern <= b->clocks_per_pattern && a->logic_cells <= b->logic_cells &&
           (gain > tolerance || a->clocks_per_pattern < b->clocks_per_pattern || a->logic_cells < b->logic_cells);
}

void dmnn_mark_pareto_front(dmnn_explored_design *designs, size_t design_count) {
    for (size_t i = 0; i < design_count; i++) {
        designs[i].is_on_front = true;
        for (size_t other = 0; other < design_count; other++)
            designs[i].is_on_front &= !dominates(&designs[other], &designs[i]);
    }
}

bool dmnn_exploration_init(dmnn_exploration *exploration, const dmnn_data *data, const dmnn_explore_options *options,
                           dmnn_error *error) {
    const size_t space_size = dmnn_design_space_get_size(&options->space);
    if (space_size > DMNN_MAX_DESIGNS)
        return DMNN_FAIL(error, "%zu designs, but the limit is %d", space_size, DMNN_MAX_DESIGNS);
    if (options->folds.fold_count > data->rows)
        return DMNN_FAIL(error, "%u folds, but only %zu patterns", options->folds.fold_count, data->rows);
    *exploration = (dmnn_exploration){options, !dmnn_has_decisions(data)};
    if (!(exploration->designs = dmnn_calloc(space_size, sizeof *exploration->designs, error)))
        return false;
    for (size_t i = 0; i < space_size; i++)
        if (dmnn_shard_contains(options->shard, i))
            exploration->designs[exploration->design_count++].shape = dmnn_design_space_get_shape(&options->space, i);
    explore_state state = {exploration, data};
    if (!dmnn_parallel_for(exploration->design_count, measure_costs, &state, options->progress, "logic cells", error) ||
        !measure_errors(&state, error)) {
        dmnn_exploration_release(exploration);
        return false;
    }
    if (options->shard.count == 1)
        dmnn_mark_pareto_front(exploration->designs, exploration->design_count);
    return true;
}

void dmnn_exploration_release(dmnn_exploration *exploration) {
    if (!exploration)
        return;
    free(exploration->designs);
    *exploration = (dmnn_exploration){0};
}
