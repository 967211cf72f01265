// The first column of Table 3.4 at more register lengths, as a plot.
#include "sim/experiments/claims.h"
#include "sim/experiments/digit_errors.h"

enum { MIN_BITS = 6, MAX_BITS = 12 };
enum { COLUMN_OURS = 1, COLUMN_SINGLE_LFSR = 3, COLUMN_KIM = 5, COLUMN_OUR_LEVEL, COLUMN_KIM_LEVEL };

static bool evaluate_networks(const digits_table_3_4_networks *networks, const experiment_config *config, uint32_t bits,
                              dmnn_source_kind source, digits_error_rates *rates, dmnn_error *error) {
    dmnn_metrics metrics[EXPERIMENT_MAX_RUNS];
    if (!training_evaluate(&networks->run_set, config, networks->sets[DIGITS_UP_TO_10], bits, source, metrics, error))
        return false;
    *rates = digits_summarise_metrics(metrics, networks->run_set.network_count);
    return true;
}

static report_table *create_table(void) {
    report_table *table =
        report_table_new("n|ours|" REPORT_CI95 "|single-lfsr|" REPORT_CI95 "|Kim|our floating point|his floating point",
                         "Miss rate by register length: Table 3.4's networks, tested on ideal + 10%%");
    report_table_add_detail_columns(table, DIGITS_DETAIL_COLUMNS);
    report_table_set_axis_label(table, "miss rate, percent");
    report_table_add_series(table, (report_series){COLUMN_OURS, REPORT_SERIES_LINE, 0});
    report_table_add_series(table, (report_series){COLUMN_SINGLE_LFSR, REPORT_SERIES_LINE, 2});
    report_table_add_series(table, (report_series){COLUMN_OUR_LEVEL, REPORT_SERIES_DASHED, 0});
    report_table_add_series(table, (report_series){COLUMN_KIM, REPORT_SERIES_POINTS, 1});
    report_table_add_series(table, (report_series){COLUMN_KIM_LEVEL, REPORT_SERIES_DASHED, 1});
    return table;
}

static bool add_table(const digits_table_3_4_networks *networks, const experiment_config *config,
                      experiment_results *results, dmnn_error *error) {
    report_table *table = experiment_add_table(results, create_table());
    training_add_footnote(table, &networks->run_set, "Networks");
    digits_error_rates floating_point, ours, single_lfsr;
    if (!evaluate_networks(networks, config, 0, DMNN_SOURCE_LFSR, &floating_point, error))
        return false;
    for (uint32_t bits = MIN_BITS; bits <= MAX_BITS; bits++) {
        if (!evaluate_networks(networks, config, bits, DMNN_SOURCE_LFSR, &ours, error) ||
            !evaluate_networks(networks, config, bits, DMNN_SOURCE_SINGLE_LFSR, &single_lfsr, error))
            return false;
        report_table_add_number(table, bits, 0);
        report_table_add_mean(table, &ours.miss, 1);
        report_table_add_mean(table, &single_lfsr.miss, 1);
        report_table_add_number(table,
                                digits_get_published(networks->published, "3.4", false, bits, DIGITS_IDEAL_ON_10), 1);
        report_table_add_number(table, summary_statistics_get_mean(&floating_point.miss), 1);
        report_table_add_number(table, digits_get_published(networks->published, "3.4", false, 0, DIGITS_IDEAL_ON_10),
                                1);
        digits_add_detail_cells(table, &ours);
    }
    claim_add(results, "miss rate at other register lengths", CLAIM_UNPUBLISHED,
              "%s%% at n = %d, and %s%% in floating point", claim_format_mean(&ours.miss).text, MAX_BITS,
              claim_format_mean(&floating_point.miss).text);
    return true;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    digits_table_3_4_networks networks;
    if (!digits_table_3_4_networks_init(&networks, config, error))
        return false;
    const bool ok = add_table(&networks, config, results, error);
    digits_table_3_4_networks_release(&networks);
    return ok;
}

const experiment_definition experiment_bits = {"bits", "Table 3.4's networks at n = 6 to 12", .is_in_report = true,
                                               .accepts_spread = true, .run = run_experiment};
