// `dmnn run --format json`. The per-pattern arrays may be huge, so they are streamed instead of built with Jansson.
#include "model/util/macros.h"
#include "sim/cli/commands/run_bus_stats.h"

static json_t *create_summary(const cli_input_files *files, const dmnn_inference_result *result,
                              const dmnn_error_summary *errors, const dmnn_monitor *monitor) {
    json_t *summary =
        json_pack("{s:s, s:o?, s:I, s:o?, s:f, s:o?, s:o?}", "engine", result->engine_name, "bits",
                  result->bits ? json_integer(result->bits) : NULL, "patterns", (json_int_t)files->data->rows, "clocks",
                  result->clocks ? json_integer((json_int_t)result->clocks) : NULL, "seconds", result->seconds,
                  "error_strict", json_real(result->metrics.strict), "error_argmax", json_real(result->metrics.argmax));
    if (!isnan(result->metrics.rms))
        json_object_set_new(summary, "error_rms", json_real(result->metrics.rms));
    cli_add_baseline_json(summary, files->net, errors);
    if (monitor)
        json_object_set_new(summary, "stats", run_stats_to_json(monitor));
    return summary;
}

// The punctuation before an element of a matrix whose opening brackets have been printed.
static void print_element_separator(size_t row, size_t column) {
    fputs_unlocked(column ? "," : row ? "],[" : "", stdout);
}

static void print_counts(const cli_input_files *files, const dmnn_inference_result *result) {
    const size_t output_count = dmnn_outputs(&files->net->shape);
    fputs(", \"counts\": [[", stdout);
    for (size_t row = 0, index = 0; row < files->data->rows; row++)
        for (size_t output = 0; output < output_count; output++, index++) {
            print_element_separator(row, output);
            if (result->counts)
                run_print_integer(result->counts[index], 0);
            else
                printf("%.9g", result->values[index] * dmnn_get_window_length(files->bits));
        }
    fputs("]]", stdout);
}

static void print_values(const cli_input_files *files, const dmnn_results *outputs) {
    const uint32_t output_count = dmnn_outputs(&files->net->shape);
    fputs(", \"values\": [[", stdout);
    for (size_t row = 0, index = 0; row < files->data->rows; row++)
        for (uint32_t output = 0; output < output_count; output++, index++) {
            const dmnn_target target = dmnn_net_get_target(files->net, output);
            const int precision = run_get_value_precision(target, files->bits);
            print_element_separator(row, output);
            printf("%.*g", DMNN_MAX(precision, (int)RUN_MIN_EXPORT_PRECISION),
                   target.low + dmnn_results_get_value(outputs, index) * (target.high - target.low));
        }
    fputs("]]", stdout);
}

// A tie is null.
static void print_classes(const cli_input_files *files, const dmnn_results *outputs) {
    const uint32_t output_count = dmnn_outputs(&files->net->shape);
    json_t *names = json_array();
    for (uint32_t output = 0; output < output_count; output++)
        json_array_append_new(names, json_string(dmnn_net_get_output_name(files->net, output).text));
    fputs(", \"classes\": [", stdout);
    for (size_t row = 0; row < files->data->rows; row++) {
        const int32_t winner = dmnn_winner(outputs, row, output_count);
        fputs_unlocked(row ? "," : "", stdout);
        json_dumpf(winner < 0 ? json_null() : json_array_get(names, (size_t)winner), stdout, JSON_ENCODE_ANY);
    }
    putchar(']');
    json_decref(names);
}

void run_print_json(const cli_input_files *files, const dmnn_inference_result *result, const dmnn_error_summary *errors,
                    const dmnn_monitor *monitor, bool summary_only) {
    json_t *summary = create_summary(files, result, errors, monitor);
    putchar('{');
    json_dumpf(summary, stdout, JSON_EMBED | JSON_REAL_PRECISION(12));
    json_decref(summary);
    if (!summary_only) {
        const dmnn_results outputs = {result->counts, result->values, files->bits};
        print_counts(files, result);
        if (files->net->classes || files->data->labels)
            print_classes(files, &outputs);
        else
            print_values(files, &outputs);
    }
    puts("}");
}
