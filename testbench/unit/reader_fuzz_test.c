// Seeded mutations of every kind of file. Each is refused with its name, or reads into a valid data set or network.
// DMNN_FUZZ_ROUNDS makes the run longer.
#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/support/files.h"

enum { CAPACITY = 4096 };

typedef struct {
    const char *path;     // where the mutant goes
    const char *data;     // the file to read: that, or another which leads to it
    const char *original; // with ` for "
    size_t size;
    dmnn_data_options options;
} seed_file;

#define BYTES(text) text, sizeof(text) - 1
#define IMAGES "\0\0\x08\x03\0\0\0\x03\0\0\0\x01\0\0\0\x02\0\xff\x33\x66\xff\xff"
#define NPY_START "\x93NUMPY\x01\0\x37\0"
#define GZIPPED \
    "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x33\xd4\x49\xe4\x32\xd2\x49\xe2\x02\x00\xa9\x74\x2b\x71\x08\x00\x00\x00"

static const seed_file seeds[] = {
    {"d.csv", "d.csv", BYTES("Title\n,size,colour,label\n0,1.5,red,a\n1,?,`blue`,b\r\n2,-3e2,red,a\n3,4,,c\n"), {0}},
    {"d.csv", "d.csv", BYTES("a;b;y;z\n1,5;2;3;0,25\n4;5;-6;1\n7;8;9;0\n"), {.targets = 2}},
    {"d.csv", "d.csv", BYTES("x 1 2\ny 3 4\nx 5 6\n"), {.class_column = "1"}},
    {"d.csv", "d.csv", BYTES("1\t2\n3\t4\n"), {.class_optional = true, .limit = 1}},
    {"d.csv",
     "d.csv",
     BYTES("# no;p;a;b\n1;1.050 $;1;0\n2;770;0;1\n3;-;0;1\n4;(5);1;0\nTotal;1815;2;2\n"),
     {.one_hot = 2}},
    {"d.csv",
     "d.csv",
     BYTES("x k c\nr1 1 Aa 1.10\nr2 nan aa 1.1\nr3 9e9 AA 2\n"),
     {.class_column = "c", .ignore_columns = "x"}},
    {"y.npy",
     "x.npy",
     BYTES(NPY_START "{'descr':'<U1','fortran_order':False,'shape':(2,)}     a\0\0\0b\0\0\0"),
     {.labels = "y.npy"}},
    {"x.npy",
     "x.npy",
     BYTES(NPY_START "{'descr':'>i2','fortran_order':True,'shape':(2,1,2)}   \0\1\0\2\xff\3\0\4"),
     {.labels = "y.npy"}},
    {"d.gz", "d.gz", BYTES(GZIPPED), {0}},
    {"d.train", "d.train", BYTES("3 2 2\n0 1\n1 0\n0.5 -1\n0 1\n1 1\n1 0\n"), {0}},
    {"d.cnf", "d.pat", BYTES("100000\n010000\n110001\n010000\n001101\n000001\n"), {0}},
    {"d.pat", "d.pat", BYTES("0 1 0 0\n0.55 1\n1 1 0 0 0.45 1\n"), {0}},
    {"labels", "images", BYTES("\0\0\x08\x01\0\0\0\x03\x0a\x02\x0a"), {.labels = "labels"}},
    {"images", "images", BYTES(IMAGES), {.labels = "labels"}},
    {"n.json", NULL, BYTES(PINNED_CLASSIFIER), {0}},
    {"n.json", NULL, BYTES(PINNED_REGRESSOR), {0}},
};

static size_t splice(char *bytes, size_t size, size_t offset, size_t removed, const char *insert, size_t length) {
    if (size + length > CAPACITY)
        return size;
    memmove(bytes + offset + length, bytes + offset + removed, size - offset - removed);
    memcpy(bytes + offset, insert, length);
    return size + length - removed;
}

static size_t mutate(const seed_file *seed, char *bytes, size_t size, dmnn_random *random) {
    static const char *const tokens[] = {"0",  "1",  "2",  "-",    ",", ";",  "\n",    " ",     "`",          "?",
                                         "[]", "{}", "id", "null", "#", "\t", "65535", "1e308", "4294967295", "1e-320"};
    const size_t offset = dmnn_random_below(random, (uint32_t)size + 1);
    const size_t span = dmnn_random_below(random, (uint32_t)DMNN_MIN(size - offset, 24) + 1);
    const size_t from = dmnn_random_below(random, (uint32_t)seed->size);
    const char *token = tokens[dmnn_random_below(random, DMNN_ARRAY_SIZE(tokens))];
    const char byte = (char)dmnn_random_next(random);
    switch (dmnn_random_below(random, 6)) {
    case 0:
        return splice(bytes, size, offset, span, "", 0);
    case 1:
        return splice(bytes, size, offset, offset < size, &byte, 1);
    case 2:
        return splice(bytes, size, offset, 0, seed->original + from, DMNN_MIN(span, seed->size - from));
    case 3:
        return splice(bytes, size, offset, 0, token, strlen(token));
    default:
        return splice(bytes, size, offset, offset < size, token, strlen(token));
    }
}

static void write_mutant(const seed_file *seed, uint32_t mutations, dmnn_random *random) {
    char bytes[CAPACITY];
    size_t size = seed->size;
    memcpy(bytes, seed->original, size);
    for (uint32_t i = 0; i < mutations; i++)
        size = mutate(seed, bytes, size, random);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(bytes[i] == '`' ? '"' : bytes[i]);
    write_file(seed->path, bytes, size);
}

static void check_stages(const dmnn_net *net, const dmnn_data *data) {
    dmnn_error error;
    dmnn_data *staged = dmnn_data_staged(net, data, &error);
    assert_ok(staged || net->exact);
    for (size_t i = 0; staged && i < staged->rows * staged->inputs; i++)
        assert_true(staged->values[i] >= 0 && staged->values[i] <= 1);
    for (size_t row = 0; data->labels && row < data->rows; row++)
        assert_true(data->labels[row] < dmnn_outputs(&net->shape));
    dmnn_data_free(staged);
}

static bool try_net(const char *path) {
    dmnn_error error;
    dmnn_net *net = dmnn_net_read(path, &error);
    if (!net) {
        assert_non_null(strstr(error.message, path));
        return false;
    }
    assert_ok(dmnn_net_write(net, "/dev/null", &error));
    dmnn_data *data = dmnn_data_new(2, dmnn_net_get_raw_input_count(net), 0, false, &error);
    check_stages(net, data);
    dmnn_data_free(data);
    dmnn_net_free(net);
    return true;
}

// Returns the network that the file would train, if `net` is NULL. That network must be valid.
static dmnn_net *try_data(const seed_file *seed, const dmnn_net *net, size_t *accepted_count) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_read(seed->data, &seed->options, net, &error);
    if (!data) {
        assert_ok(strstr(error.message, seed->data) || strstr(error.message, seed->path) ||
                  strstr(error.message, "labels") || strstr(error.message, "y.npy"));
        return NULL;
    }
    ++*accepted_count;
    dmnn_net *fitted = NULL;
    if (!net && data->outputs)
        assert_ok((net = fitted = dmnn_net_for_data(data, &(dmnn_shape){.bits = 9, .layers = 1}, &error)) &&
                  dmnn_net_write(fitted, "/dev/null", &error));
    if (net)
        check_stages(net, data);
    dmnn_data_free(data);
    return fitted;
}

TEST(test_mutated_files_are_refused_or_valid) {
    const char *requested_rounds = getenv("DMNN_FUZZ_ROUNDS");
    const size_t rounds = requested_rounds ? strtoul(requested_rounds, NULL, 10) : 200;
    size_t accepted_count = 0;
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(seeds); i++)
        write_mutant(&seeds[i], 0, NULL);
    for (const seed_file *seed = seeds; seed < seeds + DMNN_ARRAY_SIZE(seeds); seed++) {
        dmnn_random random = dmnn_random_stream(1, (uint64_t)(seed - seeds));
        dmnn_net *trained = NULL;
        for (size_t round = 0; round < rounds; round++) {
            write_mutant(seed, round % 4, &random);
            if (!seed->data) {
                accepted_count += try_net(seed->path);
                continue;
            }
            if (trained)
                try_data(seed, trained, &accepted_count);
            dmnn_net_free(trained);
            trained = try_data(seed, NULL, &accepted_count);
            assert_true(trained || round || seed->options.class_optional); // the original is valid
        }
        dmnn_net_free(trained);
        write_mutant(seed, 0, NULL);
    }
    assert_true(accepted_count > rounds * DMNN_ARRAY_SIZE(seeds) / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_mutated_files_are_refused_or_valid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
