#include "sim/experiments/digit_study.h"

#include "sim/experiments/claims.h"

typedef enum { ROW_8_BITS, ROW_9_BITS, ROW_FLOATING_POINT, ROW_SIGMOID, ROW_COUNT } network_row;
static const uint32_t row_bits[ROW_COUNT] = {8, 9, 0, 0};

static const struct {
    digits_set training, test_file, noisy_part; // the test file's last part, which holds no training pattern
} conditions[DIGITS_CONDITION_COUNT] = {
    {DIGITS_IDEAL, DIGITS_UP_TO_10, DIGITS_10},
    {DIGITS_IDEAL, DIGITS_UP_TO_20, DIGITS_20},
    {DIGITS_UP_TO_10, DIGITS_UP_TO_20, DIGITS_20},
};

// One published figure, and each of our networks' metrics for it.
typedef struct {
    double published;
    uint32_t network_count;
    dmnn_metrics test_file[EXPERIMENT_MAX_RUNS], noisy_part[EXPERIMENT_MAX_RUNS], single_lfsr[EXPERIMENT_MAX_RUNS];
} error_cell;

typedef struct {
    const digits_study *study;
    const experiment_config *config;
    report_table *table;
    dmnn_data *sets[DIGITS_SET_COUNT];
    published_table *published;
    training_run_set run_sets[2][2]; // by is_sigmoid, then by is_noisy
    error_cell cells[ROW_COUNT][DIGITS_CONDITION_COUNT];
    claim_cell_tally tally; // of the default source
} study_state;

// Trains the networks at their first use.
static const training_run_set *get_run_set(study_state *state, bool is_sigmoid, digits_set training_set,
                                           dmnn_error *error) {
    const bool is_noisy = training_set != DIGITS_IDEAL;
    training_run_set *run_set = &state->run_sets[is_sigmoid][is_noisy];
    if (run_set->start_count)
        return run_set;
    const digits_training *training = is_noisy ? &state->study->on_noisy : &state->study->on_ideal;
    run_set->data = state->sets[training_set];
    run_set->shape = training_get_shape(run_set->data, training->hidden_count, 0);
    run_set->options = is_sigmoid ? training->sigmoid : training->dmnn;
    if (!training_run_set_init(run_set, state->config, error))
        return NULL;
    training_add_footnote(state->table, run_set, digits_get_set_name(training_set));
    return run_set;
}

static bool evaluate_cell(study_state *state, network_row row, digits_condition condition, dmnn_error *error) {
    const training_run_set *run_set = get_run_set(state, row == ROW_SIGMOID, conditions[condition].training, error);
    if (!run_set)
        return false;
    const dmnn_data *test_file = state->sets[conditions[condition].test_file];
    const dmnn_data *noisy_part = state->sets[conditions[condition].noisy_part];
    const uint32_t bits = row_bits[row];
    error_cell *cell = &state->cells[row][condition];
    cell->published =
        digits_get_published(state->published, state->study->table_name, row == ROW_SIGMOID, bits, condition);
    cell->network_count = run_set->network_count;
    return training_evaluate(run_set, state->config, test_file, bits, DMNN_SOURCE_LFSR, cell->test_file, error) &&
           training_evaluate(run_set, state->config, noisy_part, bits, DMNN_SOURCE_LFSR, cell->noisy_part, error) &&
           (!bits || training_evaluate(run_set, state->config, test_file, bits, DMNN_SOURCE_SINGLE_LFSR,
                                       cell->single_lfsr, error));
}

static void add_row(study_state *state, network_row row, digits_condition condition) {
    const error_cell *cell = &state->cells[row][condition];
    const uint32_t published_count = state->study->published_run_count;
    const digits_error_rates rates = digits_summarise_metrics(cell->test_file, cell->network_count),
                             noisy_part = digits_summarise_metrics(cell->noisy_part, cell->network_count),
                             single_lfsr =
                                 digits_summarise_metrics(cell->single_lfsr, row_bits[row] ? cell->network_count : 0);
    report_table *table = state->table;
    report_table_add_string(table, "%s", digits_format_network(row == ROW_SIGMOID, row_bits[row]).text);
    report_table_add_string(table, "%s", digits_get_set_name(conditions[condition].training));
    report_table_add_string(table, "%s", digits_get_set_name(conditions[condition].test_file));
    report_table_add_number(table, cell->published, 1);
    report_table_add_mean(table, &rates.miss, 1);
    report_table_add_string(table, "%s",
                            claim_tally_mean(&state->tally, &rates.miss, cell->published, published_count));
    report_table_add_mean(table, &single_lfsr.miss, 1);
    report_table_add_string(
        table, "%s", claim_tally_mean(&(claim_cell_tally){0}, &single_lfsr.miss, cell->published, published_count));
    digits_add_detail_cells(table, &rates);
    report_table_add_mean(table, &noisy_part.miss, 1);
}

static double get_mean_miss_rate(const error_cell *cell) {
    const digits_error_rates rates = digits_summarise_metrics(cell->test_file, cell->network_count);
    return report_round(summary_statistics_get_mean(&rates.miss), 1);
}

// The reason quotes the first column: trained on the ideal digits, and tested on the 10% file.
static void add_figure_claim(const study_state *state, experiment_results *results) {
    const digits_study *study = state->study;
    static const char *const row_names[ROW_COUNT] = {"n=8", "n=9", "float", "sigmoid"};
    dmnn_string_buffer figures = {0};
    for (network_row row = 0; row < ROW_COUNT; row++) {
        const error_cell *cell = &state->cells[row][DIGITS_IDEAL_ON_10];
        if (cell->network_count)
            dmnn_string_append(&figures, "%s %s %.1f/%g", *figures.text ? "," : "", row_names[row],
                               get_mean_miss_rate(cell), cell->published);
    }
    const dmnn_string_buffer claim = dmnn_string_format("miss rates, %s", study->title);
    const claim_cell_tally *tally = &state->tally;
    if (study->is_stand_in_font)
        claim_add(results, claim.text, CLAIM_UNDECIDED, "his font is not printed; %u of %u cells agree in ours",
                  tally->agreeing_count, tally->cell_count);
    else if (!tally->cell_count)
        claim_add(results, claim.text, CLAIM_UNDECIDED, "too few networks converged");
    else
        claim_add(results, claim.text, claim_test_cells(tally), "%u of %u cells agree; ours/his at 10%% noise:%s",
                  tally->agreeing_count, tally->cell_count, figures.text);
}

// "Close" is measured by Kim's own table: the largest loss that it shows from floating point to 9 bits.
static void add_nine_bit_claim(const study_state *state, uint32_t run_count, experiment_results *results) {
    const error_cell *hardware = state->cells[ROW_9_BITS], *floating_point = state->cells[ROW_FLOATING_POINT];
    double published_loss = NAN;
    for (digits_condition i = 0; i < DIGITS_CONDITION_COUNT; i++)
        published_loss = fmax(published_loss, hardware[i].published - floating_point[i].published);
    summary_statistics losses = {0};
    for (uint32_t run = 0; run < run_count; run++) {
        double loss = 0;
        for (digits_condition i = 0; i < DIGITS_CONDITION_COUNT; i++)
            loss += hardware[i].test_file[run].literal - floating_point[i].test_file[run].literal;
        summary_statistics_add(&losses, loss / DIGITS_CONDITION_COUNT);
    }
    claim_add(results, "9 bits is close to floating point", claim_test_below(&losses, published_loss),
              "9 bits add %s points%s; in his table at most %.1f", claim_format_mean(&losses).text,
              state->study->is_stand_in_font ? " in our font" : "", published_loss);
}

// Tested without the training patterns, which would favour the networks trained on noise.
static void add_noise_claim(const study_state *state, uint32_t run_count, experiment_results *results) {
    summary_statistics gains = {0}, published_gains = {0};
    for (network_row row = 0; row < ROW_SIGMOID; row++)
        summary_statistics_add(&published_gains, state->cells[row][DIGITS_IDEAL_ON_20].published -
                                                     state->cells[row][DIGITS_NOISY_ON_20].published);
    for (uint32_t run = 0; run < run_count; run++) {
        double gain = 0;
        for (network_row row = 0; row < ROW_SIGMOID; row++)
            gain += state->cells[row][DIGITS_IDEAL_ON_20].noisy_part[run].literal -
                    state->cells[row][DIGITS_NOISY_ON_20].noisy_part[run].literal;
        summary_statistics_add(&gains, gain / ROW_SIGMOID);
    }
    claim_add(results, "training on noise helps", claim_test_above(&gains, 0),
              "it saves %s points at 20%% noise%s; Kim %.1f", claim_format_mean(&gains).text,
              state->study->is_stand_in_font ? " in our font" : "", summary_statistics_get_mean(&published_gains));
}

static bool add_rows(study_state *state, dmnn_error *error) {
    const digits_study *study = state->study;
    const network_row end_row = study->has_sigmoid_row ? ROW_COUNT : ROW_SIGMOID;
    const digits_condition end_condition = study->on_noisy.hidden_count ? DIGITS_CONDITION_COUNT : DIGITS_NOISY_ON_20;
    for (network_row row = study->has_hardware_rows ? 0 : ROW_FLOATING_POINT; row < end_row; row++)
        for (digits_condition condition = 0; condition < end_condition; condition++) {
            if (!evaluate_cell(state, row, condition, error))
                return false;
            add_row(state, row, condition);
        }
    return true;
}

bool digits_run_study(const digits_study *study, const experiment_config *config, experiment_results *results,
                      dmnn_error *error) {
    const dmnn_string_buffer columns = dmnn_string_format("network|trained on|tested on|%s|ours|" REPORT_CI95
                                                          "|agrees|single-lfsr|" REPORT_CI95 "|agrees",
                                                          study->author);
    g_autofree study_state *state = g_new0(study_state, 1);
    state->study = study;
    state->config = config;
    state->table = experiment_add_table(
        results, report_table_new(columns.text, "Table %s: miss rate in percent, %s", study->table_name, study->title));
    report_table_add_detail_columns(state->table, DIGITS_DETAIL_COLUMNS "|noisy digits alone|" REPORT_CI95);
    const bool ok = digits_read(study->font, state->sets, error) &&
                    (state->published = published_table_read("error_rates.csv", error)) && add_rows(state, error);
    report_table_add_footnote(state->table, "%s", study->footnote);
    if (ok)
        add_figure_claim(state, results);
    if (ok && study->has_hardware_rows) {
        const uint32_t run_count = MIN(state->run_sets[0][0].network_count, state->run_sets[0][1].network_count);
        add_nine_bit_claim(state, run_count, results);
        add_noise_claim(state, run_count, results);
        report_table_add_footnote(state->table, SPREAD_FOOTNOTE);
        claim_add_spread_footnote(results, training_format_spread(state->run_sets[0][0].options.spread).text);
    }
    for (size_t i = 0; i < 4; i++)
        training_run_set_release(&state->run_sets[i / 2][i % 2]);
    published_table_free(state->published);
    digits_release(state->sets);
    return ok;
}
