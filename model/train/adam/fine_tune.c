#include "model/train/adam/fine_tune.h"

#include <stdlib.h>

#include "model/train/adam/phase_search.h"
#include "model/train/adam/seed_search.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/random.h"

static const float SEARCH_BUDGET_RATIO = 0.5F; // pulses evaluated, per unit of the initial schedule's work
static const float TUNING_RATE = 0.02F, SUM_TUNING_RATE = 0.04F;

enum { BLOCK = DMNN_SEED_BLOCK, MAX_SEARCH_BYTES = 1 << 26 };

// The largest search within `budget`, in pulses times patterns. It has no passes if the budget is too small.
static dmnn_seed_search plan_search(const dmnn_train_context *training, uint32_t layer, double budget) {
    const dmnn_net *net = training->net;
    const size_t period = dmnn_get_window_length(net->shape.bits),
                 group_size = net->shape.shared ? net->shape.size[layer] : 1;
    double pulses = 0;
    for (size_t s = dmnn_shape_get_synapse_offset(&net->shape, layer);
         s < dmnn_shape_get_synapse_offset(&net->shape, layer + 1); s++)
        pulses += fabs(net->weights[s]) * (double)period + 2; // a candidate has an overhead of about two pulses
    const double distinct_patterns = training->options->noise > 0 ? INFINITY : (double)training->data->rows;
    const double capacity = MAX_SEARCH_BYTES / (2.0 * (double)(group_size * period));
    const double max_patterns = fmax(256, fmin(budget / pulses / 16, 2048)); // leaves about 16 tries
    const double patterns = BLOCK * ceil(fmin(fmin(distinct_patterns, capacity), max_patterns) / BLOCK);
    const double tries = fmin(budget / pulses / patterns, 256), passes = ceil(tries / 64);
    if (tries < 4 || capacity < BLOCK)
        return (dmnn_seed_search){0};
    return (dmnn_seed_search){layer, (uint32_t)patterns, .tries = (uint32_t)(tries / passes),
                              .passes = (uint32_t)passes};
}

// Gives the search its layer's bit-true input codes, and the expected values as target counts.
static void prepare_search(const dmnn_minibatch *minibatch, dmnn_backprop_state *backprop, uint32_t layer,
                           uint16_t *inputs, int16_t *target_counts) {
    const dmnn_shape *shape = &backprop->shape;
    const size_t patterns = minibatch->batch.patterns;
    const float period = (float)dmnn_get_window_length(shape->bits);
    for (size_t first = 0; first < patterns; first += BLOCK) {
        dmnn_minibatch_load_activations(minibatch, first, backprop, 0, 0, BLOCK);
        for (uint32_t l = 1; l <= layer; l++)
            dmnn_backprop_forward(backprop, l, 0, BLOCK);
        for (size_t p = 0; p < BLOCK; p++) {
            const uint16_t *codes = dmnn_minibatch_get_codes(minibatch, shape, first + p, layer - 1);
            const float *values = backprop->values[layer] + dmnn_backprop_get_row_offset(backprop, layer, p);
            for (size_t unit = 0; unit < shape->size[layer - 1]; unit++)
                inputs[unit * patterns + first + p] = codes[unit];
            for (size_t unit = 0; unit < shape->size[layer]; unit++)
                target_counts[unit * patterns + first + p] = (int16_t)lrintf(values[unit] * period);
        }
    }
}

static bool choose_layer_seeds(dmnn_train_context *training, dmnn_backprop_state *backprop, dmnn_seed_search search,
                               dmnn_error *error) {
    dmnn_net *net = training->net;
    const uint32_t *size = net->shape.size + search.layer;
    dmnn_minibatch *minibatch = dmnn_minibatch_new(&net->shape, search.patterns, error);
    uint16_t *inputs = dmnn_calloc((size_t)size[-1] * search.patterns, sizeof *inputs, error);
    search.inputs = inputs;
    search.errors = dmnn_calloc((size_t)size[0] * search.patterns, sizeof *search.errors, error);
    search.seed = dmnn_random_next(&training->random);
    bool ok = minibatch && inputs && search.errors;
    if (ok)
        dmnn_minibatch_sample(minibatch, training);
    ok = ok && (search.layer == 1 || dmnn_minibatch_run_engine(minibatch, training, error));
    if (ok)
        prepare_search(minibatch, backprop, search.layer, inputs, search.errors);
    ok = ok && dmnn_search_seeds(training, &search, error);
    free(minibatch);
    free(inputs);
    free(search.errors);
    return ok;
}

bool dmnn_choose_seeds(dmnn_train_context *training, const dmnn_sgd_schedule *initial, dmnn_error *error) {
    const dmnn_net *net = training->net;
    if (net->shape.neuron == DMNN_NEURON_SUM)
        return dmnn_choose_product_phases(training->net, dmnn_sgd_estimate_work(initial, &net->shape) / 16, error);
    if (dmnn_uses_patch_kernels(&net->shape)) // the search models the OR lines of a dense layer
        return true;
    dmnn_backprop_state *backprop = dmnn_backprop_new(&net->shape, BLOCK, error);
    if (!backprop)
        return false;
    dmnn_backprop_load_weights(backprop, net->weights, NULL);
    bool ok = true;
    const double budget = SEARCH_BUDGET_RATIO * dmnn_sgd_estimate_work(initial, &net->shape) / net->shape.layers;
    for (uint32_t layer = 1; ok && layer <= net->shape.layers && !dmnn_train_is_cancelled(training->options); layer++) {
        const dmnn_seed_search search = plan_search(training, layer, budget);
        ok = !search.passes || choose_layer_seeds(training, backprop, search, error);
    }
    dmnn_backprop_free(backprop);
    return ok;
}

bool dmnn_fine_tune(dmnn_train_context *training, const dmnn_sgd_schedule *initial, dmnn_error *error) {
    const dmnn_net *net = training->net;
    const size_t synapses = dmnn_shape_get_synapse_count(&net->shape);
    bool *mask = dmnn_calloc(synapses, sizeof *mask, error);
    if (!mask)
        return false;
    const bool sums = net->shape.neuron == DMNN_NEURON_SUM, own_engine = training->options->open_engine;
    const bool may_collide = !dmnn_uses_patch_kernels(&net->shape) && !own_engine;
    // A constant stream stays so, because the search may have given its seed to another.
    for (size_t s = 0; s < synapses; s++)
        mask[s] = (!initial->mask || initial->mask[s]) &&
                  (!may_collide ||
                   dmnn_quantise(net->weights[s], net->shape.bits) % (int)dmnn_get_window_length(net->shape.bits) != 0);
    // A quarter as many patterns, or half for `sum`, in larger batches, because the engine must be opened for each.
    dmnn_sgd_schedule schedule = {.stage = "fine-tuning",
                                  .step_count = initial->step_count / (sums ? 8 : 16),
                                  .batch_size = 4 * initial->batch_size,
                                  .rate = sums ? SUM_TUNING_RATE : TUNING_RATE,
                                  .mask = mask,
                                  .bit_true = true};
    // No seed search has prepared a caller's circuit, so this stage alone must adapt to it.
    if (own_engine)
        schedule.step_count =
            DMNN_MIN(initial->step_count / 4 + 1, DMNN_MAX_ENGINE_TUNING_PATTERNS / schedule.batch_size);
    const bool ok = dmnn_run_sgd(training, &schedule, error);
    free(mask);
    return ok;
}
