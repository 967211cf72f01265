// Progress reporting from long library calls, which never print.
#ifndef DMNN_UTIL_PROGRESS_H
#define DMNN_UTIL_PROGRESS_H

#include <stddef.h>

typedef struct {
    // `done` of `total` steps of `stage` are complete. `total` is 0 if the stage has no steps, and `stage` is NULL once
    // the work has ended. Calls may come from any thread, but never overlap.
    void (*report)(void *context, const char *stage, size_t done, size_t total);
    void *context;
} dmnn_progress;

// `progress` may be NULL.
static inline void dmnn_progress_report(const dmnn_progress *progress, const char *stage, size_t done, size_t total) {
    if (progress)
        progress->report(progress->context, stage, done, total);
}

static inline void dmnn_progress_end(const dmnn_progress *progress) {
    dmnn_progress_report(progress, NULL, 0, 0);
}

#endif
