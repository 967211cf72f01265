// Tests of the network's modules. Each takes the place of one part of the reference network, which supplies its
// inputs and its expected outputs.
#include <stdlib.h>
#include <string.h>

#include "model/network/random_network.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/driver/image_loader.h"
#include "sim/regress/module_harness.h"
#include "sim/verify/reference_probe.h"

#include "registers.h"

// NEXT_PATTERN is an input that carries the pattern for the coming new_iter.
typedef enum { IN, OUT, NEXT_PATTERN } port_direction;

static const struct {
    const char *module, *port;
    port_direction direction;
    dmnn_probe_signal signal;
    uint32_t layer;
} connections[] = {
    {"pulse_generator", "value", IN, DMNN_BUFFER, 0},
    {"pulse_generator", "pulse", OUT, DMNN_BODY_PULSE, 0},
    {"input_body", "value", NEXT_PATTERN, DMNN_BUFFER, 0},
    {"input_body", "buffer", OUT, DMNN_BUFFER, 0},
    {"input_body", "pulse", OUT, DMNN_BODY_PULSE, 0},
    {"interconnect", "row", IN, DMNN_BODY_PULSE, 0},
    {"interconnect", "lanes", OUT, DMNN_INPUT_PULSE, 1},
    {"synapse", "v", IN, DMNN_INPUT_PULSE, 1},
    {"synapse", "excite", OUT, DMNN_EXCITE, 1},
    {"synapse", "inhibit", OUT, DMNN_INHIBIT, 1},
    {"neuron_body", "excitatory", IN, DMNN_EXCITATORY, 1},
    {"neuron_body", "inhibitory", IN, DMNN_INHIBITORY, 1},
    {"neuron_body", "buffer", OUT, DMNN_BUFFER, 1},
    {"neuron_body", "pulse", OUT, DMNN_BODY_PULSE, 1},
    {"layer", "inputs", IN, DMNN_BODY_PULSE, 0},
    {"layer", "counts", OUT, DMNN_BUFFER, 1},
    {"layer", "pulses", OUT, DMNN_BODY_PULSE, 1},
    {"sum_body", "excitatory", IN, DMNN_EXCITATORY, 1},
    {"sum_body", "inhibitory", IN, DMNN_INHIBITORY, 1},
    {"sum_body", "buffer", OUT, DMNN_BUFFER, 1},
    {"sum_body", "pulse", OUT, DMNN_BODY_PULSE, 1},
    {"sum_layer", "inputs", IN, DMNN_BODY_PULSE, 0},
    {"sum_layer", "counts", OUT, DMNN_BUFFER, 1},
    {"sum_layer", "pulses", OUT, DMNN_BODY_PULSE, 1},
    {"network", "pattern", NEXT_PATTERN, DMNN_BUFFER, 0},
    {"network", "counts", OUT, DMNN_BUFFER, 2},
};

// One clock with these controls. A module's inputs come before its outputs in the table.
static void run_clock(module_harness *harness, dmnn_reference *reference, const uint16_t *next_pattern, bool enable,
                      bool new_iter) {
    const dmnn_shape *shape = harness->shape;
    harness_set_port(harness, ".net_enable", enable);
    harness_set_port(harness, ".new_iter", new_iter);
    for (size_t w = 0; w < DMNN_ARRAY_SIZE(connections); w++) {
        const dmnn_probe_signal signal = connections[w].signal;
        const uint32_t layer = connections[w].layer, columns = dmnn_shape_get_fan_in(shape, 1);
        const uint32_t pitch = dmnn_signal_get_scope(signal) == DMNN_SCOPE_SYNAPSE ? HARNESS_PITCH : 0;
        const uint32_t count =
            strcmp(connections[w].module, harness->module) ? 0 : dmnn_signal_get_instance_count(signal, shape, layer);
        for (uint32_t i = 0; i < count; i++) {
            const harness_lane lane = {connections[w].port, dmnn_signal_get_width(signal, shape, layer),
                                       pitch ? i % columns * pitch + i / columns : i, pitch};
            const uint32_t value = connections[w].direction == NEXT_PATTERN
                                       ? next_pattern[i]
                                       : dmnn_reference_read(reference, signal, layer, i);
            (connections[w].direction == OUT ? harness_expect_lane : harness_set_lane)(harness, lane, value);
        }
    }
    harness_clock(harness);
    if (enable)
        dmnn_reference_step(reference);
    if (new_iter)
        dmnn_reference_new_iter(reference, next_pattern);
}

static void download_image(module_harness *harness, const uint32_t *word) {
    harness_set_port(harness, ".net_enable", false);
    harness_set_port(harness, ".new_iter", false);
    harness_set_port(harness, ".net_load", true);
    for (uint32_t chain = 0; chain <= 2 * harness->shape->layers; chain++) {
        harness_set_port(harness, ".select", 1U << chain);
        for (uint32_t remaining = harness_get_chain_length(harness->shape, chain); remaining--; word++) {
            harness_set_port(harness, ".load_seed", *word >> DMNN_LOAD_SEED);
            harness_set_port(harness, ".load_weight", *word >> DMNN_LOAD_WEIGHT);
            harness_clock(harness);
        }
    }
    harness_set_port(harness, ".net_load", false);
}

// Every input takes every value, and net_enable is sometimes low inside a window.
static void run_patterns(module_harness *harness, dmnn_reference *reference, uint16_t *next_pattern) {
    const uint32_t window_length = dmnn_get_window_length(harness->shape->bits);
    for (uint32_t k = 0; k <= window_length + harness->shape->layers; k++) {
        for (uint32_t i = 0; i < harness->shape->size[0]; i++)
            next_pattern[i] = (uint16_t)((k + 7 * i) & window_length);
        run_clock(harness, reference, next_pattern, false, true);
        for (uint32_t remaining = window_length; remaining;) {
            const bool enable = harness_draw_uniform(harness, 8);
            run_clock(harness, reference, next_pattern, enable, false);
            remaining -= enable;
        }
    }
}

// Weights of 1 give every counter its maximum, and weights of -1 and 0 leave it at 0; random networks follow.
void harness_test_element(module_harness *harness) {
    const dmnn_shape *shape = harness->shape;
    const double corner_weights[] = {1, -1, 0};
    dmnn_error *error = &harness->master.error;
    for (size_t round = 0; round < DMNN_ARRAY_SIZE(corner_weights) + 4 && !harness->master.failed; round++) {
        dmnn_net *net = dmnn_create_random_network(shape, &harness->master.random, error);
        for (size_t i = 0; net && round < DMNN_ARRAY_SIZE(corner_weights) && i < dmnn_shape_get_synapse_count(shape);
             i++)
            net->weights[i] = corner_weights[round];
        dmnn_image *image = net ? dmnn_image_compile(net, shape->bits, error) : NULL;
        uint32_t *words = image ? dmnn_encode_load_words(image, error) : NULL;
        uint16_t *next_pattern = words ? dmnn_calloc(shape->size[0], sizeof *next_pattern, error) : NULL;
        dmnn_reference *reference = next_pattern ? dmnn_reference_new(image, error) : NULL;
        harness->master.failed = !reference;
        if (reference && strcmp(harness->module, "sum_body") == 0) {
            harness_set_port(harness, "shift", image->shape.scale[1].shift);
            harness_set_port(harness, "offset", image->shape.scale[1].offset);
        }
        if (reference) {
            download_image(harness, words);
            run_patterns(harness, reference, next_pattern);
        }
        dmnn_reference_free(reference);
        free(next_pattern);
        free(words);
        dmnn_image_free(image);
        dmnn_net_free(net);
    }
}
