// Table 3.3, and Kim's claims about training speed.
#include "sim/experiments/claims.h"
#include "sim/experiments/iteration_cells.h"

// Assigns a cell to the side of a comparison that the claim says is slow or fast.
typedef enum { SIDE_SLOW, SIDE_FAST, SIDE_NEITHER } comparison_side;
typedef comparison_side side_selector(const iteration_cell *cell, const GArray *cells);

static comparison_side select_by_activation(const iteration_cell *cell, G_GNUC_UNUSED const GArray *cells) {
    return iteration_cell_is_sigmoid(cell) ? SIDE_SLOW : cell->options.momentum > 0 ? SIDE_FAST : SIDE_NEITHER;
}

static comparison_side select_by_momentum(const iteration_cell *cell, G_GNUC_UNUSED const GArray *cells) {
    return iteration_cell_is_sigmoid(cell) ? SIDE_NEITHER : cell->options.momentum > 0 ? SIDE_FAST : SIDE_SLOW;
}

static comparison_side select_by_depth(const iteration_cell *cell, G_GNUC_UNUSED const GArray *cells) {
    return iteration_cell_is_sigmoid(cell) ? SIDE_NEITHER : cell->shape.layers > 2 ? SIDE_SLOW : SIDE_FAST;
}

// The narrowest DMNN of each depth against the widest.
static comparison_side select_by_width(const iteration_cell *cell, const GArray *cells) {
    bool has_narrower = false, has_wider = false;
    for (guint i = 0; i < cells->len; i++) {
        const iteration_cell *other = &g_array_index(cells, iteration_cell, i);
        if (!iteration_cell_is_sigmoid(other) && other->shape.layers == cell->shape.layers) {
            has_narrower |= other->shape.size[1] < cell->shape.size[1];
            has_wider |= other->shape.size[1] > cell->shape.size[1];
        }
    }
    return iteration_cell_is_sigmoid(cell) || has_narrower == has_wider ? SIDE_NEITHER
           : has_wider                                                  ? SIDE_SLOW
                                                                        : SIDE_FAST;
}

enum { PUBLISHED_RUN = EXPERIMENT_MAX_RUNS };

// ln(slow / fast) of the two sides' geometric means, in one of our runs or in PUBLISHED_RUN.
static double compute_log_ratio(const GArray *cells, side_selector *select_side, uint32_t run) {
    summary_statistics sides[SIDE_NEITHER + 1] = {0};
    for (guint i = 0; i < cells->len; i++) {
        const iteration_cell *cell = &g_array_index(cells, iteration_cell, i);
        summary_statistics_add(&sides[select_side(cell, cells)],
                               log(run == PUBLISHED_RUN ? cell->published_mean : cell->iterations[run]));
    }
    return summary_statistics_get_mean(&sides[SIDE_SLOW]) - summary_statistics_get_mean(&sides[SIDE_FAST]);
}

static void add_speed_claims(const GArray *cells, uint32_t run_count, experiment_results *results) {
    static const struct {
        const char *claim;
        side_selector *select_side;
    } claims[] = {
        {"the DMNN trains faster than a sigmoid network", select_by_activation},
        {"wider layers train faster", select_by_width},
        {"one hidden layer trains faster than two", select_by_depth},
        {"momentum trains faster", select_by_momentum},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
        const double published = compute_log_ratio(cells, claims[i].select_side, PUBLISHED_RUN);
        summary_statistics log_ratios = {0};
        for (uint32_t run = 0; run < run_count; run++)
            summary_statistics_add(&log_ratios, compute_log_ratio(cells, claims[i].select_side, run));
        if (!isnan(published))
            claim_add(results, claims[i].claim, claim_test_above(&log_ratios, 0), "speed-up %s; Kim %.2f",
                      claim_format_ratio(&log_ratios).text, exp(published));
    }
}

static void add_iteration_table(const GArray *cells, experiment_results *results) {
    const double spread = g_array_index(cells, iteration_cell, 0).options.spread;
    report_table *table = experiment_add_table(
        results, report_table_new("network|shape|rate|momentum|tolerance|Kim|ours|" REPORT_CI95 "|ours / Kim|converged",
                                  "Table 3.3: mean iterations to learn five digits, from weights of %s",
                                  training_format_spread(spread).text));
    claim_cell_tally tally = {0};
    for (guint i = 0; i < cells->len; i++) {
        const iteration_cell *cell = &g_array_index(cells, iteration_cell, i);
        report_table_add_string(table, iteration_cell_is_sigmoid(cell) ? "sigmoid" : "dmnn");
        report_table_add_string(table, "%s", dmnn_shape_to_string(&cell->shape).text);
        report_table_add_string(table, "%g", cell->options.rate);
        report_table_add_string(table, "%g", cell->options.momentum);
        report_table_add_string(table, "%g", cell->options.tolerance);
        report_table_add_number(table, cell->published_mean, 0);
        report_table_add_mean(table, &cell->statistics, 0);
        report_table_add_number(table, summary_statistics_get_mean(&cell->statistics) / cell->published_mean, 2);
        report_table_add_string(table, "%u of %u", cell->converged_count, cell->statistics.count);
        claim_tally_mean(&tally, &cell->statistics, cell->published_mean, ITERATION_CELL_PUBLISHED_RUNS);
    }
    const dmnn_string_buffer misfits =
        dmnn_string_format("misfit %.2f with one hidden layer, %.2f with two, %.2f for the sigmoid",
                           iteration_cells_compute_misfit(cells, iteration_cell_is_one_layer_dmnn),
                           iteration_cells_compute_misfit(cells, iteration_cell_is_two_layer_dmnn),
                           iteration_cells_compute_misfit(cells, iteration_cell_is_sigmoid));
    report_table_add_footnote(table, "%u of %u cells agree; %s.", tally.agreeing_count, tally.cell_count, misfits.text);
    report_table_add_footnote(table, "dmnn: rule kim, targets 0.45/0.55. sigmoid: targets 0/1 (assumed). A start that "
                                     "does not converge counts as the limit.");
    report_table_add_footnote(table, SPREAD_FOOTNOTE);
    claim_add_spread_footnote(results, training_format_spread(spread).text);
    // Only a range that the thesis prints could reproduce the table; any other one is a fit.
    const claim_status status = claim_test_cells(&tally);
    const bool is_printed = spread == SPREAD_KIM || spread == SPREAD_MALIK;
    claim_add(results, "iterations to learn five digits",
              spread == SPREAD_INFERRED || (!is_printed && status == CLAIM_REPRODUCED) ? CLAIM_FITTED : status, "%s",
              misfits.text);
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    g_autoptr(GArray) cells = iteration_cells_train(config, NULL, error);
    if (!cells)
        return false;
    add_iteration_table(cells, results);
    add_speed_claims(cells, config->run_count, results);
    return true;
}

const experiment_definition experiment_3_3 = {"3.3", "iterations to learn five digits", .is_default = true,
                                              .accepts_spread = true, .run = run_experiment};
