// Prints one network at several register lengths, laid out as the thesis's Table 3.1.
#include "sim/cli/commands/run.h"

static double get_target(const dmnn_data *data, const network_sweep *sweep, size_t row, uint32_t output) {
    if (data->labels)
        return sweep->class_targets[data->labels[row] == output];
    return data->outputs ? dmnn_data_target(data, row, output) : NAN;
}

static report_table *create_output_table(const cli_input_files *files, const network_sweep *sweep, dmnn_error *error) {
    const network_sweep_length *end = sweep->lengths + sweep->length_count;
    const uint32_t output_count = dmnn_outputs(&files->net->shape);
    report_table *table = report_table_new("pattern|output|target|ideal", "%s", "");
    for (const network_sweep_length *length = sweep->lengths; length < end; length++) {
        report_table_add_column(table, "n=%u", length->bits);
        report_table_add_column(table, REPORT_CI95);
    }
    for (const network_sweep_length *length = sweep->lengths; length < end; length++)
        report_table_add_detail_columns(table, dmnn_string_format("sd%u", length->bits).text);
    if (!report_table_reserve_rows(table, files->data->rows * output_count, error)) {
        report_table_free(table);
        return NULL;
    }
    for (size_t row = 0, index = 0; row < files->data->rows; row++)
        for (uint32_t output = 0; output < output_count; output++, index++) {
            report_table_add_number(table, (double)row, 0);
            report_table_add_string(table, "%s", dmnn_net_get_output_name(files->net, output).text);
            report_table_add_number(table, get_target(files->data, sweep, row, output), 3);
            report_table_add_number(table, sweep->ideal.values[index], 3);
            for (const network_sweep_length *length = sweep->lengths; length < end; length++)
                report_table_add_mean(table, &length->outputs[index], 3);
            for (const network_sweep_length *length = sweep->lengths; length < end; length++)
                report_table_add_number(
                    table, sqrt(length->moments[index].variance) / dmnn_get_window_length(length->bits), 3);
        }
    report_table_add_footnote(table, "All values are fractions of full scale: count / (2^(n-1) - 1).");
    if (files->data->labels)
        report_table_add_footnote(table, "Class targets of %g and %g are inferred from the ideal outputs.",
                                  sweep->class_targets[0], sweep->class_targets[1]);
    return table;
}

// `metrics` holds the strict, argmax and RMS errors.
static void add_error_row(report_table *table, const char *engine_name, uint32_t bits,
                          const summary_statistics metrics[static 3]) {
    report_table_add_string(table, "%s", engine_name);
    report_table_add_number(table, bits ? (double)bits : NAN, 0);
    report_table_add_mean(table, &metrics[0], 2);
    report_table_add_mean(table, &metrics[1], 2);
    report_table_add_mean(table, &metrics[2], 4);
}

static report_table *create_error_table(const network_sweep *sweep, const char *engine_name) {
    report_table *table = report_table_new(
        "engine|n|strict error %|" REPORT_CI95 "|argmax error %|" REPORT_CI95 "|RMS error|" REPORT_CI95, "%s", "");
    summary_statistics ideal[3] = {0};
    summary_statistics_add(&ideal[0], sweep->ideal.metrics.strict);
    summary_statistics_add(&ideal[1], sweep->ideal.metrics.argmax);
    summary_statistics_add(&ideal[2], sweep->ideal.metrics.rms);
    add_error_row(table, sweep->ideal.engine_name, 0, ideal);
    for (const network_sweep_length *length = sweep->lengths; length < sweep->lengths + sweep->length_count; length++)
        add_error_row(table, engine_name, length->bits,
                      (const summary_statistics[]){length->strict, length->argmax, length->rms});
    return table;
}

// `outputs` is NULL for a summary.
static void print_sweep(const cli_input_files *files, const network_sweep *sweep, const report_table *outputs,
                        const report_table *errors, report_format format) {
    if (format == REPORT_FORMAT_JSON) {
        report_print_json(json_pack("{s:I, s:i, s:o, s:o?}", "patterns", (json_int_t)files->data->rows, "rounds",
                                    (int)sweep->round_count, "errors", report_table_to_json(errors), "outputs",
                                    outputs ? report_table_to_json(outputs) : NULL),
                          stdout);
        return;
    }
    report_table_print(outputs ? outputs : errors, format, stdout);
    if (format == REPORT_FORMAT_CSV)
        return;
    if (outputs && files->data->outputs) {
        putchar('\n');
        report_table_print(errors, format, stdout);
    }
    printf("\nMeans over %u draws of seeds%s; " REPORT_CI95 " is the 95%% confidence interval.\n", sweep->round_count,
           files->net->seeds ? ", in place of the stored ones" : "");
}

bool run_bit_width_sweep(const cli_input_files *files, const cli_engine_options *engine, network_sweep_options options,
                         const run_output_options *output, dmnn_error *error) {
    const run_pool_options pool = {engine, files->data->rows};
    options.keep_outputs = !output->summary;
    options.engine = run_get_engine(&pool);
    options.progress = &cli_terminal_progress;
    network_sweep sweep;
    if (!network_sweep_init(&sweep, files->net, files->data, &options, error))
        return files->net->exact || files->net->sigmoid ? DMNN_FAIL_WITH_PREFIX(error, "%s", files->net_path) : false;
    report_table *outputs = output->summary ? NULL : create_output_table(files, &sweep, error);
    report_table *errors = create_error_table(&sweep, options.engine.name);
    const bool ok = outputs || output->summary;
    if (ok)
        print_sweep(files, &sweep, outputs, errors, output->format);
    report_table_free(errors);
    report_table_free(outputs);
    network_sweep_release(&sweep);
    return ok;
}
