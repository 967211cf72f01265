// The same hardware at Kim's 8 bits, trained by the default rule on the five ideal digits alone.
#include "model/dataset/fit_preprocessing.h"
#include "model/train/train.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "sim/experiments/claims.h"
#include "sim/experiments/digit_errors.h"
#include "sim/os/parallel_for.h"

enum { BITS = 8, FRESH_ROWS = 200 };
static const double TRAINING_NOISE = 0.2;

static const struct {
    digits_set set;
    double noise;
    digits_condition condition;
} levels[] = {{DIGITS_UP_TO_10, 0.1, DIGITS_IDEAL_ON_10}, {DIGITS_UP_TO_20, 0.2, DIGITS_IDEAL_ON_20}};
enum { LEVELS = DMNN_ARRAY_SIZE(levels) };

typedef struct {
    const experiment_config *config;
    dmnn_data *sets[DIGITS_SET_COUNT];
    dmnn_shape shape;
    dmnn_metrics metrics[LEVELS][2][EXPERIMENT_MAX_RUNS]; // on the thesis's patterns, then on fresh ones
} study_state;

// Noise as the thesis draws it: the fraction of the pixels, rounded up or down, is flipped.
static dmnn_data *sample_noisy_patterns(const dmnn_data *ideal, double noise, dmnn_random *random, dmnn_error *error) {
    dmnn_data *data = dmnn_data_new(FRESH_ROWS, ideal->inputs, ideal->outputs, true, error);
    for (size_t row = 0; data && row < data->rows; row++) {
        uint32_t flips = (uint32_t)(noise * data->inputs + dmnn_random_unit(random));
        data->labels[row] = ideal->labels[row % ideal->rows];
        for (uint32_t i = 0; i < data->inputs; i++) {
            const bool flip = dmnn_random_below(random, data->inputs - i) < flips;
            flips -= flip;
            data->values[row * data->inputs + i] = fabs(flip - dmnn_data_input(ideal, row % ideal->rows, i));
        }
    }
    return data;
}

static bool train_and_test(size_t run, void *context, dmnn_error *error) {
    study_state *state = context;
    const experiment_config *config = state->config;
    const dmnn_data *ideal = state->sets[DIGITS_IDEAL];
    dmnn_random random = dmnn_random_stream(config->seed, run);
    const dmnn_train_options options = {.seed = dmnn_random_next(&random), .noise = TRAINING_NOISE};
    dmnn_net *net = dmnn_net_for_data(ideal, &state->shape, error);
    bool ok = net && dmnn_train(net, ideal, &options, error);
    for (size_t level = 0; ok && level < LEVELS; level++) {
        dmnn_data *fresh = sample_noisy_patterns(ideal, levels[level].noise, &random, error);
        const dmnn_data *tests[] = {state->sets[levels[level].set], fresh};
        ok = fresh;
        for (size_t i = 0; ok && i < DMNN_ARRAY_SIZE(tests); i++)
            ok = dmnn_evaluate_bit_exact(net, tests[i], BITS, config->open_engine, config->engine_context,
                                         &state->metrics[level][i][run], error);
        dmnn_data_free(fresh);
    }
    dmnn_net_free(net);
    return ok;
}

static bool add_shape(study_state *state, uint32_t hidden, const published_table *published, report_table *table,
                      dmnn_error *error) {
    state->shape = training_get_shape(state->sets[DIGITS_IDEAL], hidden, 0);
    state->shape.bits = BITS;
    if (!dmnn_parallel_for(state->config->run_count, train_and_test, state, state->config->progress, "default trainer",
                           error))
        return false;
    for (size_t level = 0; level < LEVELS; level++)
        for (int fresh = 0; fresh < 2; fresh++) {
            report_table_add_string(table, "%s", dmnn_shape_to_string(&state->shape).text);
            if (fresh)
                report_table_add_string(table, "fresh %g%% noise", 100 * levels[level].noise);
            else
                report_table_add_string(table, "%s", digits_get_set_name(levels[level].set));
            report_table_add_number(
                table, fresh ? NAN : digits_get_published(published, "3.4", false, BITS, levels[level].condition), 1);
            const digits_error_rates rates =
                digits_summarise_metrics(state->metrics[level][fresh], state->config->run_count);
            report_table_add_mean(table, &rates.miss, 1);
            digits_add_detail_cells(table, &rates);
        }
    return true;
}

static bool run_experiment(const experiment_config *config, experiment_results *results, dmnn_error *error) {
    report_table *table = experiment_add_table(
        results, report_table_new("shape|tested on|Kim|ours|" REPORT_CI95,
                                  "Miss rate in percent with the default trainer, five digits, n = %d", BITS));
    report_table_add_detail_columns(table, DIGITS_DETAIL_COLUMNS);
    report_table_add_footnote(
        table, "%u networks of each shape, trained on the ideal digits with --noise %g. Kim's figures are for 25x4x5.",
        config->run_count, TRAINING_NOISE);
    report_table_add_footnote(table, "fresh: %d patterns drawn anew for each network.", FRESH_ROWS);
    study_state state = {.config = config};
    published_table *published =
        digits_read(DIGITS_FIVE, state.sets, error) ? published_table_read("error_rates.csv", error) : NULL;
    const bool ok =
        published &&
        add_shape(&state, dmnn_get_default_hidden_size(state.sets[DIGITS_IDEAL]), published, table, error) &&
        add_shape(&state, thesis_problems[PROBLEM_FIVE_DIGITS].hidden_count, published, table, error);
    if (ok) {
        const digits_error_rates rates = digits_summarise_metrics(state.metrics[0][0], config->run_count);
        claim_add(results, "the default trainer on his 8-bit network", CLAIM_UNPUBLISHED,
                  "miss rate %s%% at 10%% noise; Kim %g%%", claim_format_mean(&rates.miss).text,
                  digits_get_published(published, "3.4", false, BITS, DIGITS_IDEAL_ON_10));
    }
    published_table_free(published);
    digits_release(state.sets);
    return ok;
}

const experiment_definition experiment_beat = {"beat", "the default trainer against Table 3.4, at 8 bits",
                                               .is_default = true, .run = run_experiment};
