#include "sim/os/parallel_for.h"

#include "model/util/parallel_error.h"

bool dmnn_parallel_for(size_t count, dmnn_parallel_task *task, void *context, const dmnn_progress *progress,
                       const char *stage, dmnn_error *error) {
    dmnn_parallel_error failure = DMNN_PARALLEL_ERROR_INIT(error);
    size_t done = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t index = 0; index < count; index++) {
        if (index > failure.job)
            continue;
        dmnn_error thread_error;
        if (!task(index, context, &thread_error))
            dmnn_parallel_error_record(&failure, index, &thread_error);
#pragma omp critical(dmnn_progress)
        dmnn_progress_report(progress, stage, ++done, count);
    }
    dmnn_progress_end(progress);
    return dmnn_parallel_error_is_clear(&failure);
}
