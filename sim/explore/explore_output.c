#include "sim/explore/explore_output.h"

#include "sim/report/html.h"
#include "sim/report/svg_plot.h"

typedef enum { PLOT_WINDOW_LENGTH, PLOT_LOGIC_CELLS, PLOT_COUNT } plot_kind;

static const char *get_error_name(const dmnn_exploration *exploration) {
    return exploration->is_regression ? "RMS error %" : "error %";
}

static const char *get_cells_name(const dmnn_exploration *exploration) {
    return exploration->options->synthesize ? "logic cells" : "estimated cells";
}

static void add_footnotes(report_table *table, const dmnn_exploration *exploration) {
    const dmnn_explore_options *options = exploration->options;
    report_table_add_footnote(
        table, "%s: bit-true, on held-out patterns, in percent of %s. The baseline, %s, has %.2f%%.",
        exploration->is_regression ? "RMS error" : "error", exploration->is_regression ? "full scale" : "the patterns",
        exploration->is_regression ? "the mean" : "the majority class",
        summary_statistics_get_mean(&exploration->baseline_error));
    report_table_add_footnote(
        table,
        REPORT_CI95
        ": the 95%% confidence interval of the mean over %u folds. clocks: per pattern, in a full pipeline.",
        options->folds.fold_count);
    report_table_add_footnote(table, "%s: of an iCE40, with loadable weights and the host port; %s.",
                              get_cells_name(exploration),
                              options->synthesize ? "from Yosys and nextpnr" : "--synth measures them");
    if (options->shard.count == 1)
        report_table_add_footnote(
            table, "pareto: no other design is as good in mean error, clocks and cells, and better in one.");
}

report_table *dmnn_exploration_create_table(const dmnn_exploration *exploration, const char *data_name) {
    report_table *table = report_table_new("shape", "Designs for %s", data_name);
    for (size_t option = DMNN_OPTION_COUNT; option-- > 0;)
        report_table_add_column(table, "%s", dmnn_hardware_options[option].key);
    const char *const columns[] = {
        "window", get_error_name(exploration), REPORT_CI95, "clocks", "estimated cells", "logic cells", "pareto"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        report_table_add_column(table, "%s", columns[i]);
    for (size_t i = 0; i < exploration->design_count; i++) {
        const dmnn_explored_design *design = &exploration->designs[i];
        report_table_add_string(table, "%s", dmnn_shape_to_string(&design->shape).text);
        for (size_t option = DMNN_OPTION_COUNT - 1; option > DMNN_OPTION_BITS; option--)
            report_table_add_string(table, "%s",
                                    dmnn_option_format_value(&dmnn_hardware_options[option], &design->shape).text);
        report_table_add_number(table, design->shape.bits, 0);
        report_table_add_number(table, dmnn_get_window_length(design->shape.bits), 0);
        report_table_add_mean(table, &design->error, 2);
        report_table_add_number(table, design->clocks_per_pattern, 0);
        report_table_add_number(table, (double)design->estimated_cells, 0);
        report_table_add_number(table, exploration->options->synthesize ? (double)design->logic_cells : NAN, 0);
        report_table_add_string(table, "%s",
                                exploration->options->shard.count > 1 ? ""
                                : design->is_on_front                 ? "yes"
                                                                      : "no");
    }
    add_footnotes(table, exploration);
    return table;
}

// The design's topology and option values, of those that vary in the design space.
static dmnn_string_buffer format_circuit_name(const dmnn_design_space *space, const dmnn_shape *shape) {
    dmnn_string_buffer name = {0};
    for (size_t option = DMNN_OPTION_COUNT - 1; option > DMNN_OPTION_BITS; option--)
        if (__builtin_popcount(space->value_sets[option]) > 1)
            dmnn_string_append(&name, "%s%s", *name.text ? ", " : "",
                               dmnn_option_format_value(&dmnn_hardware_options[option], shape).text);
    if (space->topology_count > 1 || !*name.text)
        dmnn_string_append(&name, "%s%s", *name.text ? ", " : "", dmnn_shape_to_string(shape).text);
    return name;
}

// A row per design, and a pair of columns per circuit of which each row fills one.
static report_table *create_plot(const dmnn_exploration *exploration, plot_kind kind) {
    const dmnn_design_space *space = &exploration->options->space;
    const size_t length_count = (size_t)__builtin_popcount(space->value_sets[DMNN_OPTION_BITS]);
    const size_t circuit_count = exploration->design_count / length_count;
    const char *x_name = kind == PLOT_WINDOW_LENGTH ? "window length in clocks" : get_cells_name(exploration);
    report_table *table = report_table_new(x_name, "Error against %s", x_name);
    for (size_t circuit = 0; circuit < circuit_count; circuit++) {
        report_table_add_series(table, (report_series){1 + 2 * circuit, REPORT_SERIES_LINE, (uint32_t)circuit});
        report_table_add_column(table, "%s",
                                format_circuit_name(space, &exploration->designs[circuit * length_count].shape).text);
        report_table_add_column(table, REPORT_CI95);
    }
    report_table_add_series(table, (report_series){1 + 2 * circuit_count, REPORT_SERIES_RINGS});
    report_table_add_column(table, "Pareto front");
    report_table_set_figure(table, REPORT_FIGURE_PLOT_ONLY);
    report_table_set_x_axis(table, kind == PLOT_WINDOW_LENGTH ? REPORT_AXIS_LOG : REPORT_AXIS_LOG_GRID);
    report_table_set_axis_label(table, "held-out %s", get_error_name(exploration));
    for (size_t i = 0; i < exploration->design_count; i++) {
        const dmnn_explored_design *design = &exploration->designs[i];
        report_table_add_number(
            table,
            kind == PLOT_WINDOW_LENGTH ? dmnn_get_window_length(design->shape.bits) : (double)design->logic_cells, 0);
        for (size_t circuit = 0; circuit < circuit_count; circuit++)
            report_table_add_mean(table, circuit == i / length_count ? &design->error : &(summary_statistics){0}, 2);
        report_table_add_number(table, design->is_on_front ? summary_statistics_get_mean(&design->error) : NAN, 2);
    }
    return table;
}

static GPtrArray *create_plots(const dmnn_exploration *exploration) {
    GPtrArray *tables = report_table_array_new();
    for (plot_kind kind = 0; kind < PLOT_COUNT; kind++)
        g_ptr_array_add(tables, create_plot(exploration, kind));
    return tables;
}

bool dmnn_exploration_write_plots(const dmnn_exploration *exploration, const char *path, dmnn_error *error) {
    g_autoptr(GPtrArray) tables = create_plots(exploration);
    return report_write_svg_file(
        path, (const report_table *[]){tables->pdata[PLOT_WINDOW_LENGTH], tables->pdata[PLOT_LOGIC_CELLS]}, PLOT_COUNT,
        error);
}

bool dmnn_exploration_write_report(const dmnn_exploration *exploration, const char *data_name, const char *directory,
                                   dmnn_error *error) {
    g_autoptr(GPtrArray) tables = create_plots(exploration);
    g_ptr_array_add(tables, dmnn_exploration_create_table(exploration, data_name));
    const report_page page = {"Error, speed and area by design",
                              "Each point is a circuit trained for one register length n (bits), whose window is "
                              "2^(n-1) - 1 clocks. Bars are 95% confidence intervals.",
                              tables};
    return report_write_page(directory, &page, error);
}
