// Removing dead units from a pruned network.
#include "model/transform/prune.h"
#include "model/util/random.h"
#include "testbench/support/unit.h"

static dmnn_net *create_sparse_network(dmnn_random *random) {
    dmnn_error error;
    dmnn_shape shape = {.bits = 9, .layers = 1 + dmnn_random_below(random, 4)};
    for (uint32_t layer = 0; layer <= shape.layers; layer++)
        shape.size[layer] = 1 + dmnn_random_below(random, 6);
    shape.neuron = dmnn_random_below(random, DMNN_NEURON_COUNT);
    for (uint32_t layer = 1; shape.neuron == DMNN_NEURON_SUM && layer <= shape.layers; layer++)
        shape.scale[layer] = (dmnn_layer_scale){dmnn_random_below(random, 3), dmnn_random_below(random, 200)};
    dmnn_net *net = dmnn_net_new(&shape, &error);
    assert_ok(net);
    net->sigmoid = shape.neuron == DMNN_NEURON_OR && dmnn_random_below(random, 2);
    for (size_t s = 0; s < dmnn_shape_get_synapse_count(&shape); s++)
        net->weights[s] = dmnn_random_below(random, 3) ? 0 : 2 * dmnn_random_unit(random) - 1;
    return net;
}

static void assert_same_outputs(const dmnn_net *a, const dmnn_net *b, dmnn_random *random) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_new(8, dmnn_net_get_raw_input_count(a), 0, false, &error);
    assert_ok(data);
    for (size_t i = 0; i < data->rows * data->inputs; i++)
        data->values[i] = dmnn_random_unit(random);
    double *original_outputs = dmnn_run_ideal(a, data, 0, &error),
           *compacted_outputs = dmnn_run_ideal(b, data, 0, &error);
    assert_ok(original_outputs && compacted_outputs);
    for (size_t i = 0; i < data->rows * dmnn_outputs(&a->shape); i++)
        assert_near(original_outputs[i], compacted_outputs[i], 1e-12);
    free(original_outputs);
    free(compacted_outputs);
    dmnn_data_free(data);
}

static void assert_every_unit_has_fan_out(const dmnn_net *net) {
    for (uint32_t layer = 0; layer < net->shape.layers; layer++)
        for (uint32_t unit = 0; net->shape.size[layer] > 1 && unit < net->shape.size[layer]; unit++) {
            bool has_fan_out = false;
            for (uint32_t neuron = 0; neuron < net->shape.size[layer + 1]; neuron++)
                has_fan_out |= dmnn_net_get_neuron_weights(net, layer + 1, neuron)[unit] != 0;
            assert_true(has_fan_out);
        }
}

TEST(test_removing_dead_units_changes_no_output) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        dmnn_error error;
        dmnn_random random = dmnn_random_stream(seed, 0);
        dmnn_net *net = create_sparse_network(&random), *compacted = dmnn_remove_dead_units(net, &error);
        assert_ok(compacted);
        assert_same_outputs(net, compacted, &random);
        assert_every_unit_has_fan_out(compacted);
        dmnn_net_free(compacted);
        dmnn_net_free(net);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_removing_dead_units_changes_no_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
