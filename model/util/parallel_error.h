// Of several jobs that fail in a parallel loop the lowest is reported, so that no message depends on the threads.
#ifndef DMNN_UTIL_PARALLEL_ERROR_H
#define DMNN_UTIL_PARALLEL_ERROR_H

#include "model/util/error.h"

typedef struct {
    dmnn_error *error;
    _Atomic size_t job; // the lowest that has failed, so later ones need not run
} dmnn_parallel_error;

#define DMNN_PARALLEL_ERROR_INIT(error) \
    { (error), SIZE_MAX }

static inline void dmnn_parallel_error_record(dmnn_parallel_error *first, size_t job, const dmnn_error *cause) {
#pragma omp critical(dmnn_parallel_error_record)
    if (job < first->job) {
        first->job = job;
        *first->error = *cause;
    }
}

static inline bool dmnn_parallel_error_is_clear(const dmnn_parallel_error *first) {
    return first->job == SIZE_MAX;
}

#endif
