#include "sim/export/integer_generator.h"

#include <inttypes.h>

#include "sim/export/integer_fit.h"

// Prints each distinct list of segments once, and appends the inputs' initialisers to `initialisers`.
static bool print_segments(FILE *stream, const dmnn_net *net, uint32_t bits, GString *initialisers) {
    g_autoptr(GArray) segments = g_array_new(false, false, sizeof(dmnn_segment));
    g_autoptr(GHashTable) list_indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (uint32_t i = 0; i < net->shape.size[0]; i++) {
        dmnn_integer_input input;
        if (!dmnn_fit_integer_input(net, i, bits, &input, segments))
            return false;
        g_autoptr(GString) list = g_string_new(NULL);
        for (const dmnn_segment *segment = input.segments; segment < input.segments + input.segment_count; segment++)
            g_string_append_printf(list, "\n    {%d, %d, 0x%" PRIx64 "U},", segment->start, segment->slope,
                                   segment->intercept);
        const uint32_t *first_user = g_hash_table_lookup(list_indices, list->str);
        if (!first_user) {
            fprintf(stream, "static const dmnn_segment network_segments_%u[] = {%s};\n", i, list->str);
            g_hash_table_insert(list_indices, g_strdup(list->str), g_memdup2(&i, sizeof i));
        }
        g_string_append_printf(initialisers, "    {%u, %d, %d, %u, network_segments_%u},\n", input.sample_index,
                               input.min, input.max, input.segment_count, first_user ? *first_user : i);
    }
    return true;
}

void dmnn_print_integer_stages(FILE *stream, const dmnn_net *net, uint32_t bits) {
    const uint32_t column_count = dmnn_net_get_raw_input_count(net);
    const char *obstacle = dmnn_check_integer_form(net);
    g_autoptr(GString) initialisers = g_string_new(NULL);
    fputs("\n// For a dmnn_integer_stream: the same stages without floating point.\n", stream);
    if (obstacle || !print_segments(stream, net, bits, initialisers)) {
        fprintf(stream, "#define NETWORK_INTEGER 0 // not for this network: %s\n",
                obstacle ? obstacle : "the verification failed");
        return;
    }
    fprintf(stream, "static const dmnn_integer_input network_integer_inputs[NETWORK_INPUTS] = {\n%s};\n",
            initialisers->str);
    fprintf(stream, "#define NETWORK_INTEGER 1\n#define NETWORK_SAMPLES %zu\n",
            column_count * (dmnn_net_get_history_length(net) + 1));
    fputs("// A column's sample is its value times 10 to this power. Every int32_t gives the code that dmnn gives.\n"
          "static const int16_t network_decimals[NETWORK_COLUMNS] = {",
          stream);
    for (uint32_t i = 0; i < column_count; i++)
        fprintf(stream, "%s%d,", i % 24 ? " " : "\n    ", dmnn_get_sample_decimals(net, i));
    fputs("};\n", stream);
}
