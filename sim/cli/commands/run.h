// The parts of `dmnn run`.
#ifndef DMNN_CLI_COMMANDS_RUN_H
#define DMNN_CLI_COMMANDS_RUN_H

#include "model/eval/inference.h"
#include "sim/cli/engine_options.h"
#include "sim/cli/error_report.h"
#include "sim/cli/input_files.h"
#include "sim/experiments/network_sweep.h"

// An engine with a bus runs as a pool, which is sized for `pattern_count`.
typedef struct {
    const cli_engine_options *engine;
    size_t pattern_count;
} run_pool_options;

// The result points to `pool`.
dmnn_inference_engine run_get_engine(const run_pool_options *pool);
bool run_inference(const cli_input_files *files, const cli_engine_options *engine, uint32_t bits,
                   dmnn_inference_result *result, dmnn_error *error);

typedef struct {
    report_format format;
    bool summary;        // omit the individual patterns
    uint32_t draw_width; // of a pattern's picture, in pixels; 0 for no pictures
} run_output_options;

enum { RUN_MIN_EXPORT_PRECISION = 9 }; // significant digits in CSV and JSON

// Right-aligns `number` in `width` characters, ten times as fast as printf.
void run_print_integer(size_t number, int width);
// Significant digits with which `target`'s values tell consecutive counts of `bits` apart, without an exponent.
int run_get_value_precision(dmnn_target target, uint32_t bits);
// A line per pattern, as text or CSV.
bool run_print_rows(const cli_input_files *files, const dmnn_inference_result *result, const run_output_options *output,
                    dmnn_error *error);
// One line of JSON. `monitor` adds the bus statistics, and may be NULL.
void run_print_json(const cli_input_files *files, const dmnn_inference_result *result, const dmnn_error_summary *errors,
                    const dmnn_monitor *monitor, bool summary_only);
// The confusion matrix, the cost, and the errors beside those of the trivial baseline.
bool run_print_summary(const cli_input_files *files, const dmnn_inference_result *result,
                       const dmnn_error_summary *errors, dmnn_error *error);
void run_print_csv_summary(const cli_input_files *files, const dmnn_inference_result *result,
                           const dmnn_error_summary *errors);
// Appends a row of engine, register length and error rates. A NULL `table` creates one.
report_table *run_add_score(report_table *table, const cli_input_files *files, const dmnn_inference_result *result);
// `--bits A-B`. `options` gives the range, the round count and the seed.
bool run_bit_width_sweep(const cli_input_files *files, const cli_engine_options *engine, network_sweep_options options,
                         const run_output_options *output, dmnn_error *error);

#endif
