// Small files for the readers' tests, written in the test's own directory.
#ifndef DMNN_SUPPORT_FILES_H
#define DMNN_SUPPORT_FILES_H

#include <stdio.h>

#include "model/dataset/dataset.h"
#include "model/dataset/encode.h"
#include "model/dataset/fit_preprocessing.h"
#include "model/dataset/split.h"
#include "model/dataset/summary.h"
#include "model/io/dataset_reader.h"
#include "testbench/support/unit.h"

static inline const char *write_file(const char *path, const void *bytes, size_t size) {
    remove(path); // truncating instead makes some file systems wait for the disk
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

// JSON is easier to read in C with ` for ".
static inline const char *write_text_file(const char *path, const char *text) {
    char *copy = strdup(text);
    for (char *quote = copy; (quote = strchr(quote, '`'));)
        *quote = '"';
    write_file(path, copy, strlen(copy));
    free(copy);
    return path;
}

// Inputs and then targets of every row.
static inline void assert_data(const dmnn_data *data, size_t rows, uint32_t inputs, uint32_t outputs,
                               const double *expected) {
    assert_int_equal(data->rows, rows);
    assert_int_equal(data->inputs, inputs);
    assert_int_equal(data->outputs, outputs);
    for (size_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < inputs; i++)
            assert_near(dmnn_data_input(data, row, i), *expected++, 1e-12);
        for (uint32_t k = 0; k < outputs; k++)
            assert_near(dmnn_data_target(data, row, k), *expected++, 1e-12);
    }
}

static inline dmnn_data *read_data_or_fail(const char *path, dmnn_data_options options, const dmnn_net *net) {
    dmnn_error error;
    dmnn_data *data = dmnn_data_read(path, &options, net, &error);
    assert_ok(data);
    return data;
}

// An untrained network for the data, as it comes back from its file.
static inline dmnn_net *fit_network_or_fail(const dmnn_data *data) {
    dmnn_error error;
    dmnn_net *net = dmnn_net_for_data(data, &(dmnn_shape){.bits = 9, .layers = 1}, &error);
    assert_ok(net && dmnn_net_write(net, "fitted.json", &error));
    dmnn_net_free(net);
    assert_ok(net = dmnn_net_read("fitted.json", &error));
    return net;
}

// Reads `text` as a table, and compares it as assert_data does.
static inline void assert_table(const char *text, dmnn_data_options options, const dmnn_net *net, size_t rows,
                                uint32_t inputs, uint32_t outputs, const double *expected) {
    dmnn_data *data = read_data_or_fail(write_text_file("d.csv", text), options, net);
    assert_data(data, rows, inputs, outputs, expected);
    dmnn_data_free(data);
}

static inline void assert_table_refused(const char *text, dmnn_data_options options, const dmnn_net *net,
                                        const char *cause) {
    dmnn_error error;
    assert_refused(dmnn_data_read(write_text_file("d.csv", text), &options, net, &error), cause);
}

static inline dmnn_net *fit_network_to_table(const char *text, dmnn_data_options options) {
    dmnn_data *data = read_data_or_fail(write_text_file("train.csv", text), options, NULL);
    dmnn_net *net = fit_network_or_fail(data);
    dmnn_data_free(data);
    return net;
}

#define NO_OPTIONS ((dmnn_data_options){0})

// Version 1 of the network file, every key of it between the two, as the writer lays it out. Never edit these: files
// like them are in users' hands.
#define PINNED_CLASSIFIER \
    "{\n" \
    "  `format`: `dmnn`, `version`: 1, `bits`: 6, `exact`: true,\n" \
    "  `columns`: [\n" \
    "    {`name`: `size`, `fill`: 2.5},\n" \
    "    {`name`: `colour`, `words`: [`blue`, `red`]}],\n" \
    "  `stages`: [\n" \
    "    {`kind`: `scale`, `inputs`: 3,\n" \
    "     `low`: [-1, 0, 0],\n" \
    "     `high`: [7, 1, 1]},\n" \
    "    {`kind`: `lut`, `inputs`: 3, `levels`: 2,\n" \
    "     `from`: [\n" \
    "      [0, 2]],\n" \
    "     `tables`: [\n" \
    "      [0, 0.25, 0.5, 1]]},\n" \
    "    {`kind`: `square`, `inputs`: 4},\n" \
    "    {`kind`: `delay`, `inputs`: 8, `steps`: 1},\n" \
    "    {`kind`: `threshold`, `inputs`: 16, `units`: 2},\n" \
    "    {`kind`: `select`, `inputs`: 32, `keep`: [6, 24]}],\n" \
    "  `class_column`: `kind`,\n" \
    "  `class_after`: 0,\n" \
    "  `classes`: [`a \\`b\\``, `\xc3\xa9`],\n" \
    "  `layers`: [\n" \
    "    {`weights`: [\n" \
    "      [1, -1, 0.1]],\n" \
    "     `seeds`: [\n" \
    "      [1, 2, 3]],\n" \
    "     `input_seeds`: [8, 9]},\n" \
    "    {`weights`: [\n" \
    "      [0.30000000000000004, 0],\n" \
    "      [-1e-09, 0.5]],\n" \
    "     `seeds`: [\n" \
    "      [4, 5],\n" \
    "      [6, 7]],\n" \
    "     `input_seeds`: [31]}]\n" \
    "}\n"
#define PINNED_REGRESSOR \
    "{\n" \
    "  `format`: `dmnn`, `version`: 1, `bits`: 9, `lfsr`: `shared`, `activation`: `sigmoid`,\n" \
    "  `targets`: [\n" \
    "    {`name`: `y`, `low`: -5, `high`: 15},\n" \
    "    {`name`: `z`}],\n" \
    "  `layers`: [\n" \
    "    {`weights`: [\n" \
    "      [7.5, -20],\n" \
    "      [0, 1]],\n" \
    "     `seeds`: [10, 255],\n" \
    "     `input_seeds`: [3]}]\n" \
    "}\n"

#endif
