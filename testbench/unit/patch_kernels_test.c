// The trainer's kernels for sum neurons and convolutions, against the scalar definitions and finite differences.
#include <omp.h>

#include "model/dataset/fit_preprocessing.h"
#include "model/eval/evaluate.h"
#include "model/network/random_network.h"
#include "model/train/adam/backprop.h"
#include "model/train/adam/phase_search.h"
#include "model/train/train.h"
#include "testbench/support/unit.h"

static dmnn_error error;

// A loss that is linear in the scalar definition's outputs: output k has the factor k + 1.
static double compute_loss(const dmnn_net *net, const float *inputs) {
    double *units = calloc(dmnn_get_ideal_buffer_size(&net->shape), sizeof *units), loss = 0;
    assert_ok(units);
    for (size_t i = 0; i < net->shape.size[0]; i++)
        units[i] = inputs[i];
    dmnn_run_ideal_pattern(net, units);
    for (uint32_t k = 0; k < dmnn_outputs(&net->shape); k++)
        loss += (k + 1) * units[dmnn_shape_get_pulse_source_count(&net->shape) + k];
    free(units);
    return loss;
}

// Counts the weights whose gradient is not 0, and those among them where the kernels differ from a finite difference.
static void compare_gradients(dmnn_net *net, const dmnn_backprop_state *backprop, size_t *nonzero_count,
                              size_t *wrong_count) {
    const double step = 1e-6, loss = compute_loss(net, backprop->values[0]);
    double *weight = net->weights;
    for (const dmnn_backprop_layer *layer = backprop->layer + 1; layer <= backprop->layer + net->shape.layers; layer++)
        for (size_t neuron = 0; neuron < layer->neuron_count; neuron++)
            for (uint32_t column = 0; column < layer->fan_in; column++, weight++) {
                *weight += step;
                const double expected = (compute_loss(net, backprop->values[0]) - loss) / step;
                *weight -= step;
                const size_t index =
                    column + 1 < layer->fan_in ? dmnn_backprop_get_padded_column(layer, column) : layer->row_pitch - 1;
                *nonzero_count += expected != 0;
                *wrong_count += fabs(layer->weight_gradients[neuron * layer->row_pitch + index] - expected) >
                                1e-3 + 0.01 * fabs(expected);
            }
}

TEST(values_and_gradients_equal_those_of_the_definition) {
    dmnn_random random = dmnn_random_stream(1, 0);
    size_t nonzero_count = 0, wrong_count = 0;
    for (uint32_t round = 0; round < 24; round++) {
        dmnn_shape shape = {16, false, 2, {11, 19, 3}, .neuron = round % 2};
        if (round % 8 != 1)
            dmnn_draw_convolutional_shape(&shape, 7, &random);
        dmnn_net *net = dmnn_net_new(&shape, &error);
        assert_ok(net);
        for (uint32_t layer = 1; shape.neuron == DMNN_NEURON_SUM && layer <= shape.layers; layer++)
            net->shape.scale[layer] =
                (dmnn_layer_scale){layer == shape.layers ? 3 : 1, layer == shape.layers ? 16384 : 4096};
        for (size_t i = 0; i < dmnn_shape_get_synapse_count(&shape); i++)
            net->weights[i] = 0.6 * dmnn_random_unit(&random) - 0.28;
        dmnn_backprop_state *backprop = dmnn_backprop_new(&net->shape, 1, &error);
        assert_ok(backprop);
        dmnn_backprop_load_weights(backprop, net->weights, NULL);
        for (size_t i = 0; i < shape.size[0]; i++)
            backprop->values[0][i] = (float)dmnn_random_unit(&random);
        for (uint32_t layer = 1; layer <= shape.layers; layer++)
            dmnn_backprop_forward(backprop, layer, 0, 1);
        double loss = 0;
        for (uint32_t k = 0; k < dmnn_outputs(&shape); k++)
            loss += backprop->values[shape.layers][k] * (backprop->gradients[shape.layers][k] = (float)k + 1);
        assert_near(loss, compute_loss(net, backprop->values[0]), 0.01);
        dmnn_backprop_backward(backprop, 0, 1);
        compare_gradients(net, backprop, &nonzero_count, &wrong_count);
        dmnn_backprop_free(backprop);
        dmnn_net_free(net);
    }
    assert_true(nonzero_count > 1000);
    assert_int_equal(wrong_count, 0);
}

// Images of 8 x 8 noisy pixels with a bar of three, at a random position. The class is the bar's direction.
static dmnn_data *create_bar_images(size_t row_count, dmnn_random *random) {
    dmnn_data *data = dmnn_data_new(row_count, 64, 2, true, &error);
    assert_ok(data);
    for (size_t row = 0; row < row_count; row++) {
        double *pixels = data->values + 64 * row;
        for (size_t i = 0; i < 64; i++)
            pixels[i] = 0.2 * dmnn_random_unit(random);
        data->labels[row] = row % 2;
        const size_t x = dmnn_random_below(random, 6), corner = 8 * dmnn_random_below(random, 6) + x;
        for (size_t i = 0; i < 3; i++)
            pixels[corner + i * (row % 2 ? 8 : 1)] = 1;
    }
    return data;
}

static dmnn_net *train_on_threads(const dmnn_shape *shape, const dmnn_data *data, int thread_count) {
    omp_set_num_threads(thread_count);
    dmnn_net *net = dmnn_net_for_data(data, shape, &error);
    assert_ok(net && dmnn_train(net, data, &(dmnn_train_options){.seed = 1, .epochs = 16}, &error));
    return net;
}

TEST(convolutions_learn_bars_alike_on_any_thread_count) {
    dmnn_random random = dmnn_random_stream(2, 0);
    dmnn_data *training = create_bar_images(2000, &random), *test = create_bar_images(400, &random);
    for (uint32_t neuron = 0; neuron < DMNN_NEURON_COUNT; neuron++) {
        const dmnn_shape shape = {7,
                                  true,
                                  2,
                                  {64, 32, 2},
                                  .neuron = neuron,
                                  .input_shape = {8, 8, 1},
                                  .geometry = {[1] = {3, 1, 1}, [2] = {.pool = 8}}};
        dmnn_net *serial = train_on_threads(&shape, training, 1), *parallel = train_on_threads(&shape, training, 3);
        assert_memory_equal(serial->weights, parallel->weights, dmnn_shape_get_synapse_count(&shape) * sizeof(double));
        dmnn_metrics metrics;
        assert_ok(dmnn_evaluate_bit_exact(serial, test, shape.bits, NULL, NULL, &metrics, &error));
        assert_true(metrics.argmax < 5);
        dmnn_net_free(serial);
        dmnn_net_free(parallel);
    }
    dmnn_data_free(training);
    dmnn_data_free(test);
}

static double measure_rms_error(const dmnn_net *net, const dmnn_data *data) {
    uint16_t *counts = dmnn_run_hardware(net, data, net->shape.bits, NULL, NULL, &error);
    double *values = dmnn_run_ideal(net, data, net->shape.bits, &error), squares = 0;
    assert_ok(counts && values);
    for (size_t i = 0; i < data->rows * data->outputs; i++)
        squares += pow(counts[i] - values[i] * dmnn_get_window_length(net->shape.bits), 2);
    free(counts);
    free(values);
    return sqrt(squares / (double)(data->rows * data->outputs));
}

TEST(chosen_phases_bring_counts_nearer_to_their_expected_values) {
    dmnn_random random = dmnn_random_stream(3, 0);
    dmnn_data *data = dmnn_data_new(200, 12, 8, false, &error);
    dmnn_net *net =
        dmnn_create_random_network(&(dmnn_shape){7, false, 1, {12, 8}, .neuron = DMNN_NEURON_SUM}, &random, &error);
    assert_ok(data && net);
    net->shape.scale[1] = (dmnn_layer_scale){0, 32};
    for (size_t i = 0; i < data->rows * data->inputs; i++)
        data->values[i] = dmnn_random_unit(&random);
    const double random_error = measure_rms_error(net, data);
    assert_ok(dmnn_choose_product_phases(net, INFINITY, &error));
    assert_true(measure_rms_error(net, data) < 0.7 * random_error);
    dmnn_net_free(net);
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_gradients_equal_those_of_the_definition),
        cmocka_unit_test(convolutions_learn_bars_alike_on_any_thread_count),
        cmocka_unit_test(chosen_phases_bring_counts_nearer_to_their_expected_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
