// The settings that dmnn_train chooses by cross-validation.
#include <omp.h>

#include "model/dataset/fit_preprocessing.h"
#include "model/eval/evaluate.h"
#include "model/train/train.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

static dmnn_error error;

// Binary inputs. The class is the first of them, flipped in a quarter of the rows, so the least possible error is 25%.
static dmnn_data *create_noisy_task(size_t rows, uint64_t seed) {
    enum { INPUTS = 30 };
    dmnn_random random = dmnn_random_stream(seed, 0);
    dmnn_data *data = dmnn_data_new(rows, INPUTS, 2, true, &error);
    assert_ok(data);
    for (size_t i = 0; i < rows * INPUTS; i++)
        data->values[i] = dmnn_random_below(&random, 2);
    for (size_t row = 0; row < rows; row++)
        data->labels[row] = (data->values[row * INPUTS] == 1) != (dmnn_random_below(&random, 4) == 0);
    return data;
}

static dmnn_net *train_network(const dmnn_data *data, dmnn_train_options options) {
    dmnn_net *net = dmnn_net_for_data(data, &(dmnn_shape){.bits = 9, .layers = 2, .size = {0, 32}}, &error);
    assert_ok(net && dmnn_train(net, data, &options, &error));
    return net;
}

// Frees `net`.
static double measure_error(dmnn_net *net, const dmnn_data *data) {
    dmnn_metrics metrics;
    assert_ok(dmnn_evaluate_bit_exact(net, data, 9, NULL, NULL, &metrics, &error));
    dmnn_net_free(net);
    return metrics.argmax;
}

TEST(test_noisy_labels_are_regularised_alike_at_any_thread_count) {
    dmnn_data *data = create_noisy_task(500, 1), *test_data = create_noisy_task(4000, 2);
    dmnn_train_settings settings;
    dmnn_net *nets[2];
    const int threads = omp_get_max_threads();
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 2 * i);
        nets[i] = train_network(data, (dmnn_train_options){.used_settings = &settings});
    }
    omp_set_num_threads(threads);
    assert_true(settings.validated && settings.regularisation > 0);
    assert_memory_equal(nets[0]->weights, nets[1]->weights,
                        dmnn_shape_get_synapse_count(&nets[0]->shape) * sizeof(double));
    dmnn_net_free(nets[1]);
    const double unregularised =
        measure_error(train_network(data, (dmnn_train_options){.skip_validation = true}), test_data);
    assert_true(measure_error(nets[0], test_data) < unregularised - 3);
    dmnn_data_free(data);
    dmnn_data_free(test_data);
}

TEST(test_a_complete_truth_table_is_not_validated) {
    enum { INPUTS = 6, ROWS = 1 << INPUTS };
    dmnn_data *data = dmnn_data_new(ROWS, INPUTS, 2, true, &error);
    assert_ok(data);
    for (uint32_t row = 0; row < ROWS; row++) {
        data->labels[row] = (uint32_t)__builtin_parity(row);
        for (uint32_t i = 0; i < INPUTS; i++)
            data->values[row * INPUTS + i] = row >> i & 1;
    }
    dmnn_train_settings settings;
    dmnn_net_free(train_network(data, (dmnn_train_options){.used_settings = &settings}));
    assert_true(!settings.validated && settings.regularisation == 0);
    dmnn_data_free(data);
}

// Classes 2 and 3 form the long tail of input 0, which separates them. With `indicator`, input 1 does so too, and the
// other rows are classes 0 and 1, which only small values of input 0 separate.
static dmnn_data *create_long_tailed_task(bool indicator) {
    enum { ROWS = 400, TAIL_ROWS = 32 };
    dmnn_random random = dmnn_random_stream(4, 0);
    dmnn_data *data = dmnn_data_new(ROWS, 2, 4, true, &error);
    assert_ok(data);
    for (size_t row = 0; row < ROWS; row++) {
        const uint32_t half = row % 2;
        const double position = half + 0.2 + 0.6 * dmnn_random_unit(&random);
        data->labels[row] = row < TAIL_ROWS ? 2 + half : indicator ? half : 0;
        data->values[2 * row] = row < TAIL_ROWS ? 1000 * position : position;
        data->values[2 * row + 1] = indicator && row < TAIL_ROWS && half;
    }
    return data;
}

TEST(test_a_tail_of_classes_is_trimmed_only_if_that_validates_better) {
    for (int indicator = 0; indicator < 2; indicator++) {
        dmnn_data *data = create_long_tailed_task(indicator);
        dmnn_net *net = train_network(data, (dmnn_train_options){0});
        assert_int_equal(dmnn_net_get_input_range(net, 0).high < 100, indicator);
        assert_true(measure_error(net, data) < 3);
        dmnn_data_free(data);
    }
}

static void cancel_at_once(void *flag, const char *stage, size_t done, size_t total) {
    (void)stage, (void)done, (void)total;
    *(sig_atomic_t *)flag = 1;
}

TEST(test_cancelling_the_selection_still_gives_a_trained_network) {
    dmnn_data *data = create_noisy_task(200, 3);
    sig_atomic_t flag = 0;
    const dmnn_train_options options = {.progress = &(dmnn_progress){cancel_at_once, &flag}, .cancel_flag = &flag};
    assert_true(measure_error(train_network(data, options), data) < 25);
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_noisy_labels_are_regularised_alike_at_any_thread_count),
        cmocka_unit_test(test_a_complete_truth_table_is_not_validated),
        cmocka_unit_test(test_a_tail_of_classes_is_trimmed_only_if_that_validates_better),
        cmocka_unit_test(test_cancelling_the_selection_still_gives_a_trained_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
