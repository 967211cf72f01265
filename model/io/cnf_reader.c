#include "model/io/cnf_reader.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "model/util/file_buffer.h"

enum { MAX_NEURONS = 4096, UNASSIGNED = DMNN_MAX_LAYERS + 1 };

typedef struct {
    uint32_t neurons;
    const char *links;
    uint32_t *layer;
} connection_graph;

static bool has_link(const connection_graph *graph, uint32_t from, uint32_t to) {
    return graph->links[(size_t)to * graph->neurons + from];
}

// Packs the digits at the start of the buffer. They may be separated by white space, by commas, or not at all.
static bool read_links(dmnn_file_buffer *file, connection_graph *graph, dmnn_error *error) {
    size_t count = 0, line = 1;
    for (size_t offset = 0; offset < file->size; offset++) {
        const char c = file->bytes[offset];
        line += c == '\n';
        if (c == '0' || c == '1')
            file->bytes[count++] = (char)(c - '0');
        else if (!c || !strchr(" \t\r\n,;", c))
            return DMNN_FAIL(error, "%s:%zu: a connection matrix holds only 0 and 1", file->path, line);
    }
    graph->links = file->bytes;
    graph->neurons = (uint32_t)lround(sqrt((double)count));
    return ((size_t)graph->neurons * graph->neurons == count && graph->neurons >= 3 && graph->neurons <= MAX_NEURONS) ||
           DMNN_FAIL(error, "%s: %zu entries are not a square matrix of 3 to %d neurons", file->path, count,
                     MAX_NEURONS);
}

static bool find_inputs(const connection_graph *graph, dmnn_error *error) {
    for (uint32_t i = 0; i < graph->neurons; i++) {
        uint32_t source_count = 0;
        for (uint32_t from = 0; from + 1 < graph->neurons; from++)
            source_count += from != i && has_link(graph, from, i);
        const bool bias = i + 1 == graph->neurons, has_self_loop = has_link(graph, i, i);
        if (bias && (source_count || !has_self_loop))
            return DMNN_FAIL(error, "the last neuron, %u, is the bias, and must link to itself alone", i);
        if (!bias && has_self_loop && (source_count || has_link(graph, graph->neurons - 1, i)))
            return DMNN_FAIL(error, "a cycle: neuron %u feeds itself, but is not an input", i);
        if (!has_self_loop && !source_count)
            return DMNN_FAIL(error, "no input or neuron feeds neuron %u", i);
        graph->layer[i] = has_self_loop ? 0 : UNASSIGNED;
    }
    return true;
}

// A neuron's source that is not yet in a layer below `layer`, or the neuron itself if there is none.
static uint32_t find_unassigned_source(const connection_graph *graph, uint32_t neuron, uint32_t layer) {
    for (uint32_t from = 0; from < graph->neurons; from++)
        if (has_link(graph, from, neuron) && graph->layer[from] >= layer)
            return from;
    return neuron;
}

// Walking back through unassigned sources for as many steps as there are neurons ends inside the cycle.
static bool report_cycle(const connection_graph *graph, uint32_t neuron, dmnn_error *error) {
    for (uint32_t step = 0; step < graph->neurons; step++)
        neuron = find_unassigned_source(graph, neuron, UNASSIGNED);
    const uint32_t from = find_unassigned_source(graph, neuron, UNASSIGNED);
    if (from == neuron)
        return DMNN_FAIL(error, "more than %d layers", DMNN_MAX_LAYERS);
    return DMNN_FAIL(error, "a cycle: neuron %u feeds neuron %u, which leads back to it", from, neuron);
}

static bool find_layers(const connection_graph *graph, dmnn_shape *shape, dmnn_error *error) {
    for (uint32_t layer = 1; layer <= DMNN_MAX_LAYERS; layer++)
        for (uint32_t i = 0; i < graph->neurons; i++)
            if (graph->layer[i] == UNASSIGNED && find_unassigned_source(graph, i, layer) == i) {
                graph->layer[i] = layer;
                shape->layers = layer;
            }
    for (uint32_t i = 0; i + 1 < graph->neurons; i++) {
        if (graph->layer[i] == UNASSIGNED)
            return report_cycle(graph, i, error);
        shape->size[graph->layer[i]]++;
    }
    return true;
}

static bool connect_layer(const connection_graph *graph, uint32_t layer, double **weight, dmnn_error *error) {
    for (uint32_t to = 0; to < graph->neurons; to++)
        for (uint32_t from = 0; graph->layer[to] == layer && from < graph->neurons; from++)
            if (from + 1 == graph->neurons || graph->layer[from] + 1 == layer)
                *(*weight)++ = has_link(graph, from, to);
            else if (has_link(graph, from, to))
                return DMNN_FAIL(error, "the link from neuron %u (layer %u) to neuron %u (layer %u) skips a layer",
                                 from, graph->layer[from], to, layer);
    return true;
}

static dmnn_net *create_wiring_net(const connection_graph *graph, dmnn_error *error) {
    dmnn_shape shape = {.bits = DMNN_MAX_BITS};
    dmnn_net *net = find_inputs(graph, error) && find_layers(graph, &shape, error) ? dmnn_net_new(&shape, error) : NULL;
    double *weight = net ? net->weights : NULL;
    for (uint32_t layer = 1; net && layer <= shape.layers; layer++)
        if (!connect_layer(graph, layer, &weight, error)) {
            dmnn_net_free(net);
            return NULL;
        }
    return net;
}

bool dmnn_wiring_read(const char *path, dmnn_wiring *wiring, dmnn_error *error) {
    dmnn_file_buffer file;
    connection_graph graph = {0};
    const bool ok = dmnn_file_buffer_read(&file, path, error) && read_links(&file, &graph, error) &&
                    (graph.layer = dmnn_calloc(graph.neurons, sizeof *graph.layer, error));
    *wiring = (dmnn_wiring){
        .neurons = graph.neurons, .layer = graph.layer, .net = ok ? create_wiring_net(&graph, error) : NULL};
    dmnn_file_buffer_release(&file);
    if (wiring->net)
        return true;
    dmnn_wiring_release(wiring);
    return ok && DMNN_FAIL_WITH_PREFIX(error, "%s", path);
}

void dmnn_wiring_release(dmnn_wiring *wiring) {
    if (!wiring)
        return;
    free(wiring->layer);
    dmnn_net_free(wiring->net);
    *wiring = (dmnn_wiring){0};
}
