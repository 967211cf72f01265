// Usage: false_positive_rate [SEED [NETWORKS]]
// Measures the statistical check on random networks of every neuron and source: how often it fails fault-free hardware,
// and how often it detects a sign flip of the largest weight. Exits with 1 if either misses its target.
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/eval/statistical_check.h"
#include "model/network/random_network.h"
#include "model/spec/hardware_options.h"
#include "model/util/macros.h"
#include "testbench/support/fault_injection.h"

enum {
    CIRCUIT_COUNT = DMNN_NEURON_COUNT * DMNN_SOURCE_COUNT,
    MIN_DETECTION_PERCENT = 90, // for dense networks of FIRST_RELIABLE_BITS or more, of each circuit
    FIRST_RELIABLE_BITS = 6,
    NETWORKS_PER_FALSE_POSITIVE = 1000, // at least, for each circuit
};

typedef enum { RANDOM_DENSE, RANDOM_CONVOLUTIONAL, LARGE_DENSE } topology_kind;

// A row of results for each circuit. Each bit doubles the work, so long registers get fewer networks.
typedef struct {
    const char *name;
    topology_kind topology;
    uint32_t min_bits, max_bits;
    double percent; // of a circuit's networks
} network_group;

static const network_group groups[] = {
    {"dense", RANDOM_DENSE, 4, 5, 30},
    {"dense", RANDOM_DENSE, 6, 9, 50},
    {"dense", RANDOM_DENSE, 10, 12, 8},
    {"dense", RANDOM_DENSE, 13, 16, 1.5},
    {"convolutional", RANDOM_CONVOLUTIONAL, 4, 9, 10},
    {"785x64x10", LARGE_DENSE, 9, 9, 0.5},
};

typedef struct {
    uint32_t network_count, false_positives, detections;
    double max_deviation; // of fault-free hardware
} check_totals;

static void add_totals(check_totals *sum, check_totals part) {
    *sum = (check_totals){sum->network_count + part.network_count, sum->false_positives + part.false_positives,
                          sum->detections + part.detections, fmax(sum->max_deviation, part.max_deviation)};
}

static check_totals check_random_network(const dmnn_shape *shape, dmnn_random *random) {
    dmnn_error error;
    dmnn_audit fault_free, faulty;
    dmnn_net *net = dmnn_create_random_network(shape, random, &error);
    uint16_t *inputs = dmnn_create_random_patterns(shape, DMNN_AUDIT_PATTERNS, random, &error);
    const size_t flipped = net ? find_largest_weight(net) : 0;
    const uint64_t seed = dmnn_random_next(random);
    if (!net || !inputs ||
        !dmnn_audit_counts(net, shape->bits, inputs, DMNN_AUDIT_PATTERNS, NULL, NULL, seed, &fault_free, &error) ||
        !dmnn_audit_counts(net, shape->bits, inputs, DMNN_AUDIT_PATTERNS, open_with_flipped_sign, &flipped, seed,
                           &faulty, &error)) {
        fprintf(stderr, "false_positive_rate: %s\n", error.message);
        exit(2);
    }
    dmnn_net_free(net);
    free(inputs);
    check_totals result = {1, !fault_free.passed, !faulty.passed, 0};
    for (uint32_t layer = 1; layer <= shape->layers; layer++)
        result.max_deviation = fmax(result.max_deviation, fault_free.worst[layer].deviation);
    return result;
}

// One network in four has shared sources. A random dense one has 1 to 4 layers, of widths log-uniform in 1 .. 64.
static dmnn_shape draw_shape(const dmnn_shape *circuit, const network_group *group, dmnn_random *random) {
    dmnn_shape shape = {.layers = 2, .size = {784, 64, 10}};
    dmnn_copy_hardware_options(&shape, circuit);
    shape.bits = group->min_bits + dmnn_random_below(random, group->max_bits - group->min_bits + 1);
    shape.shared = dmnn_random_below(random, 4) == 0;
    if (group->topology == RANDOM_CONVOLUTIONAL)
        dmnn_draw_convolutional_shape(&shape, 8, random);
    if (group->topology == RANDOM_DENSE) {
        shape.layers = 1 + dmnn_random_below(random, 4);
        for (uint32_t layer = 0; layer <= shape.layers; layer++)
            shape.size[layer] = (uint32_t)pow(65, dmnn_random_unit(random));
    }
    return shape;
}

static check_totals measure_group(const dmnn_shape *circuit, const network_group *group, uint32_t network_count,
                                  uint64_t seed) {
    check_totals sum = {0};
#pragma omp parallel for schedule(dynamic)
    for (uint32_t i = 0; i < network_count; i++) {
        dmnn_random random = dmnn_random_stream(seed, (uint64_t)(group - groups) << 32 | i);
        const dmnn_shape shape = draw_shape(circuit, group, &random);
        const check_totals result = check_random_network(&shape, &random);
#pragma omp critical
        add_totals(&sum, result);
    }
    return sum;
}

static void print_row(const dmnn_shape *circuit, const network_group *group, check_totals totals) {
    printf("%-6s %-11s %-13s %2u-%-2u %8u %15u %13.2f %13.1f%%\n",
           dmnn_option_format_value(&dmnn_hardware_options[DMNN_OPTION_NEURON], circuit).text,
           dmnn_option_format_value(&dmnn_hardware_options[DMNN_OPTION_SOURCE], circuit).text, group->name,
           group->min_bits, group->max_bits, totals.network_count, totals.false_positives, totals.max_deviation,
           100.0 * totals.detections / totals.network_count);
    fflush(stdout);
}

// Returns whether the circuit meets both targets.
static bool measure_circuit(const dmnn_shape *circuit, double network_count, uint64_t seed) {
    check_totals all = {0}, reliable = {0};
    for (const network_group *group = groups; group < groups + DMNN_ARRAY_SIZE(groups); group++) {
        const check_totals totals =
            measure_group(circuit, group, (uint32_t)ceil(network_count * group->percent / 100), seed);
        print_row(circuit, group, totals);
        add_totals(&all, totals);
        if (group->topology != RANDOM_CONVOLUTIONAL && group->min_bits >= FIRST_RELIABLE_BITS)
            add_totals(&reliable, totals);
    }
    print_row(circuit, &(network_group){"all", .min_bits = DMNN_MIN_BITS, DMNN_MAX_BITS}, all);
    putchar('\n');
    return NETWORKS_PER_FALSE_POSITIVE * all.false_positives < all.network_count &&
           100 * reliable.detections >= MIN_DETECTION_PERCENT * reliable.network_count;
}

int main(int argc, char **argv) {
    const uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
    const double network_count = argc > 2 ? strtod(argv[2], NULL) : 7200;
    // A million engines open and close, so keep their memory instead of faulting it in each time.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    puts("neuron source      shape          n    networks false positives max deviation flips detected");
    bool meets_targets = true;
    for (uint32_t i = 0; i < CIRCUIT_COUNT; i++) {
        const dmnn_shape circuit = {.source = i % DMNN_SOURCE_COUNT, .neuron = i / DMNN_SOURCE_COUNT};
        meets_targets &= measure_circuit(&circuit, network_count / CIRCUIT_COUNT, seed);
    }
    printf("%s, with the limit at %g standard errors\n",
           meets_targets ? "Every circuit meets its targets" : "A target is missed", DMNN_AUDIT_LIMIT);
    return !meets_targets;
}
