#include "model/eval/statistical_check.h"

#include <stdlib.h>
#include <string.h>

#include "model/spec/feature_map.h"
#include "model/spec/moments.h"
#include "model/spec/seed_assignment.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/random.h"

// Sums over the rounds, for one neuron and pattern.
typedef struct {
    double actual, expected, variance, squared_error;
    double rounding_loss;            // the most by which rounding down can have lowered `actual`
    bool reached_zero, reached_full; // a clamp may have raised, or lowered, it
} error_sums;

typedef struct {
    dmnn_image *image;
    size_t data_pattern_count, chosen[DMNN_AUDIT_PATTERNS]; // the caller's patterns, which the probes follow
    dmnn_batch batch;
    uint16_t *scratch;               // a pooled map and a patch
    dmnn_moments *layer_inputs;      // that patch
    dmnn_unclamped_count *predicted; // these two have an element per test: by layer, pattern, position and neuron
    error_sums *sums;
} audit;

// Selection sampling: every subset is equally likely, and the order is kept.
static void choose_patterns(audit *self, const uint16_t *inputs, size_t patterns, uint16_t *copy, dmnn_random *random) {
    const size_t width = self->image->shape.size[0];
    for (size_t p = 0, chosen_count = 0; chosen_count < self->data_pattern_count; p++)
        if (dmnn_random_next(random) % (patterns - p) < self->data_pattern_count - chosen_count) {
            memcpy(copy + chosen_count * width, inputs + p * width, width * sizeof *copy);
            self->chosen[chosen_count++] = p;
        }
}

// A trained network's large weights are often on inputs that are 0 in real patterns, or in neurons that those patterns
// saturate. So each input is 0.25 in one probe pattern: small enough that the probe's other inputs do not saturate it.
static void add_probes(audit *self, uint16_t *zeros, dmnn_random *random) {
    const dmnn_shape *shape = &self->image->shape;
    for (size_t c = 0; c < shape->size[0]; c++)
        zeros[dmnn_random_below(random, DMNN_AUDIT_PROBES) * shape->size[0] + c] =
            (uint16_t)dmnn_quantise(0.25, shape->bits);
    for (size_t probe = 0; probe < DMNN_AUDIT_PROBES; probe++)
        self->chosen[self->data_pattern_count + probe] = probe;
}

static size_t count_tested_positions(const dmnn_layer *layer) {
    return DMNN_MIN(dmnn_layer_get_position_count(layer), (size_t)DMNN_AUDIT_POSITIONS);
}

static size_t get_tested_position(const dmnn_layer *layer, size_t index) {
    return index ? index * (dmnn_layer_get_position_count(layer) - 1) / (count_tested_positions(layer) - 1) : 0;
}

static size_t count_tests_per_pattern(const dmnn_shape *shape) {
    size_t count = 0;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        count += count_tested_positions(&layer) * layer.neuron_count;
    }
    return count;
}

// `counts` are the neurons' actual counts for the inputs in `patch`.
static void accumulate_position(const audit *self, const dmnn_layer *layer, const uint16_t *patch,
                                const uint16_t *counts, size_t first_test, bool first_round) {
    const dmnn_neuron_model *model = dmnn_get_neuron_model(layer);
    for (uint32_t i = 0; i < layer->input_count; i++)
        self->layer_inputs[i].mean = patch[i];
    for (size_t neuron = 0; neuron < layer->neuron_count; neuron++) {
        dmnn_unclamped_count *predicted = &self->predicted[first_test + neuron];
        error_sums *sums = &self->sums[first_test + neuron];
        if (first_round || layer->index > 1) // layer 1 always has the same inputs
            *predicted = model->predict_unclamped(
                layer, self->image->codes + layer->synapse_offset + neuron * layer->fan_in, self->layer_inputs);
        const double difference = counts[neuron] - predicted->moments.mean;
        sums->actual += counts[neuron];
        sums->expected += predicted->moments.mean;
        sums->variance += predicted->moments.variance;
        sums->squared_error += difference * difference;
        sums->rounding_loss += predicted->rounding_loss;
        sums->reached_zero |= model->clamp_moments && counts[neuron] == 0;
        sums->reached_full |= model->clamp_moments && counts[neuron] == layer->window_length;
    }
}

// Returns the index of the test after the last that it has updated.
static size_t accumulate_pattern(const audit *self, const dmnn_layer *layer, size_t pattern, size_t test,
                                 bool first_round) {
    const dmnn_shape *shape = &self->image->shape;
    const uint16_t *counts = dmnn_batch_get_counts(&self->batch, shape, pattern, layer->index);
    const uint16_t *inputs = layer->index == 1 ? self->batch.inputs + pattern * shape->size[0]
                                               : dmnn_batch_get_counts(&self->batch, shape, pattern, layer->index - 1);
    uint16_t *patch = self->scratch + dmnn_map_get_size(layer->input_map);
    dmnn_pool_counts(layer, inputs, self->scratch);
    for (size_t i = 0; i < count_tested_positions(layer); i++, test += layer->neuron_count) {
        const size_t position = get_tested_position(layer, i);
        dmnn_gather_patches(layer, self->scratch, sizeof *patch, position, 1, patch);
        accumulate_position(self, layer, patch, counts + position * layer->neuron_count, test, first_round);
    }
    return test;
}

static void accumulate_round(const audit *self, bool first_round) {
    size_t test = 0;
    for (uint32_t index = 1; index <= self->image->shape.layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(&self->image->shape, index);
        for (size_t pattern = 0; pattern < self->batch.patterns; pattern++)
            test = accumulate_pattern(self, &layer, pattern, test, first_round);
    }
}

// Real streams have rare, large errors that shuffled streams lack. Taking the observed scatter, where it exceeds the
// model's, keeps one such round from passing for a bias. The 1 allows for counts being integers. An error that rounding
// or a clamp can explain does not count.
static double compute_deviation(const error_sums *sums) {
    const double difference = sums->actual - sums->expected;
    const double scatter = sums->squared_error - difference * difference / DMNN_AUDIT_ROUNDS;
    const double excess = sums->reached_zero ? 0 : difference,
                 deficit = sums->reached_full ? 0 : -difference - sums->rounding_loss;
    return fmax(fmax(excess, deficit), 0) / sqrt(fmax(sums->variance, scatter) + 1);
}

// `sums` are the layer's.
static dmnn_neuron_deviation find_worst_test(const audit *self, const dmnn_layer *layer, const error_sums *sums) {
    const size_t tests_per_pattern = count_tested_positions(layer) * layer->neuron_count;
    size_t worst = 0;
    for (size_t test = 1; test < self->batch.patterns * tests_per_pattern; test++)
        if (compute_deviation(&sums[test]) > compute_deviation(&sums[worst]))
            worst = test;
    const size_t pattern = worst / tests_per_pattern;
    return (dmnn_neuron_deviation){.layer = layer->index,
                                   .neuron = (uint32_t)(worst % layer->neuron_count),
                                   .probe = pattern >= self->data_pattern_count,
                                   .pattern = self->chosen[pattern],
                                   .expected = sums[worst].expected / DMNN_AUDIT_ROUNDS,
                                   .actual = sums[worst].actual / DMNN_AUDIT_ROUNDS,
                                   .deviation = compute_deviation(&sums[worst]),
                                   .position =
                                       get_tested_position(layer, worst % tests_per_pattern / layer->neuron_count)};
}

static void fill_report(const audit *self, dmnn_audit *report) {
    const dmnn_shape *shape = &self->image->shape;
    *report = (dmnn_audit){.patterns = self->data_pattern_count, .passed = true};
    const error_sums *sums = self->sums;
    for (uint32_t index = 1; index <= shape->layers; index++) {
        const dmnn_layer layer = dmnn_shape_get_layer(shape, index);
        report->worst[index] = find_worst_test(self, &layer, sums);
        sums += self->batch.patterns * count_tested_positions(&layer) * layer.neuron_count;
    }
    for (uint32_t layer = 1; layer <= shape->layers && report->passed; layer++)
        if (report->worst[layer].deviation > DMNN_AUDIT_LIMIT) {
            report->passed = false;
            report->failure = report->worst[layer];
        }
}

static bool run_rounds(audit *self, dmnn_engine_factory *open, const void *context, dmnn_random *random,
                       dmnn_error *error) {
    for (uint32_t round = 0; round < DMNN_AUDIT_ROUNDS; round++) {
        dmnn_assign_random_seeds(&self->image->shape, random, self->image->seeds);
        dmnn_engine *engine = open ? open(self->image, context, error) : dmnn_fast_open(self->image, error);
        const bool ran = engine && engine->run(engine, &self->batch, error);
        dmnn_engine_close(engine);
        if (!ran)
            return false;
        accumulate_round(self, round == 0);
    }
    return true;
}

bool dmnn_audit_counts(const dmnn_net *net, uint32_t bits, const uint16_t *inputs, size_t patterns,
                       dmnn_engine_factory *open, const void *context, uint64_t seed, dmnn_audit *report,
                       dmnn_error *error) {
    if (!patterns)
        return DMNN_FAIL(error, "the statistical check needs at least one pattern");
    const dmnn_shape *shape = &net->shape;
    const size_t data_pattern_count = DMNN_MIN(patterns, (size_t)DMNN_AUDIT_PATTERNS - DMNN_AUDIT_PROBES);
    const size_t used = data_pattern_count + DMNN_AUDIT_PROBES;
    const size_t test_count = used * count_tests_per_pattern(shape),
                 scratch_size = dmnn_shape_get_patch_scratch_size(shape);
    uint16_t *units = dmnn_calloc(used * dmnn_shape_get_unit_offset(shape, shape->layers + 1), sizeof *units, error);
    audit self = {.image = dmnn_image_compile(net, bits, error),
                  .data_pattern_count = data_pattern_count,
                  .scratch = dmnn_calloc(scratch_size, sizeof *self.scratch, error),
                  .layer_inputs = dmnn_calloc(scratch_size, sizeof *self.layer_inputs, error),
                  .predicted = dmnn_calloc(test_count, sizeof *self.predicted, error),
                  .sums = dmnn_calloc(test_count, sizeof *self.sums, error)};
    bool ok = units && self.image && self.scratch && self.layer_inputs && self.predicted && self.sums;
    if (ok) {
        dmnn_random random = dmnn_random_stream(seed, 0);
        self.batch = (dmnn_batch){.patterns = used,
                                  .inputs = units,
                                  .counts = units + used * dmnn_shape_get_pulse_source_count(shape),
                                  .hidden = units + used * shape->size[0]};
        choose_patterns(&self, inputs, patterns, units, &random);
        add_probes(&self, units + data_pattern_count * shape->size[0], &random);
        ok = run_rounds(&self, open, context, &random, error);
    }
    if (ok)
        fill_report(&self, report);
    free(units);
    free(self.scratch);
    dmnn_image_free(self.image);
    free(self.layer_inputs);
    free(self.predicted);
    free(self.sums);
    return ok;
}
