// Training policy: which synapses are trained, and the choice of topology.
#include "model/train/train.h"

#include <stdlib.h>
#include <string.h>

#include "model/eval/evaluate.h"
#include "model/train/adam/initial_descent.h"
#include "model/train/model_selection.h"
#include "model/util/alloc.h"

// A second hidden layer is tried for a table of up to this many input values.
enum { MAX_DEEPENED_VALUES = 50000 };

uint32_t dmnn_get_default_hidden_size(const dmnn_data *data) {
    return data->rows < 10000 ? 32 : 64;
}

void dmnn_shape_set_default_topology(dmnn_shape *shape, const dmnn_data *data, uint32_t hidden_size) {
    const dmnn_shape one_hidden_layer = {.layers = 2, .size = {data->inputs, hidden_size, data->outputs}};
    const dmnn_shape *topology = data->wiring ? &data->wiring->shape : &one_hidden_layer;
    shape->layers = topology->layers;
    memcpy(shape->size, topology->size, sizeof shape->size);
}

bool *dmnn_create_training_mask(const dmnn_net *net, const dmnn_data *data, dmnn_error *error) {
    const dmnn_shape *shape = &net->shape;
    const dmnn_net *wiring = data ? data->wiring : NULL;
    const bool wired = wiring && wiring->shape.layers == shape->layers &&
                       !memcmp(wiring->shape.size, shape->size, (shape->layers + 1) * sizeof *shape->size);
    bool *mask = dmnn_calloc(dmnn_shape_get_synapse_count(shape), sizeof *mask, error);
    size_t synapse = 0;
    for (uint32_t layer = 1; mask && layer <= shape->layers; layer++)
        for (uint32_t neuron = 0; neuron < shape->size[layer]; neuron++) {
            const bool implanted = dmnn_net_is_implanted(net, layer, neuron);
            for (uint32_t column = 0; column < dmnn_shape_get_fan_in(shape, layer); column++, synapse++)
                mask[synapse] = !implanted && (!wired || wiring->weights[synapse] != 0);
        }
    return mask;
}

static void swap_networks(dmnn_net *a, dmnn_net *b) {
    const dmnn_net saved = *a;
    *a = *b;
    *b = saved;
}

static bool measure_error_percent(const dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options,
                                  double *percent, dmnn_error *error) {
    dmnn_metrics metrics;
    if (!dmnn_evaluate_bit_exact(net, data, net->shape.bits, options->open_engine, options->engine_context, &metrics,
                                 error))
        return false;
    *percent = dmnn_get_error_percent(&metrics);
    return true;
}

// Without validation, the two hidden layers of `deep_net` replace the one of the trained `*net` if they halve a high
// training error; a smaller improvement is more likely to be overfitting.
static bool compare_training_errors(dmnn_net **net, dmnn_net *deep_net, const dmnn_data *data,
                                    const dmnn_train_options *options, dmnn_error *error) {
    double shallow_percent, deep_percent;
    if (!measure_error_percent(*net, data, options, &shallow_percent, error))
        return false;
    if (!(shallow_percent >= DMNN_UNDERFIT_PERCENT) || dmnn_train_is_cancelled(options))
        return true;
    if (!dmnn_train_adam(deep_net, data, options, error) ||
        !measure_error_percent(deep_net, data, options, &deep_percent, error))
        return false;
    *net = deep_percent <= shallow_percent / 2 ? deep_net : *net;
    return true;
}

// Trains `*net` or, if it is better, `deep_net`, which may be NULL. Sets `*net` to that network.
static bool train_best_model(dmnn_net **net, dmnn_net *deep_net, const dmnn_data *data, dmnn_train_options options,
                             dmnn_error *error) {
    const bool validated = dmnn_is_selection_enabled(*net, data, &options);
    if (validated && !dmnn_select_model(net, deep_net, data, &options, error))
        return false;
    // Selection has trained nothing that could be kept, and it runs only where one training is brief.
    if (validated && dmnn_train_is_cancelled(&options))
        options.cancel_flag = NULL;
    if (options.used_settings)
        *options.used_settings = (dmnn_train_settings){options.epochs ? options.epochs : dmnn_get_default_epochs(data),
                                                       options.regularisation, validated};
    return dmnn_train_adam(*net, data, &options, error) &&
           (validated || !deep_net || options.regularisation > 0 ||
            compare_training_errors(net, deep_net, data, &options, error));
}

static bool train_weights(dmnn_net *net, const dmnn_data *data, dmnn_train_options options, dmnn_error *error) {
    bool *default_mask = NULL;
    if (!options.mask)
        options.mask = default_mask = dmnn_create_training_mask(net, data, error);
    const bool ok = options.mask && train_best_model(&net, NULL, data, options, error);
    free(default_mask);
    return ok;
}

// One hidden layer has too little gain for closed boundaries, or for parity, so a small table is also tried with two.
static bool train_topology(dmnn_net *net, const dmnn_data *data, dmnn_train_options options, dmnn_error *error) {
    if (options.mask || options.resume || net->implanted)
        return DMNN_FAIL(error, "choose_topology discards the weights, so it excludes a mask, resume and implants");
    dmnn_shape shape = net->shape;
    memset(shape.geometry, 0, sizeof shape.geometry);
    dmnn_shape_set_default_topology(&shape, data, dmnn_get_default_hidden_size(data));
    shape.size[0] = net->shape.size[0];
    dmnn_net *shallow_net = dmnn_net_new_with_shape(net, &shape, error), *deep_net = NULL, *best = shallow_net;
    bool ok = shallow_net;
    if (ok && !data->wiring && data->rows * shape.size[0] <= MAX_DEEPENED_VALUES) {
        shape.size[2] = shape.size[1];
        shape.size[++shape.layers] = data->outputs;
        deep_net = dmnn_net_new_with_shape(net, &shape, error);
        ok = deep_net && train_best_model(&best, deep_net, data, options, error);
    } else {
        ok = ok && train_weights(shallow_net, data, options, error);
    }
    if (ok)
        swap_networks(net, best);
    dmnn_net_free(shallow_net);
    dmnn_net_free(deep_net);
    return ok;
}

bool dmnn_train(dmnn_net *net, const dmnn_data *data, const dmnn_train_options *options, dmnn_error *error) {
    if (data->outputs != dmnn_outputs(&net->shape))
        return DMNN_FAIL(error, "the data have %u targets, but the network has %u outputs", data->outputs,
                         dmnn_outputs(&net->shape));
    if (net->sigmoid || net->exact)
        return DMNN_FAIL(error, "the default rule cannot train %s network", net->exact ? "an exact" : "a sigmoid");
    if (data->rows == 0)
        return DMNN_FAIL(error, "there are no patterns to train on");
    const bool ok = (options->choose_topology ? train_topology : train_weights)(net, data, *options, error);
    dmnn_progress_end(options->progress);
    return ok;
}
