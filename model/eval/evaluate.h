// Inference over a whole data set.
#ifndef DMNN_EVAL_EVALUATE_H
#define DMNN_EVAL_EVALUATE_H

#include "model/engine/engine.h"
#include "model/eval/metrics.h"
#include "model/spec/moments.h"

// The expected value of every neuron, or the logistic function in a sigmoid network.
// `units` is an array over units, with the inputs already in its first size[0] elements. A convolutional network needs
// scratch memory after it: dmnn_get_ideal_buffer_size() is the length of both.
size_t dmnn_get_ideal_buffer_size(const dmnn_shape *shape);
void dmnn_run_ideal_pattern(const dmnn_net *net, double *units);

// The `ideal` engine: rows x outputs values in [0, 1], for free(). With `bits`, weights and inputs are quantised first;
// with 0 they are not.
double *dmnn_run_ideal(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_error *error);
// What the hypergeometric model expects of the counts: rows x outputs moments, for free().
dmnn_moments *dmnn_compute_data_moments(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_error *error);
// Rows x outputs counts, for free(), from an engine that holds the network's image at `bits`.
uint16_t *dmnn_run_data(dmnn_engine *engine, const dmnn_net *net, const dmnn_data *data, uint32_t bits,
                        dmnn_error *error);
// The same from an engine that is opened for this run alone. A NULL `open` means the fast engine.
uint16_t *dmnn_run_hardware(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_engine_factory *open,
                            const void *context, dmnn_error *error);

// Inference, then dmnn_judge.
bool dmnn_evaluate_bit_exact(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_engine_factory *open,
                             const void *context, dmnn_metrics *metrics, dmnn_error *error);
bool dmnn_evaluate_ideal(const dmnn_net *net, const dmnn_data *data, uint32_t bits, dmnn_metrics *metrics,
                         dmnn_error *error);

#endif
