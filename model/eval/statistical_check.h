// The statistical layer of checking: does the hardware compute the weights that the host trained?
// dmnn_audit_counts returns false only if it could not run; the result is in the report.
#ifndef DMNN_EVAL_STATISTICAL_CHECK_H
#define DMNN_EVAL_STATISTICAL_CHECK_H

#include "model/engine/engine.h"
#include "model/eval/seed_check.h"
#include "model/network/network.h"

// An audit opens DMNN_AUDIT_ROUNDS engines, and runs at most DMNN_AUDIT_PATTERNS patterns on each: its own
// DMNN_AUDIT_PROBES probes, and some of the caller's.
enum { DMNN_AUDIT_ROUNDS = 64, DMNN_AUDIT_PATTERNS = 16, DMNN_AUDIT_PROBES = 8 };
// A convolution's filters are tested at this many positions at most, evenly spaced from the first to the last.
enum { DMNN_AUDIT_POSITIONS = 16 };
// In standard errors.
#define DMNN_AUDIT_LIMIT 6.0

// One neuron's count for one pattern, averaged over the rounds.
typedef struct {
    uint32_t layer, neuron;
    bool probe; // `pattern` counts the probes, not the caller's patterns
    size_t pattern;
    double expected, actual;
    double deviation; // between the two, in standard errors; never negative
    size_t position;  // in the output map of a convolution, by row and column; otherwise 0
} dmnn_neuron_deviation;

typedef struct {
    size_t patterns;                                  // of the caller's that were used
    dmnn_neuron_deviation worst[DMNN_MAX_LAYERS + 1]; // of layers 1 and up
    bool passed;
    dmnn_neuron_deviation failure; // if not: the worst of the first layer that is past the limit
} dmnn_audit;

// Runs the network at `bits` under fresh random seeds in each round, and compares every neuron with the moments that
// its weights and its layer's actual inputs predict. `inputs` is patterns x size[0] codes; of many patterns, some are
// taken at random. A NULL `open` means the fast engine.
bool dmnn_audit_counts(const dmnn_net *net, uint32_t bits, const uint16_t *inputs, size_t patterns,
                       dmnn_engine_factory *open, const void *context, uint64_t seed, dmnn_audit *report,
                       dmnn_error *error);

#endif
