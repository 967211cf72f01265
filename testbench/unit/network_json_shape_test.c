// Version 2 of the network file. DMNN_FUZZ_ROUNDS makes the fuzz test longer.
#include <jansson.h>

#include "model/eval/evaluate.h"
#include "model/network/random_network.h"
#include "model/util/file_buffer.h"
#include "testbench/support/files.h"

static dmnn_error error;

// Every key of version 2, as the writer lays it out. Never edit it: it pins the format.
static const char pinned_network[] =
    "{\n"
    "  `format`: `dmnn`, `version`: 2, `bits`: 5, `lfsr`: `shared`, `source`: `sobol`, `neuron`: `sum`, "
    "`input_shape`: [6, 7, 1],\n"
    "  `layers`: [\n"
    "    {`kernel`: 2, `stride`: 2, `padding`: 1, `shift`: 1, `offset`: 0, `weights`: [\n"
    "      [1, 0.5, -1, 0.25, 0]],\n"
    "     `seeds`: [1, 2, 3, 4, 5],\n"
    "     `input_seeds`: [6, 7, 8, 9]},\n"
    "    {`pool`: 3},\n"
    "    {`shift`: 0, `offset`: 15, `weights`: [\n"
    "      [-0.5, 0],\n"
    "      [1, -1]],\n"
    "     `seeds`: [10, 11],\n"
    "     `input_seeds`: [12]}]\n"
    "}\n";

static dmnn_net *read_text(const char *text) {
    dmnn_net *net = dmnn_net_read(write_text_file("in.json", text), &error);
    assert_ok(net);
    return net;
}

static bool file_contains(const char *path, const char *text) {
    dmnn_file_buffer file;
    assert_ok(dmnn_file_buffer_read(&file, path, &error));
    const bool found = memmem(file.bytes, file.size, text, strlen(text));
    dmnn_file_buffer_release(&file);
    return found;
}

TEST(test_pinned_file_keeps_its_meaning_and_layout) {
    dmnn_net *net = read_text(pinned_network);
    const dmnn_shape *shape = &net->shape;
    assert_string_equal(dmnn_shape_to_string(shape).text, "6x7x1,conv1x2s2,pool3,2");
    assert_true(shape->shared && shape->source == DMNN_SOURCE_SOBOL && shape->neuron == DMNN_NEURON_SUM);
    assert_memory_equal(shape->scale + 1, ((dmnn_layer_scale[]){{1, 0}, {0, 15}}), 2 * sizeof *shape->scale);
    assert_memory_equal(net->seeds, ((uint16_t[]){1, 2, 3, 4, 5, 10, 11, 10, 11, 6, 7, 8, 9, 12}),
                        14 * sizeof *net->seeds);
    assert_ok(dmnn_net_write(net, "out.json", &error));
    char expected[sizeof pinned_network];
    for (size_t i = 0; i < sizeof expected; i++)
        expected[i] = (char)(pinned_network[i] == '`' ? '"' : pinned_network[i]);
    assert_true(file_contains("out.json", expected));
    dmnn_net_free(net);
}

#define NETWORK(version, keys, layers) \
    "{`format`: `dmnn`, `version`: " #version ", `bits`: 7, " keys "`layers`: [" layers "]}"
#define IMAGE_NETWORK(layers) NETWORK(2, "`input_shape`: [4, 4, 1], ", layers)
#define WEIGHTS "`weights`: [[1, 0]]"
#define DENSE "{" WEIGHTS "}"

TEST(test_explicit_defaults_are_written_as_version_1) {
    dmnn_net *net =
        read_text(NETWORK(2, "`source`: `lfsr`, `neuron`: `or`, ", "{`pool`: 1}, {`shift`: 0, " WEIGHTS "}"));
    assert_ok(dmnn_net_write(net, "out.json", &error));
    assert_true(file_contains("out.json", "\"version\": 1, \"bits\": 7,\n"));
    dmnn_net_free(net);
}

TEST(test_consecutive_pools_multiply) {
    dmnn_net *net = read_text(IMAGE_NETWORK("{`kernel`: 1, " WEIGHTS "}, {`pool`: 2}, {`pool`: 2}, " DENSE));
    assert_string_equal(dmnn_shape_to_string(&net->shape).text, "4x4x1,conv1x1,pool4,1");
    dmnn_net_free(net);
}

TEST(test_invalid_keys_are_refused_by_name) {
    static const char *const cases[][2] = {
        {NETWORK(1, "`neuron`: `or`, ", DENSE), "the key \"neuron\" needs \"version\": 2"},
        {NETWORK(1, "`source`: `sobol`, ", DENSE), "the key \"source\" needs \"version\": 2"},
        {NETWORK(1, "`input_shape`: [1, 1, 1], ", DENSE), "the key \"input_shape\" needs \"version\": 2"},
        {NETWORK(1, "", DENSE ", {`shift`: 0, " WEIGHTS "}"), "layer 2: the key \"shift\" needs \"version\": 2"},
        {NETWORK(1, "", "{`pool`: 2}, " DENSE), "layer 1: the key \"pool\" needs \"version\": 2"},
        {NETWORK(2, "`neuron`: `and`, ", DENSE), "\"neuron\" must be \"or\" or \"sum\""},
        {NETWORK(2, "`source`: 1, ", DENSE), "\"source\" must be \"lfsr\", \"single-lfsr\" or \"sobol\""},
        {NETWORK(2, "`neuron`: `sum`, `activation`: `sigmoid`, ", DENSE), "takes no \"neuron\""},
        {NETWORK(2, "", "{`shift`: 1, " WEIGHTS "}"), "layer 1: only sum neurons have a shift"},
        {NETWORK(2, "`neuron`: `sum`, ", "{`shift`: 16, " WEIGHTS "}"), "layer 1: shift 16 is outside 0 to 15"},
        {NETWORK(2, "`neuron`: `sum`, ", "{`offset`: 64, " WEIGHTS "}"), "layer 1: offset 64 is outside 0 to 63"},
        {NETWORK(2, "`neuron`: `sum`, ", "{`offset`: -1, " WEIGHTS "}"), "\"offset\" must be a non-negative integer"},
        {NETWORK(2, "`input_shape`: [4, 4], ", DENSE), "three positive integers"},
        {NETWORK(2, "`input_shape`: [0, 0, 0], ", DENSE), "three positive integers"},
        {NETWORK(2, "`input_shape`: [65536, 65536, 1], ", DENSE), "a map has 1 to 1048576"},
        {NETWORK(2, "", "{`kernel`: 1, " WEIGHTS "}, " DENSE), "layer 1: convolution and pooling need an input shape"},
        {IMAGE_NETWORK("{`kernel`: 0, " WEIGHTS "}, " DENSE), "layer 1: kernel 0 is outside"},
        {IMAGE_NETWORK("{`kernel`: 5, " WEIGHTS "}, " DENSE), "layer 1: kernel 5 is larger than its 4x4 input map"},
        {IMAGE_NETWORK("{`kernel`: 4, " WEIGHTS "}, " DENSE), "layer 1: filter 0: \"weights\": 2 numbers, but 17"},
        {IMAGE_NETWORK("{`stride`: 1, " WEIGHTS "}"), "layer 1: \"stride\" and \"padding\" need a \"kernel\""},
        {IMAGE_NETWORK("{`pool`: 4, " WEIGHTS "}"), "layer 1: \"pool\" must be the only key"},
        {IMAGE_NETWORK("{`pool`: 0}, " DENSE), "layer 1: pool 0 is outside 1 to 255"},
        {IMAGE_NETWORK("{`pool`: 2}, {`pool`: 2147483648}, " DENSE), "pool 4294967296 is outside"},
        {IMAGE_NETWORK(DENSE ", {`pool`: 2}, " DENSE), "layer 2: a pool cannot follow a dense layer"},
        {IMAGE_NETWORK(DENSE ", {`pool`: 2}"), "layer 2: the last layer must be dense, not a pool"},
        {IMAGE_NETWORK("{`pool`: 4}, {`implanted`: [0], " WEIGHTS "}"), "\"implanted\" does not support convolution"},
    };
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++)
        assert_refused(dmnn_net_read(write_text_file("n.json", cases[i][0]), &error), cases[i][1]);
}

static dmnn_net *draw_network(uint32_t round, uint32_t max_side, dmnn_random *random) {
    dmnn_shape shape = {DMNN_MIN_BITS + round % 5, round / 6 % 2, 2, {3, 2, 2}, round % DMNN_SOURCE_COUNT,
                        round % DMNN_NEURON_COUNT};
    if (round % 7)
        dmnn_draw_convolutional_shape(&shape, max_side, random);
    dmnn_net *net = dmnn_create_random_network(&shape, random, &error);
    assert_ok(net);
    return net;
}

static void expect_round_trip(const dmnn_net *net) {
    remove("out.json");
    dmnn_net *copy = dmnn_net_write(net, "out.json", &error) ? dmnn_net_read("out.json", &error) : NULL;
    assert_ok(copy);
    assert_memory_equal(&copy->shape, &net->shape, sizeof net->shape);
    assert_memory_equal(copy->weights, net->weights, dmnn_shape_get_synapse_count(&net->shape) * sizeof *net->weights);
    if (net->seeds)
        assert_memory_equal(copy->seeds, net->seeds, dmnn_shape_get_seed_count(&net->shape) * sizeof *net->seeds);
    dmnn_net_free(copy);
}

TEST(test_random_networks_round_trip) {
    dmnn_random random = dmnn_random_stream(1, 0);
    for (uint32_t round = 0; round < 42; round++) {
        dmnn_net *net = draw_network(round, 7, &random);
        expect_round_trip(net);
        dmnn_net_free(net);
    }
}

static json_t *draw_value(dmnn_random *random) {
    static const char *const values[] = {"-1",   "0.5",   "15",         "16",         "255",       "256",
                                         "1024", "65536", "2147483648", "4294967295", "1e300",     "null",
                                         "[]",   "{}",    "\"sum\"",    "\"sobol\"",  "[1, 1, 1]", "{\"pool\": 2}"};
    if (dmnn_random_below(random, 3))
        return json_integer(dmnn_random_below(random, 6));
    return json_loads(values[dmnn_random_below(random, DMNN_ARRAY_SIZE(values))], JSON_DECODE_ANY, NULL);
}

// Byte mutations rarely leave valid JSON, so this changes one key or element, and reaches the checks behind the parser.
static void mutate_document(json_t *root, dmnn_random *random) {
    static const char *const root_keys[] = {"version", "bits", "lfsr", "source", "neuron", "input_shape"},
                             *const layer_keys[] = {"shift",   "offset", "kernel", "stride",
                                                    "padding", "pool",   "weights"};
    json_t *layers = json_object_get(root, "layers"), *value = draw_value(random);
    const size_t index = dmnn_random_below(random, (uint32_t)json_array_size(layers) + 1);
    const char *root_key = root_keys[dmnn_random_below(random, DMNN_ARRAY_SIZE(root_keys))],
               *layer_key = layer_keys[dmnn_random_below(random, DMNN_ARRAY_SIZE(layer_keys))];
    switch (dmnn_random_below(random, 10)) {
    case 0:
        json_object_set(root, root_key, value);
        break;
    case 1:
        json_object_del(root, root_key);
        break;
    case 2:
        json_array_set(json_object_get(root, "input_shape"), dmnn_random_below(random, 3), value);
        break;
    case 3:
        json_array_remove(layers, index);
        break;
    case 4:
        json_array_insert_new(layers, index, json_pack("{s:O}", "pool", value));
        break;
    case 5:
        json_array_insert(layers, index, value);
        break;
    case 6:
        json_object_del(json_array_get(layers, index), layer_key);
        break;
    default:
        json_object_set(json_array_get(layers, index), layer_key, value);
    }
    json_decref(value);
}

static void expect_engines_agree(const dmnn_net *net) {
    dmnn_data *data = dmnn_data_new(1, net->shape.size[0], 0, false, &error);
    assert_ok(data);
    for (size_t i = 0; i < net->shape.size[0]; i++)
        data->values[i] = (double)(i % 5) / 4;
    dmnn_image *image = dmnn_image_compile(net, DMNN_MIN_BITS, &error);
    dmnn_engine *reference = image ? dmnn_reference_open(image, &error) : NULL;
    assert_ok(reference);
    uint16_t *expected = dmnn_run_data(reference, net, data, DMNN_MIN_BITS, &error),
             *actual = dmnn_run_hardware(net, data, DMNN_MIN_BITS, NULL, NULL, &error);
    double *values = dmnn_run_ideal(net, data, 0, &error);
    assert_ok(expected && actual && values);
    assert_memory_equal(actual, expected, dmnn_outputs(&net->shape) * sizeof *actual);
    assert_near(values[0], 0.5, 0.5);
    free(expected);
    free(actual);
    free(values);
    dmnn_engine_close(reference);
    dmnn_image_free(image);
    dmnn_data_free(data);
}

static json_t *draw_document(uint32_t round, dmnn_random *random) {
    dmnn_net *net = draw_network(round, 4, random);
    if (round % 4) { // without seeds, more mutants stay valid
        free(net->seeds);
        net->seeds = NULL;
    }
    remove("original.json");
    assert_ok(dmnn_net_write(net, "original.json", &error));
    dmnn_net_free(net);
    return json_load_file("original.json", 0, NULL);
}

TEST(test_mutated_files_are_refused_or_run) {
    enum { MUTANTS_PER_DOCUMENT = 20 };
    const char *setting = getenv("DMNN_FUZZ_ROUNDS");
    const uint32_t round_count = setting ? (uint32_t)strtoul(setting, NULL, 10) : 600;
    dmnn_random random = dmnn_random_stream(2, 0);
    uint32_t accepted_count = 0;
    json_t *original = NULL;
    for (uint32_t round = 0; round < round_count; round++) {
        if (round % MUTANTS_PER_DOCUMENT == 0) {
            json_decref(original);
            original = draw_document(round / MUTANTS_PER_DOCUMENT, &random);
        }
        json_t *mutant = json_deep_copy(original);
        for (uint32_t i = 0; i <= round % 3; i++)
            mutate_document(mutant, &random);
        char *text = json_dumps(mutant, 0);
        dmnn_net *net = dmnn_net_read(write_text_file("mutant.json", text), &error);
        assert_ok(net || strstr(error.message, "mutant.json: "));
        if (net) {
            expect_round_trip(net);
            expect_engines_agree(net);
            accepted_count++;
        }
        dmnn_net_free(net);
        free(text);
        json_decref(mutant);
    }
    json_decref(original);
    assert_in_range(accepted_count, round_count / 10, round_count * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pinned_file_keeps_its_meaning_and_layout),
        cmocka_unit_test(test_explicit_defaults_are_written_as_version_1),
        cmocka_unit_test(test_consecutive_pools_multiply),
        cmocka_unit_test(test_invalid_keys_are_refused_by_name),
        cmocka_unit_test(test_random_networks_round_trip),
        cmocka_unit_test(test_mutated_files_are_refused_or_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
