// `dmnn check`: the RTL of one network against the reference, the statistical model and the fast engine.
#ifndef DMNN_VERIFY_CHECK_H
#define DMNN_VERIFY_CHECK_H

#include "model/eval/inference.h"
#include "sim/rtl.h"

typedef struct {
    dmnn_rtl_options rtl;       // its seed also seeds the statistical check
    uint32_t lockstep_patterns; // 0: about five seconds' worth
    // Called as each check ends. `name` is "bit-exact", "seeds", "statistical" or "counts".
    void (*report_result)(void *context, const char *name, bool passed, const char *message);
    void *context;
    const dmnn_progress *progress;
} dmnn_check_options;

// What a trace of a failure must run and show.
typedef struct {
    size_t first_pattern, pattern_count;
    uint32_t layer, neuron, position; // to show beside the model; with layer 0, the first wrong clock instead
} dmnn_check_failure;

typedef struct {
    bool failed;
    dmnn_check_failure first_failure;
    // Floating point, quantised and hardware, in that order; an exact network has only the last.
    dmnn_inference_result stages[3];
    size_t stage_count;
} dmnn_check_report;

// `image` is compiled from `net`. Returns false only if the checks could not be run.
bool dmnn_check_rtl(const dmnn_net *net, const dmnn_image *image, const dmnn_data *data,
                    const dmnn_check_options *options, dmnn_check_report *report, dmnn_error *error);
void dmnn_check_report_release(dmnn_check_report *report);

#endif
