// `dmnn compare`: how accurately each of two designs, a network on a copy of the RTL, computes, under the same random
// seeds.
#ifndef DMNN_VERIFY_COMPARE_DESIGNS_H
#define DMNN_VERIFY_COMPARE_DESIGNS_H

#include "model/dataset/dataset.h"
#include "model/util/progress.h"

enum { COMPARE_DESIGN_COUNT = 2 };

typedef enum {
    COMPARE_BIAS,     // count minus ideal count, in percent of P
    COMPARE_RMS,      // of the same
    COMPARE_VARIANCE, // of the counts between re-seedings, over the hypergeometric model's
    COMPARE_STRICT,   // these three as in dmnn_metrics
    COMPARE_ARGMAX,
    COMPARE_TARGET_RMS,
    COMPARE_CLOCKS, // per pattern, without the download
    COMPARE_METRIC_COUNT
} compare_metric;

// One re-seeding, over all patterns and outputs. A metric that does not apply is NAN.
typedef struct {
    double metrics[COMPARE_DESIGN_COUNT][COMPARE_METRIC_COUNT];
} compare_round;

typedef struct {
    const dmnn_net *net;
    const dmnn_data *data;     // read for `net`
    const char *rtl_directory; // NULL is the installed RTL
    uint32_t bits;
} compare_design;

typedef struct {
    compare_design designs[COMPARE_DESIGN_COUNT];
    uint32_t round_count, seed;
    bool uses_stored_seeds; // in place of random ones, so that one round is enough
    const dmnn_progress *progress;
} compare_options;

// Returns `round_count` rounds, for free(). An exact network cannot be re-seeded.
compare_round *compare_designs(const compare_options *options, dmnn_error *error);

#endif
