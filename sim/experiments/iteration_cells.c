#include "sim/experiments/iteration_cells.h"

#include <string.h>

#include "sim/experiments/published_data.h"

bool iteration_cell_is_sigmoid(const iteration_cell *cell) {
    return cell->options.rule == DMNN_THESIS_SIGMOID;
}

bool iteration_cell_is_one_layer_dmnn(const iteration_cell *cell) {
    return !iteration_cell_is_sigmoid(cell) && cell->shape.layers == 2;
}

bool iteration_cell_is_two_layer_dmnn(const iteration_cell *cell) {
    return !iteration_cell_is_sigmoid(cell) && cell->shape.layers == 3;
}

static bool parse_cell(const published_row *row, const dmnn_data *data, iteration_cell *cell, dmnn_error *error) {
    const double hidden[] = {published_get_number(row, "hidden1"), published_get_number(row, "hidden2")};
    const bool is_sigmoid = strcmp(published_get_string(row, "network"), "sigmoid") == 0;
    *cell = (iteration_cell){.options = is_sigmoid ? training_get_sigmoid_options() : training_get_table_3_3_options(),
                             .published_mean = published_get_number(row, "iterations")};
    cell->options.momentum = published_get_number(row, "momentum");
    if (!(hidden[0] >= 1 && hidden[1] >= 0 && fmax(hidden[0], hidden[1]) <= DMNN_MAX_LAYER_WIDTH &&
          cell->options.momentum >= 0 && cell->published_mean > 0))
        return DMNN_FAIL(error, "table_3_3.csv: every row needs valid hidden1, hidden2, momentum and iterations");
    cell->shape = training_get_shape(data, (uint32_t)hidden[0], (uint32_t)hidden[1]);
    return true;
}

static bool train_cell(iteration_cell *cell, const dmnn_data *data, const experiment_config *config,
                       dmnn_error *error) {
    training_run_set run_set = {data, cell->shape, cell->options, .keep_first_starts = true};
    if (!training_run_set_init(&run_set, config, error))
        return false;
    cell->options = run_set.options;
    cell->converged_count = run_set.network_count;
    for (uint32_t run = 0; run < config->run_count; run++)
        summary_statistics_add(&cell->statistics, cell->iterations[run] = run_set.iterations[run]);
    training_run_set_release(&run_set);
    return true;
}

GArray *iteration_cells_train(const experiment_config *config, iteration_cell_filter *filter, dmnn_error *error) {
    dmnn_data *data = experiment_read_data(thesis_problems[PROBLEM_FIVE_DIGITS].file, 0, error);
    published_table *published = data ? published_table_read("table_3_3.csv", error) : NULL;
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(iteration_cell));
    bool ok = published;
    for (size_t i = 0; ok && i < published_get_row_count(published); i++) {
        iteration_cell cell;
        ok = parse_cell(published_get_row(published, i), data, &cell, error);
        if (ok && (!filter || filter(&cell))) {
            ok = train_cell(&cell, data, config, error);
            g_array_append_val(cells, cell);
        }
    }
    published_table_free(published);
    dmnn_data_free(data);
    return ok ? g_steal_pointer(&cells) : NULL;
}

double iteration_cells_compute_misfit(const GArray *cells, iteration_cell_filter *filter) {
    summary_statistics squares = {0};
    for (guint i = 0; i < cells->len; i++) {
        const iteration_cell *cell = &g_array_index(cells, iteration_cell, i);
        if (filter(cell))
            summary_statistics_add(&squares,
                                   pow(log(summary_statistics_get_mean(&cell->statistics) / cell->published_mean), 2));
    }
    return sqrt(summary_statistics_get_mean(&squares));
}
