// From a network to JSON, laid out for people: a line per neuron, column and stage, and the shortest exact numbers.
#include <stdlib.h>

#include "model/io/c_locale.h"
#include "model/io/network_json.h"
#include "model/util/atomic_file.h"
#include "model/util/string.h"

// Prints array[index] for one type of array.
typedef void element_printer(FILE *file, const void *array, size_t index);

static void print_real(FILE *file, const void *array, size_t index) {
    fputs(dmnn_format_double(((const double *)array)[index]).text, file);
}

static void print_seed(FILE *file, const void *array, size_t index) {
    fprintf(file, "%u", ((const uint16_t *)array)[index]);
}

static void print_index(FILE *file, const void *array, size_t index) {
    fprintf(file, "%u", ((const uint32_t *)array)[index]);
}

static void print_row(FILE *file, const char *prefix, element_printer *print, const void *array, size_t count) {
    fprintf(file, "%s[", prefix);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", file);
        print(file, array, i);
    }
    fputc(']', file);
}

// `size` is that of an element, in bytes.
static void print_matrix(FILE *file, const char *prefix, element_printer *print, const void *array, size_t rows,
                         size_t columns, size_t size) {
    fprintf(file, "%s[", prefix);
    for (size_t row = 0; row < rows; row++)
        print_row(file, row ? ",\n      " : "\n      ", print, (const char *)array + row * columns * size, columns);
    fputc(']', file);
}

static void print_stage(FILE *file, const dmnn_stage *stage) {
    fprintf(file, "\n    {\"kind\": \"%s\", \"inputs\": %u", dmnn_stage_get_kind_name(stage->kind), stage->inputs);
    if (dmnn_stage_get_size_key(stage->kind))
        fprintf(file, ", \"%s\": %u", dmnn_stage_get_size_key(stage->kind), stage->size);
    if (stage->kind == DMNN_STAGE_SCALE) {
        print_row(file, ",\n     \"low\": ", print_real, stage->numbers, stage->inputs);
        print_row(file, ",\n     \"high\": ", print_real, stage->numbers + stage->inputs, stage->inputs);
    } else if (stage->kind == DMNN_STAGE_SELECT) {
        print_row(file, ", \"keep\": ", print_index, stage->indices, stage->size);
    } else if (stage->kind == DMNN_STAGE_LUT) {
        print_matrix(file, ",\n     \"from\": ", print_index, stage->indices, stage->tables, stage->arity,
                     sizeof *stage->indices);
        print_matrix(file, ",\n     \"tables\": ", print_real, stage->numbers, stage->tables,
                     dmnn_stage_numbers(stage) / stage->tables, sizeof *stage->numbers);
    }
    fputc('}', file);
}

static void print_implanted(FILE *file, const dmnn_net *net, uint32_t layer) {
    uint32_t printed = 0;
    for (uint32_t neuron = 0; neuron < net->shape.size[layer]; neuron++)
        if (dmnn_net_is_implanted(net, layer, neuron))
            fprintf(file, "%s%u", printed++ ? ", " : ",\n     \"implanted\": [", neuron);
    fputs(printed ? "]" : "", file);
}

static void print_layer(FILE *file, const dmnn_net *net, uint32_t layer) {
    const dmnn_shape *shape = &net->shape;
    const dmnn_layer descriptor = dmnn_shape_get_layer(shape, layer);
    const size_t first = descriptor.synapse_offset, rows = descriptor.neuron_count, columns = descriptor.fan_in;
    dmnn_json_print_layer_start(file, &descriptor);
    print_matrix(file, "\"weights\": ", print_real, net->weights + first, rows, columns, sizeof *net->weights);
    print_implanted(file, net, layer);
    if (net->seeds) {
        const char *key = ",\n     \"seeds\": ";
        if (shape->shared)
            print_row(file, key, print_seed, net->seeds + first, columns);
        else
            print_matrix(file, key, print_seed, net->seeds + first, rows, columns, sizeof *net->seeds);
        print_row(file, ",\n     \"input_seeds\": ", print_seed, net->seeds + descriptor.input_seed_offset,
                  columns - 1);
    }
    fputc('}', file);
}

static bool print_net(FILE *file, const dmnn_net *net, dmnn_error *error) {
    fputs("{\n  \"format\": \"dmnn\",", file);
    dmnn_json_print_shape(file, &net->shape);
    fprintf(file, "%s%s\n", net->sigmoid ? " \"activation\": \"sigmoid\"," : "", net->exact ? " \"exact\": true," : "");
    if (!dmnn_json_print_columns(file, net->schema, error))
        return false;
    for (uint32_t i = 0; i < net->stage_count; i++) {
        fputs(i ? "," : "  \"stages\": [", file);
        print_stage(file, &net->stages[i]);
    }
    fputs(net->stage_count ? "],\n" : "", file);
    if (!dmnn_json_print_outputs(file, net, error))
        return false;
    for (uint32_t layer = 1; layer <= net->shape.layers; layer++) {
        fputs(layer > 1 ? "," : "  \"layers\": [", file);
        print_layer(file, net, layer);
    }
    fputs("]\n}\n", file);
    return true;
}

static bool print_in_c_locale(FILE *file, const dmnn_net *net, dmnn_error *error) {
    locale_t locale;
    if (!dmnn_enter_c_locale(&locale, error))
        return false;
    const bool ok = print_net(file, net, error);
    dmnn_leave_c_locale(locale);
    return ok;
}

char *dmnn_net_format(const dmnn_net *net, dmnn_error *error) {
    if (!dmnn_net_validate(net, error))
        return NULL;
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    const bool printed = stream && print_in_c_locale(stream, net, error), overflowed = !stream || ferror(stream);
    if ((stream && fclose(stream) != 0) || overflowed)
        dmnn_error_set(error, "out of memory for the text of a network");
    else if (printed)
        return text;
    free(text);
    return NULL;
}

bool dmnn_net_write(const dmnn_net *net, const char *path, dmnn_error *error) {
    if (!dmnn_net_validate(net, error))
        return DMNN_FAIL_WITH_PREFIX(error, "%s: not written", path);
    dmnn_atomic_file output;
    if (!dmnn_atomic_file_open(&output, path, error))
        return false;
    if (print_in_c_locale(output.file, net, error))
        return dmnn_atomic_file_commit(&output, error);
    dmnn_atomic_file_discard(&output);
    return DMNN_FAIL_WITH_PREFIX(error, "%s: not written", path);
}
