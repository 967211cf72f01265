// One timed pass of a network over a data set, on any engine.
#ifndef DMNN_EVAL_INFERENCE_H
#define DMNN_EVAL_INFERENCE_H

#include "model/eval/evaluate.h"
#include "model/util/progress.h"

typedef struct {
    const char *name;
    dmnn_engine_factory *open; // NULL selects the fast engine
    const void *context;
    bool is_ideal; // floating-point expected values instead of counts; `open` is not used
} dmnn_inference_engine;

#define DMNN_IDEAL_ENGINE ((dmnn_inference_engine){.name = "ideal", .is_ideal = true})

typedef struct {
    const char *engine_name;
    uint32_t bits;    // 0: unquantised
    uint16_t *counts; // rows x outputs, or NULL from the ideal engine
    double *values;   // rows x outputs from the ideal engine, otherwise NULL
    uint64_t clocks;
    double seconds;
    dmnn_metrics metrics;
} dmnn_inference_result;

// `bits` may be 0 for the ideal engine only.
bool dmnn_run_inference(const dmnn_net *net, const dmnn_data *data, uint32_t bits, const dmnn_inference_engine *engine,
                        const dmnn_progress *progress, dmnn_inference_result *result, dmnn_error *error);
void dmnn_inference_result_release(dmnn_inference_result *result);

static inline dmnn_results dmnn_inference_get_outputs(const dmnn_inference_result *result) {
    return (dmnn_results){result->counts, result->values, result->bits};
}

#endif
