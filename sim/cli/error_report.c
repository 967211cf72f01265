#include "sim/cli/error_report.h"

#include "sim/cli/input_files.h"

void cli_add_baseline_json(json_t *object, const dmnn_net *net, const dmnn_error_summary *summary) {
    if (!isnan(summary->baseline_percent))
        json_object_set_new(object, "baseline_error", json_real(summary->baseline_percent));
    if (!summary->target_count)
        return;
    json_t *targets = json_array();
    for (uint32_t k = 0; k < summary->target_count; k++)
        json_array_append_new(targets, json_pack("{ss so? so?}", "name", dmnn_net_get_output_name(net, k).text, "rms",
                                                 json_real(summary->targets[k].rms), "baseline_rms",
                                                 json_real(summary->targets[k].baseline_rms)));
    json_object_set_new(object, "baseline_rms", json_real(summary->baseline_rms));
    json_object_set_new(object, "targets", targets);
}

void cli_print_target_errors(const dmnn_net *net, const dmnn_error_summary *summary) {
    for (uint32_t k = 0; isnan(summary->metrics.strict) && k < summary->target_count; k++)
        printf("  %s: rms %.4g in its own units (baseline, the mean: %.4g)\n", dmnn_net_get_output_name(net, k).text,
               summary->targets[k].rms, summary->targets[k].baseline_rms);
}
