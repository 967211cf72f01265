// Independent tasks, divided among threads or among the shards of a run.
#ifndef DMNN_OS_PARALLEL_FOR_H
#define DMNN_OS_PARALLEL_FOR_H

#include "model/util/error.h"
#include "model/util/progress.h"

// Shard `index` of `count`, where `index` counts from 1.
typedef struct {
    uint32_t index, count;
} dmnn_shard;

static inline bool dmnn_shard_contains(dmnn_shard shard, size_t task) {
    return task % shard.count + 1 == shard.index;
}

// Runs tasks 0 .. count - 1 on all threads, reporting progress as `stage`. A task writes only its own results, and
// draws only from its own random stream. Of several failures, the lowest task's is reported.
typedef bool dmnn_parallel_task(size_t index, void *context, dmnn_error *error);
bool dmnn_parallel_for(size_t count, dmnn_parallel_task *task, void *context, const dmnn_progress *progress,
                       const char *stage, dmnn_error *error);

#endif
