// The network as a C header, and the host program's test vectors.
#include <ctype.h>

#include "model/util/macros.h"
#include "model/util/string.h"
#include "sim/driver/image_loader.h"
#include "sim/export/generators.h"
#include "sim/export/integer_generator.h"

static void print_double(FILE *stream, double x) {
    fputs(dmnn_format_double(x).text, stream);
}

// The inside of a string literal. A question mark could start a trigraph.
static void print_escaped(FILE *stream, const char *text) {
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(stream, !isprint(*c) ? "\\%03o" : (*c == '"' || *c == '\\' || *c == '?' ? "\\%c" : "%c"), *c);
}

// Comes before element i of an array.
static void print_separator(FILE *stream, size_t i, size_t per_line) {
    fputs(i % per_line ? ", " : (i ? ",\n    " : "\n    "), stream);
}

static void print_uint32_values(FILE *stream, bool hex, const uint32_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        print_separator(stream, i, 8);
        fprintf(stream, hex ? "0x%08x" : "%u", numbers[i]);
    }
    fputs("};\n", stream);
}

static void print_download(FILE *stream, const dmnn_export_content *content) {
    const dmnn_shape *shape = &content->image->shape;
    fputs("\n// For dmnn_driver_load: the weights and seeds.\nstatic const uint32_t network_size[] = {", stream);
    print_uint32_values(stream, false, shape->size, shape->layers + 1);
    fputs("static const uint32_t network_words[] = {", stream);
    print_uint32_values(stream, true, content->load_words, dmnn_get_load_word_count(shape));
    dmnn_layer_table table;
    const dmnn_download download = dmnn_describe_download(shape, content->load_words, &table);
    fputs("static const uint32_t network_descriptors[] = {", stream);
    print_uint32_values(stream, true, download.descriptors, (size_t)download.descriptor_count * DMNN_FIELD_COUNT);
    fputs("static const uint32_t network_required[] = {", stream);
    print_uint32_values(stream, false, download.required, DMNN_CAPACITY_COUNT);
    fprintf(stream,
            "static const dmnn_download network_download = {\n    NETWORK_BITS, %u, 0x%04x, 0x%02x, network_size, "
            "network_words, %zu, network_descriptors, %u, network_required};\n",
            download.layers, download.config, download.circuit, download.word_count, download.descriptor_count);
}

static void print_uint16_array(FILE *stream, const char *name, const uint16_t *numbers, size_t count) {
    fprintf(stream, "static const uint16_t network_%s[] = {", name);
    for (size_t i = 0; i < count; i++) {
        print_separator(stream, i, 16);
        fprintf(stream, "%u", numbers[i]);
    }
    fputs("};\n", stream);
}

static size_t get_trial_count(const dmnn_export_content *content) {
    return DMNN_MIN(content->data->rows, 8);
}

static void print_trials(FILE *stream, const dmnn_export_content *content) {
    const dmnn_shape *shape = &content->image->shape;
    fputs("\n// For dmnn_driver_run: the first test vectors. Only these distinguish two frozen designs.\n", stream);
    print_uint16_array(stream, "trial_codes", content->inputs, get_trial_count(content) * shape->size[0]);
    print_uint16_array(stream, "trial_counts", content->counts, get_trial_count(content) * dmnn_outputs(shape));
}

static void print_stage_arrays(FILE *stream, const dmnn_stage *stage, uint32_t index) {
    const size_t numbers = dmnn_stage_numbers(stage), indices = dmnn_stage_indices(stage);
    if (numbers) {
        fprintf(stream, "static const double network_numbers_%u[] = {", index);
        for (size_t i = 0; i < numbers; i++) {
            print_separator(stream, i, 4);
            print_double(stream, stage->numbers[i]);
        }
        fputs("};\n", stream);
    }
    if (indices) {
        fprintf(stream, "static const uint32_t network_indices_%u[] = {", index);
        print_uint32_values(stream, false, stage->indices, indices);
    }
}

static void print_stage(FILE *stream, const dmnn_stage *stage, uint32_t index) {
    fputs("    {.kind = DMNN_STAGE_", stream);
    for (const char *c = dmnn_stage_get_kind_name(stage->kind); *c; c++)
        fputc(toupper(*c), stream);
    fprintf(stream, ", .inputs = %u, .size = %u, .tables = %u, .arity = %u", stage->inputs, stage->size, stage->tables,
            stage->arity);
    if (dmnn_stage_numbers(stage))
        fprintf(stream, ", .numbers = network_numbers_%u", index);
    if (dmnn_stage_indices(stage))
        fprintf(stream, ", .indices = network_indices_%u", index);
    fputs("},\n", stream);
}

static void print_stages(FILE *stream, const dmnn_net *net) {
    fputs("\n// For a dmnn_stream, with NETWORK_MEMORY doubles: what turns a row into the network's inputs.\n", stream);
    for (uint32_t i = 0; i < net->stage_count; i++)
        print_stage_arrays(stream, &net->stages[i], i);
    fputs("static const dmnn_stage network_stages[] = {\n", stream);
    for (uint32_t i = 0; i < net->stage_count; i++)
        print_stage(stream, &net->stages[i], i);
    fputs(net->stage_count ? "};\n" : "    {.inputs = 0}, // unused: C has no empty arrays\n};\n", stream);
}

static void print_columns(FILE *stream, const dmnn_net *net) {
    fputs("\n// The numbers in a row. A categorical column has one per category: 1 for that category, else 0.\n"
          "static const char *const network_columns[NETWORK_COLUMNS] = {\n",
          stream);
    dmnn_input_origin origin = {0};
    for (uint32_t i = 0; i < dmnn_net_get_raw_input_count(net); i++) {
        fputs("    \"", stream);
        print_escaped(stream, dmnn_schema_format_input_name(net->schema, origin).text);
        fputs("\",\n", stream);
        origin = dmnn_schema_get_next_input(net->schema, origin);
    }
    fputs("};\n", stream);
}

static void print_outputs(FILE *stream, const dmnn_net *net) {
    fputs(
        "\n// With NETWORK_CLASSIFIES, the single largest count names the class.\n"
        "// Otherwise a count stands for low + (high - low) count / NETWORK_PERIOD.\n"
        "static const struct {\n    const char *name;\n    double low, high;\n} network_outputs[NETWORK_OUTPUTS] = {\n",
        stream);
    for (uint32_t k = 0; k < dmnn_outputs(&net->shape); k++) {
        const dmnn_target target = dmnn_net_get_target(net, k);
        fputs("    {\"", stream);
        print_escaped(stream, dmnn_net_get_output_name(net, k).text);
        fputs("\", ", stream);
        print_double(stream, target.low);
        fputs(", ", stream);
        print_double(stream, target.high);
        fputs("},\n", stream);
    }
    fputs("};\n", stream);
}

void dmnn_print_network_h(FILE *stream, const void *context) {
    const dmnn_export_content *content = context;
    const dmnn_net *net = content->net;
    const dmnn_shape *shape = &content->image->shape;
    fprintf(stream, "// A %s network, from dmnn " DMNN_VERSION ". main.c shows its use.\n",
            dmnn_shape_to_string(shape).text);
    fputs("#ifndef NETWORK_H\n#define NETWORK_H\n\n#include \"driver.h\"\n#include \"integer_stages.h\"\n#include "
          "\"stages.h\"\n\n",
          stream);
    const struct {
        const char *name;
        size_t value;
        const char *meaning;
    } constants[] = {
        {"BITS", shape->bits, "the register length"},
        {"PERIOD", dmnn_get_window_length(shape->bits), "the code, and the count, of 1.0"},
        {"COLUMNS", dmnn_net_get_raw_input_count(net), "numbers in a row"},
        {"INPUTS", shape->size[0], "and after the stages"},
        {"OUTPUTS", dmnn_outputs(shape), "counts in a result"},
        {"STAGES", net->stage_count, "input stages"},
        {"MEMORY", DMNN_MAX(dmnn_stream_memory(net->stages, net->stage_count), 1), "doubles that they need"},
        {"SCALES", dmnn_net_has_scale_stage(net), "if 0, a row's numbers must lie in [0, 1]"},
        {"EXACT", net->exact, "if 1, the inputs must be 0 or 1"},
        {"CLASSIFIES", net->classes != NULL, "if 1, the outputs are classes"},
        {"TRIALS", get_trial_count(content), "patterns with known counts"},
    };
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(constants); i++)
        fprintf(stream, "#define NETWORK_%-10s %-5zu // %s\n", constants[i].name, constants[i].value,
                constants[i].meaning);
    print_columns(stream, net);
    print_outputs(stream, net);
    print_stages(stream, net);
    dmnn_print_integer_stages(stream, net, shape->bits);
    print_download(stream, content);
    print_trials(stream, content);
    fputs("\n#endif\n", stream);
}

void dmnn_print_rows_csv(FILE *stream, const void *context) {
    const dmnn_data *data = ((const dmnn_export_content *)context)->data;
    for (size_t row = 0; row < data->rows; row++)
        for (uint32_t i = 0; i < data->inputs; i++) {
            print_double(stream, dmnn_data_input(data, row, i));
            fputc(i + 1 < data->inputs ? ',' : '\n', stream);
        }
}

void dmnn_print_counts_csv(FILE *stream, const void *context) {
    const dmnn_export_content *content = context;
    const uint32_t outputs = dmnn_outputs(&content->image->shape);
    for (size_t index = 0; index < content->data->rows * outputs; index++)
        fprintf(stream, "%u%c", content->counts[index], (index + 1) % outputs ? ',' : '\n');
}
