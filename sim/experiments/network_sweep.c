#include "sim/experiments/network_sweep.h"

#include <stdlib.h>

#include "model/train/thesis/rules.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/experiments/seed_draws.h"

enum { MIN_DEFAULT_ROUNDS = 3, MAX_DEFAULT_ROUNDS = 20, DEFAULT_PATTERNS_PER_LENGTH = 20000 };

// A network file does not name its trainer. The thesis's rules leave the outputs about 0.05 from one half, and the
// default trainer, whose targets are 0 and 1, drives them at least 0.2 from it.
static void infer_class_targets(network_sweep *sweep, size_t value_count) {
    const double max_thesis_distance = (0.05 + 0.2) / 2;
    summary_statistics distances = {0};
    for (size_t i = 0; i < value_count; i++)
        summary_statistics_add(&distances, fabs(sweep->ideal.values[i] - 0.5));
    const bool is_thesis_rule = summary_statistics_get_mean(&distances) < max_thesis_distance;
    const dmnn_thesis_options thesis = dmnn_thesis_get_defaults(DMNN_THESIS_KIM);
    sweep->class_targets[0] = is_thesis_rule ? thesis.off : 0;
    sweep->class_targets[1] = is_thesis_rule ? thesis.on : 1;
}

static bool run_round(const dmnn_net *net, const dmnn_data *data, const network_sweep_options *options, size_t round,
                      network_sweep_length *length, dmnn_error *error) {
    dmnn_net *copy =
        seed_draw_copy_network(net, &(seed_draw){length->bits, net->shape.source, options->seed, round}, error);
    dmnn_inference_result result;
    const bool ok = copy && dmnn_run_inference(copy, data, length->bits, &options->engine, NULL, &result, error);
    dmnn_net_free(copy);
    if (!ok)
        return false;
    summary_statistics_add(&length->strict, result.metrics.strict);
    summary_statistics_add(&length->argmax, result.metrics.argmax);
    summary_statistics_add(&length->rms, result.metrics.rms);
    const dmnn_results outputs = dmnn_inference_get_outputs(&result);
    for (size_t i = 0; length->outputs && i < data->rows * dmnn_outputs(&net->shape); i++)
        summary_statistics_add(&length->outputs[i], dmnn_results_get_value(&outputs, i));
    dmnn_inference_result_release(&result);
    return true;
}

static bool run_length(const dmnn_net *net, const dmnn_data *data, const network_sweep_options *options,
                       uint32_t round_count, network_sweep_length *length, dmnn_error *error) {
    bool ok =
        !options->keep_outputs ||
        ((length->outputs = dmnn_calloc(data->rows * dmnn_outputs(&net->shape), sizeof *length->outputs, error)) &&
         (length->moments = dmnn_compute_data_moments(net, data, length->bits, error)));
    for (uint32_t round = 0; ok && round < round_count; round++) {
        dmnn_progress_report(options->progress, dmnn_string_format("n = %u", length->bits).text, round, round_count);
        ok = run_round(net, data, options, round, length, error);
    }
    dmnn_progress_end(options->progress);
    return ok;
}

bool network_sweep_init(network_sweep *sweep, const dmnn_net *net, const dmnn_data *data,
                        const network_sweep_options *options, dmnn_error *error) {
    if (net->exact)
        return DMNN_FAIL(error, "this network is exact only at its own %u bits and with its own seeds",
                         net->shape.bits);
    const size_t affordable_rounds = DMNN_MAX(DEFAULT_PATTERNS_PER_LENGTH / data->rows, (size_t)MIN_DEFAULT_ROUNDS);
    *sweep = (network_sweep){.round_count = options->round_count
                                                ? options->round_count
                                                : (uint32_t)DMNN_MIN(affordable_rounds, (size_t)MAX_DEFAULT_ROUNDS),
                             .length_count = options->max_bits - options->min_bits + 1};
    if (!dmnn_run_inference(net, data, 0, &DMNN_IDEAL_ENGINE, NULL, &sweep->ideal, error))
        return false;
    infer_class_targets(sweep, data->rows * dmnn_outputs(&net->shape));
    for (uint32_t i = 0; i < sweep->length_count; i++) {
        sweep->lengths[i].bits = options->min_bits + i;
        if (!run_length(net, data, options, sweep->round_count, &sweep->lengths[i], error)) {
            network_sweep_release(sweep);
            return false;
        }
    }
    return true;
}

void network_sweep_release(network_sweep *sweep) {
    if (!sweep)
        return;
    for (uint32_t i = 0; i < sweep->length_count; i++) {
        free(sweep->lengths[i].outputs);
        free(sweep->lengths[i].moments);
    }
    dmnn_inference_result_release(&sweep->ideal);
}
