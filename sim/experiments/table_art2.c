// Table 1 of Lopez-Alcantud and Kazmierski, beside our ART2.
#include <string.h>

#include "model/classifiers/art2.h"
#include "model/util/macros.h"
#include "sim/experiments/claims.h"
#include "sim/experiments/experiment.h"

enum { PATTERNS = 9, CATEGORIES = 5, STEPS = 1000 };

// The paper's two results, a letter per pattern.
static const char VHDL_AMS[] = "ABCCADEEA", DEDICATED[] = "ABCCADECA";
static const double SHOWN_VIGILANCE = 0.9, FITTED_THRESHOLD = 0.3;

typedef struct {
    char letters[PATTERNS + 1];
} category_letters;

// One presentation of each pattern, as in the paper.
static bool cluster_patterns(const dmnn_data *data, double vigilance, double threshold, bool fast,
                             category_letters *letters, dmnn_error *error) {
    dmnn_art2_options options = {DMNN_ART2_DEFAULTS, .vigilance = vigilance, .threshold = threshold, .fast = fast};
    options.categories = CATEGORIES;
    options.passes = 1;
    dmnn_art2_result *result = dmnn_art2_cluster(data, &options, error);
    if (!result)
        return false;
    *letters = (category_letters){0};
    for (size_t row = 0; row < PATTERNS; row++)
        letters->letters[row] = (char)(result->category[row] == DMNN_ART2_NONE ? '-' : 'A' + result->category[row]);
    dmnn_art2_free(result);
    return true;
}

static bool add_category_table(const dmnn_data *data, experiment_results *results, dmnn_error *error) {
    category_letters plain, fitted;
    if (!cluster_patterns(data, SHOWN_VIGILANCE, 0, false, &plain, error) ||
        !cluster_patterns(data, SHOWN_VIGILANCE, FITTED_THRESHOLD, false, &fitted, error))
        return false;
    report_table *table = experiment_add_table(
        results, report_table_new("pattern|I1|I2|I3|paper: VHDL-AMS|ours: threshold 0|paper: dedicated",
                                  "ART2: Table 1 of Lopez-Alcantud and Kazmierski"));
    report_table_add_column(table, "ours: threshold %g", FITTED_THRESHOLD);
    for (size_t row = 0; row < PATTERNS; row++) {
        report_table_add_number(table, (double)row + 1, 0);
        for (uint32_t i = 0; i < data->inputs; i++)
            report_table_add_number(table, dmnn_data_input(data, row, i), 2);
        const char *const columns[] = {VHDL_AMS, plain.letters, DEDICATED, fitted.letters};
        for (size_t column = 0; column < DMNN_ARRAY_SIZE(columns); column++)
            report_table_add_string(table, "%c", columns[column][row]);
    }
    report_table_add_footnote(table, "Ours: slow learning, %d categories, vigilance %g, one pass.", CATEGORIES,
                              SHOWN_VIGILANCE);
    const int match_count = (strcmp(plain.letters, VHDL_AMS) == 0) + (strcmp(fitted.letters, DEDICATED) == 0);
    claim_add(results, "ART2's categories", match_count ? CLAIM_FITTED : CLAIM_NOT_REPRODUCED,
              "%d of the paper's 2 columns match, with parameters chosen to match", match_count);
    report_table_add_footnote(table, "The paper gives no parameters, so a match is a fit, not a reproduction.");
    return true;
}

// A row for each range of vigilances over which the nine categories are those of one of the paper's columns.
static bool add_vigilance_ranges(const dmnn_data *data, double threshold, bool fast, report_table *table,
                                 dmnn_error *error) {
    category_letters previous = {0};
    for (uint32_t step = 1, first = 1; step <= STEPS + 1; step++) {
        category_letters current = {0};
        if (step <= STEPS && !cluster_patterns(data, (double)step / STEPS, threshold, fast, &current, error))
            return false;
        if (strcmp(current.letters, previous.letters) == 0)
            continue;
        const bool vhdl = strcmp(previous.letters, VHDL_AMS) == 0;
        if (vhdl || strcmp(previous.letters, DEDICATED) == 0) {
            report_table_add_string(table, "%s", fast ? "fast" : "slow");
            report_table_add_number(table, threshold, 1);
            report_table_add_string(table, "%s", vhdl ? "VHDL-AMS" : "dedicated");
            report_table_add_number(table, (double)first / STEPS, 3);
            report_table_add_number(table, (double)(step - 1) / STEPS, 3);
        }
        previous = current;
        first = step;
    }
    return true;
}

static bool run_experiment(const experiment_config *config __attribute__((unused)), experiment_results *results,
                           dmnn_error *error) {
    dmnn_data *data = experiment_read_data("art2_table_1.csv", 0, error);
    bool ok = data && ((data->rows == PATTERNS && data->inputs == 3) ||
                       DMNN_FAIL(error, "art2_table_1.csv must hold the paper's %d patterns of 3 inputs", PATTERNS));
    ok = ok && add_category_table(data, results, error);
    report_table *table =
        experiment_add_table(results, report_table_new("learning|threshold|all nine as in|from vigilance|to",
                                                       "ART2: where the fit holds, in steps of %g", 1.0 / STEPS));
    for (int fast = 0; fast <= 1; fast++)
        for (int tenths = 0; ok && tenths <= 5; tenths++)
            ok = add_vigilance_ranges(data, tenths / 10.0, fast, table, error);
    dmnn_data_free(data);
    return ok;
}

const experiment_definition experiment_art2 = {.name = "art2",
                                               .summary = "ART2's categories, beside Lopez-Alcantud and Kazmierski's",
                                               .is_in_report = true,
                                               .run = run_experiment};
