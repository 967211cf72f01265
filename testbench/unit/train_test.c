// The default rule, through the library.
#include <omp.h>

#include "model/dataset/fit_preprocessing.h"
#include "model/eval/evaluate.h"
#include "model/eval/statistical_check.h"
#include "model/network/random_network.h"
#include "model/train/adam/loss.h"
#include "model/train/adam/optimizer.h"
#include "model/train/adam/seed_search.h"
#include "model/train/train.h"
#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

static dmnn_error error;

// Uniform inputs, a quarter of them 0. The class is the largest of the first inputs; a value is the mean of two.
static dmnn_data *create_random_task(size_t rows, uint32_t inputs, uint32_t outputs, bool classes, uint64_t seed) {
    dmnn_random random = dmnn_random_stream(seed, 0);
    dmnn_data *data = dmnn_data_new(rows, inputs, outputs, classes, &error);
    assert_ok(data);
    for (size_t row = 0; row < rows; row++) {
        double *x = data->values + row * inputs;
        for (uint32_t i = 0; i < inputs; i++)
            x[i] = dmnn_random_below(&random, 4) ? dmnn_random_unit(&random) : 0;
        for (uint32_t k = 0; k < outputs; k++)
            if (!classes)
                data->targets[row * outputs + k] = (x[k] + x[k + 1]) / 2;
            else if (x[k] > x[data->labels[row]])
                data->labels[row] = k;
    }
    return data;
}

static dmnn_net *train_network(dmnn_shape shape, const dmnn_data *data, dmnn_train_options options) {
    dmnn_net *net = dmnn_net_for_data(data, &shape, &error);
    assert_ok(net && dmnn_train(net, data, &options, &error));
    return net;
}

static dmnn_metrics evaluate_network(const dmnn_net *net, const dmnn_data *data) {
    dmnn_metrics result;
    assert_ok(dmnn_evaluate_bit_exact(net, data, net->shape.bits, NULL, NULL, &result, &error));
    return result;
}

static size_t count_seed_collisions(const dmnn_net *net) {
    dmnn_image *image = dmnn_image_compile(net, net->shape.bits, &error);
    dmnn_seed_audit audit;
    assert_ok(image && dmnn_audit_seeds(image, &audit, &error));
    dmnn_image_free(image);
    return audit.clashes;
}

// By the ideal engine, which shares no code with the trainer.
static double compute_total_loss(const dmnn_net *net, const dmnn_data *data) {
    double *values = dmnn_run_ideal(net, data, 0, &error), sum = 0;
    assert_ok(values);
    for (size_t row = 0; row < data->rows; row++) {
        float outputs[32], gradients[32];
        for (uint32_t k = 0; k < data->outputs; k++)
            outputs[k] = (float)values[row * data->outputs + k];
        sum += dmnn_compute_loss(data, row, (dmnn_loss_settings){12, 8}, outputs, gradients);
    }
    free(values);
    return sum;
}

// At rate 0, Adam's mean settles on the gradient.
static dmnn_backprop_state *compute_gradient(const dmnn_net *net, const dmnn_data *data) {
    const uint32_t rows = (uint32_t)data->rows, last = net->shape.layers;
    dmnn_backprop_state *backprop = dmnn_backprop_new(&net->shape, rows, &error);
    assert_ok(backprop);
    dmnn_backprop_load_weights(backprop, net->weights, NULL);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < data->inputs; i++)
            backprop->values[0][dmnn_backprop_get_row_offset(backprop, 0, row) + i] =
                (float)dmnn_data_input(data, row, i);
        for (uint32_t layer = 1; layer <= last; layer++)
            dmnn_backprop_forward(backprop, layer, row, 1);
        const size_t offset = dmnn_backprop_get_row_offset(backprop, last, row);
        dmnn_compute_loss(data, row, (dmnn_loss_settings){12, 8}, backprop->values[last] + offset,
                          backprop->gradients[last] + offset);
    }
    dmnn_backprop_backward(backprop, 0, rows);
    for (int step = 0; step < 100; step++)
        dmnn_adam_update_weights(backprop, rows, 0);
    return backprop;
}

static void check_gradient(dmnn_shape shape, bool classes) {
    dmnn_data *data = create_random_task(3, shape.size[0], dmnn_outputs(&shape), classes, 1);
    dmnn_net *net = dmnn_net_new(&shape, &error);
    assert_ok(net);
    dmnn_random random = dmnn_random_stream(2, 0);
    const double h = 2e-3; // no weight lies this near 0, where the slope jumps
    for (uint32_t l = 1; l <= shape.layers; l++)
        for (size_t s = dmnn_shape_get_synapse_offset(&shape, l); s < dmnn_shape_get_synapse_offset(&shape, l + 1);
             s++) {
            const double size = 2 * h + fmin(0.9, 4.0 / dmnn_shape_get_fan_in(&shape, l)) * dmnn_random_unit(&random);
            net->weights[s] = dmnn_quantise(dmnn_random_below(&random, 3) ? size : -size, 16) / 32767.0;
        }
    dmnn_backprop_state *backprop = compute_gradient(net, data);
    double *expected = dmnn_run_ideal(net, data, 0, &error);
    assert_ok(expected);
    for (size_t row = 0; row < data->rows; row++)
        for (uint32_t k = 0; k < data->outputs; k++)
            assert_near(backprop->values[shape.layers][dmnn_backprop_get_row_offset(backprop, shape.layers, row) + k],
                        expected[row * data->outputs + k], 2e-4);
    free(expected);
    double largest = 0;
    for (int trial = 0; trial < 300; trial++) {
        const uint32_t l = 1 + dmnn_random_below(&random, shape.layers), fan_in = dmnn_shape_get_fan_in(&shape, l);
        const uint32_t neuron = dmnn_random_below(&random, shape.size[l]), column = dmnn_random_below(&random, fan_in);
        double *weight = net->weights + dmnn_shape_get_synapse_offset(&shape, l) + (size_t)neuron * fan_in + column;
        *weight += h;
        const double above = compute_total_loss(net, data);
        *weight -= 2 * h;
        const double derivative = (above - compute_total_loss(net, data)) / (2 * h);
        *weight += h;
        assert_near(backprop->layer[l].mean[neuron / DMNN_F32_LANES * fan_in + column].lane[neuron % DMNN_F32_LANES],
                    derivative, 2e-3 * fabs(derivative) + (classes ? 2e-3 : 1e-4));
        largest = fmax(largest, fabs(derivative));
    }
    assert_true(largest > 0.05);
    dmnn_backprop_free(backprop);
    dmnn_net_free(net);
    dmnn_data_free(data);
}

TEST(test_vector_kernels_match_the_scalar_neuron_and_its_finite_differences) {
    for (int classes = 0; classes < 2; classes++) {
        check_gradient((dmnn_shape){16, false, 1, {4, 2}}, classes);
        check_gradient((dmnn_shape){16, false, 3, {20, 17, 16, 3}}, classes);
        check_gradient((dmnn_shape){16, false, 2, {300, 5, 18}}, classes);
    }
}

TEST(test_xor_is_learnt_from_any_seed) {
    dmnn_data *data = dmnn_data_new(4, 2, 1, false, &error);
    assert_ok(data);
    data->values[3] = data->values[4] = data->values[6] = data->values[7] = data->targets[1] = data->targets[2] = 1;
    for (uint64_t seed = 0; seed < 6; seed++) {
        dmnn_net *net =
            train_network((dmnn_shape){9, false, 2, {0, 2}}, data, (dmnn_train_options){seed, .epochs = 2000});
        assert_true(evaluate_network(net, data).rms < 0.02);
        dmnn_net_free(net);
    }
    dmnn_data_free(data);
}

TEST(test_a_rare_class_is_not_ignored) {
    dmnn_data *data = create_random_task(1000, 4, 2, true, 3);
    uint32_t rare = 0;
    for (size_t row = 0; row < data->rows; row++)
        rare += data->labels[row] = data->values[4 * row] > 0.7 && data->values[4 * row + 1] > 0.7;
    dmnn_net *net = train_network((dmnn_shape){9, false, 2, {0, 32}}, data, (dmnn_train_options){0});
    assert_in_range(rare, 30, 70);
    assert_true(evaluate_network(net, data).argmax < rare / 10.0 / 2); // ignoring it would cost twice this
    dmnn_net_free(net);
    dmnn_data_free(data);
}

TEST(test_a_deep_network_learns) {
    dmnn_data *data = create_random_task(200, 4, 3, true, 11);
    dmnn_shape shape = {.bits = 9, .layers = 13};
    for (uint32_t layer = 1; layer < shape.layers; layer++)
        shape.size[layer] = 16;
    dmnn_net *net = train_network(shape, data, (dmnn_train_options){.epochs = 40});
    assert_true(evaluate_network(net, data).argmax < 20); // guessing gets 67
    dmnn_net_free(net);
    dmnn_data_free(data);
}

TEST(test_frozen_weights_keep_every_digit) {
    dmnn_data *data = create_random_task(200, 5, 3, true, 4);
    dmnn_random random = dmnn_random_stream(4, 1);
    for (int resume = 0; resume < 2; resume++) {
        dmnn_net *net = dmnn_create_random_network(&(dmnn_shape){8, false, 3, {5, 6, 6, 3}}, &random, &error);
        assert_ok(net);
        enum { SYNAPSES = 36 + 42 + 21 };
        double before[SYNAPSES];
        bool mask[SYNAPSES];
        for (size_t s = 0; s < SYNAPSES; s++) {
            before[s] = net->weights[s];
            mask[s] = s % 5;
        }
        assert_ok(dmnn_train(net, data, &(dmnn_train_options){.mask = mask, .resume = resume}, &error));
        size_t moved = 0;
        for (size_t s = 0; s < SYNAPSES; s++) {
            assert_true(mask[s] || net->weights[s] == before[s]);
            moved += net->weights[s] != before[s];
        }
        assert_true(moved > SYNAPSES / 2);
        dmnn_net_free(net);
    }
    dmnn_data_free(data);
}

TEST(test_result_is_independent_of_thread_count) {
    dmnn_data *data = create_random_task(300, 200, 3, true, 5);
    dmnn_net *nets[2];
    const int threads = omp_get_max_threads();
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(1 + 2 * i);
        nets[i] = train_network((dmnn_shape){6, false, 2, {0, 160}}, data, (dmnn_train_options){.noise = 0.05});
    }
    omp_set_num_threads(threads);
    assert_memory_equal(nets[0]->weights, nets[1]->weights,
                        dmnn_shape_get_synapse_count(&nets[0]->shape) * sizeof(double));
    assert_memory_equal(nets[0]->seeds, nets[1]->seeds, dmnn_shape_get_seed_count(&nets[0]->shape) * sizeof(uint16_t));
    dmnn_net_free(nets[0]);
    dmnn_net_free(nets[1]);
    dmnn_data_free(data);
}

// The same weights under the format's seeds do worse, on patterns that the training never saw.
TEST(test_tuning_lowers_the_error_without_seed_collisions) {
    dmnn_data *data = create_random_task(400, 40, 2, false, 6), *test_data = create_random_task(400, 40, 2, false, 7);
    for (uint32_t bits = 4; bits <= 8; bits++) {
        dmnn_net *net =
            train_network((dmnn_shape){bits, bits % 2, 2, {0, 6}}, data, (dmnn_train_options){.epochs = 80});
        assert_int_equal(count_seed_collisions(net), 0);
        const double tuned = evaluate_network(net, test_data).rms;
        assert_ok(dmnn_store_default_seeds(net, &error));
        assert_true(tuned < evaluate_network(net, test_data).rms);
        dmnn_net_free(net);
    }
    dmnn_data_free(data);
    dmnn_data_free(test_data);
}

// The search computes the counts incrementally, and they must equal the engine's.
TEST(test_seed_search_counts_match_the_engine_for_every_source) {
    enum { PATTERNS = DMNN_SEED_BLOCK, INPUTS = 19, NEURONS = 3, TARGET_COUNT = 5 };
    for (uint32_t trial = 0; trial < 8 * DMNN_SOURCE_COUNT; trial++) {
        const uint32_t bits = 4 + trial % 8;
        const dmnn_shape shape = {bits, bits % 3 == 0, 1, {INPUTS, NEURONS}, .source = trial / 8};
        dmnn_train_context training = {.options = &(dmnn_train_options){0}, .random = dmnn_random_stream(8, bits)};
        training.net = dmnn_create_random_network(&shape, &training.random, &error);
        uint16_t *codes = dmnn_create_random_patterns(&shape, PATTERNS, &training.random, &error),
                 inputs[INPUTS * PATTERNS];
        dmnn_minibatch *minibatch = dmnn_minibatch_new(&shape, PATTERNS, &error);
        assert_ok(training.net && codes && minibatch);
        int16_t errors[NEURONS * PATTERNS];
        for (size_t i = 0; i < DMNN_ARRAY_SIZE(inputs); i++)
            inputs[i % INPUTS * PATTERNS + i / INPUTS] = minibatch->inputs[i] = codes[i];
        for (size_t i = 0; i < DMNN_ARRAY_SIZE(errors); i++)
            errors[i] = TARGET_COUNT;
        assert_ok(dmnn_search_seeds(&training, &(dmnn_seed_search){1, PATTERNS, inputs, errors, 4, 2, 0}, &error));
        assert_ok(dmnn_minibatch_run_engine(minibatch, &training, &error));
        for (size_t i = 0; i < DMNN_ARRAY_SIZE(errors); i++)
            assert_int_equal(TARGET_COUNT - errors[i % NEURONS * PATTERNS + i / NEURONS], minibatch->batch.counts[i]);
        free(minibatch);
        free(codes);
        dmnn_net_free(training.net);
    }
}

TEST(test_noise_flips_its_fraction_of_every_input) {
    enum { PATTERNS = 20000 };
    const uint16_t codes[] = {0, 55, 255};
    dmnn_net net = {.shape = {9, false, 1, {3, 1}}};
    dmnn_train_context training = {&net,
                                   &(dmnn_data){.rows = 1},
                                   &(dmnn_train_options){.noise = 0.2},
                                   .codes = (dmnn_nonzero_code[]){{1, 55}, {2, 255}},
                                   .row_offsets = (size_t[]){0, 2},
                                   .row_count = 1,
                                   .row_order = (uint32_t[1]){0}};
    dmnn_minibatch *minibatch = dmnn_minibatch_new(&net.shape, PATTERNS, &error);
    assert_ok(minibatch);
    dmnn_minibatch_sample(minibatch, &training);
    for (size_t input = 0; input < 3; input++) {
        double flips = 0;
        for (size_t p = 0; p < PATTERNS; p++)
            flips += minibatch->inputs[3 * p + input] == 255 - codes[input];
        assert_near(flips / PATTERNS, 0.2, 4 * sqrt(0.2 * 0.8 / PATTERNS));
    }
    free(minibatch);
}

typedef struct {
    const char *stage;
    volatile sig_atomic_t flag;
} cancellation;

// The seed search may report only its start.
static void cancel_halfway(void *context, const char *stage, size_t done, size_t total) {
    cancellation *request = context;
    if (stage && strcmp(stage, request->stage) == 0 && (2 * done >= total || strcmp(stage, "choosing seeds") == 0))
        request->flag = 1;
    else
        assert_true(!stage || !request->flag);
}

TEST(test_cancelling_in_any_stage_keeps_a_trained_network) {
    dmnn_data *data = create_random_task(500, 4, 3, true, 9);
    const char *stages[] = {"training", "choosing seeds", "fine-tuning"};
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(stages); i++) {
        cancellation request = {stages[i], 0};
        const dmnn_train_options options = {
            .epochs = 80, .progress = &(dmnn_progress){cancel_halfway, &request}, .cancel_flag = &request.flag};
        dmnn_net *net = train_network((dmnn_shape){7, false, 2, {0, 8}}, data, options);
        assert_true(request.flag);
        assert_true(evaluate_network(net, data).argmax < 20); // guessing gets 67
        assert_int_equal(count_seed_collisions(net), 0);
        dmnn_net_free(net);
    }
    dmnn_data_free(data);
}

TEST(test_incompatible_networks_are_rejected) {
    dmnn_data *data = create_random_task(4, 3, 2, true, 10);
    dmnn_net net = {.shape = {9, false, 1, {3, 1}}};
    assert_refused(dmnn_train(&net, data, &(dmnn_train_options){0}, &error), "2 targets, but the network has 1");
    net = (dmnn_net){.shape = {9, false, 1, {3, 2}}, .sigmoid = true};
    assert_refused(dmnn_train(&net, data, &(dmnn_train_options){0}, &error), "sigmoid");
    dmnn_data_free(data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_vector_kernels_match_the_scalar_neuron_and_its_finite_differences),
        cmocka_unit_test(test_xor_is_learnt_from_any_seed),
        cmocka_unit_test(test_a_rare_class_is_not_ignored),
        cmocka_unit_test(test_a_deep_network_learns),
        cmocka_unit_test(test_frozen_weights_keep_every_digit),
        cmocka_unit_test(test_result_is_independent_of_thread_count),
        cmocka_unit_test(test_tuning_lowers_the_error_without_seed_collisions),
        cmocka_unit_test(test_seed_search_counts_match_the_engine_for_every_source),
        cmocka_unit_test(test_noise_flips_its_fraction_of_every_input),
        cmocka_unit_test(test_cancelling_in_any_stage_keeps_a_trained_network),
        cmocka_unit_test(test_incompatible_networks_are_rejected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
