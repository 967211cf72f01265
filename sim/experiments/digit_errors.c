#include "sim/experiments/digit_errors.h"

#include <string.h>

digits_error_rates digits_summarise_metrics(const dmnn_metrics *metrics, uint32_t count) {
    digits_error_rates rates = {0};
    for (uint32_t i = 0; i < count; i++) {
        summary_statistics_add(&rates.miss, metrics[i].literal);
        summary_statistics_add(&rates.strict, metrics[i].strict);
        summary_statistics_add(&rates.argmax, metrics[i].argmax);
    }
    return rates;
}

void digits_add_detail_cells(report_table *table, const digits_error_rates *rates) {
    report_table_add_mean(table, &rates->strict, 1);
    report_table_add_mean(table, &rates->argmax, 1);
}

dmnn_string_buffer digits_format_network(bool is_sigmoid, uint32_t bits) {
    return bits ? dmnn_string_format("dmnn n=%u", bits)
                : dmnn_string_format(is_sigmoid ? "sigmoid" : "dmnn floating point");
}

double digits_get_published(const published_table *error_rates, const char *table_name, bool is_sigmoid, uint32_t bits,
                            digits_condition condition) {
    static const char *const columns[DIGITS_CONDITION_COUNT] = {"ideal_trained_on_noise10", "ideal_trained_on_noise20",
                                                                "noise_trained_on_noise20"};
    const dmnn_string_buffer network = digits_format_network(is_sigmoid, bits);
    const published_row *row;
    for (size_t i = 0; (row = published_get_row(error_rates, i)); i++)
        if (strcmp(published_get_string(row, "table"), table_name) == 0 &&
            strcmp(published_get_string(row, "network"), network.text) == 0)
            break;
    return published_get_number(row, columns[condition]);
}

bool digits_table_3_4_networks_init(digits_table_3_4_networks *networks, const experiment_config *config,
                                    dmnn_error *error) {
    *networks = (digits_table_3_4_networks){.run_set.options = training_get_table_3_3_options()};
    if (digits_read(DIGITS_FIVE, networks->sets, error) &&
        (networks->published = published_table_read("error_rates.csv", error))) {
        networks->run_set.data = networks->sets[DIGITS_IDEAL];
        networks->run_set.shape =
            training_get_shape(networks->run_set.data, thesis_problems[PROBLEM_FIVE_DIGITS].hidden_count, 0);
        if (training_run_set_init(&networks->run_set, config, error))
            return true;
    }
    digits_table_3_4_networks_release(networks);
    return false;
}

void digits_table_3_4_networks_release(digits_table_3_4_networks *networks) {
    if (!networks)
        return;
    training_run_set_release(&networks->run_set);
    published_table_free(networks->published);
    digits_release(networks->sets);
}
