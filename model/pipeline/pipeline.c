#include "model/pipeline/pipeline.h"

#include <stdlib.h>

#include "model/classifiers/hamming_maxnet.h"
#include "model/dataset/fit_preprocessing.h"
#include "model/util/macros.h"

static dmnn_shape choose_shape(const dmnn_pipeline *pipeline, const dmnn_data *data) {
    dmnn_shape shape = pipeline->shape;
    if (shape.layers)
        return shape;
    // Wide layers saturate from the thesis's initial weights.
    const uint32_t hidden_size =
        pipeline->rule == DMNN_RULE_THESIS ? DMNN_MAX(data->outputs, 2) : dmnn_get_default_hidden_size(data);
    dmnn_shape_set_default_topology(&shape, data, hidden_size);
    dmnn_implants_grow_shape(&pipeline->implants, hidden_size, &shape);
    return shape;
}

static dmnn_net *name_data_on_failure(const dmnn_pipeline *pipeline, dmnn_net *net, dmnn_error *error) {
    if (!net && pipeline->data_name)
        dmnn_error_prefix(error, "%s", pipeline->data_name);
    return net;
}

dmnn_net *dmnn_pipeline_create_network(const dmnn_pipeline *pipeline, const dmnn_data *data, dmnn_error *error) {
    const dmnn_shape shape = choose_shape(pipeline, data);
    if (pipeline->encoding && !dmnn_shape_require_dense(&shape, "an input encoding", NULL, error))
        return NULL;
    dmnn_net *net = name_data_on_failure(pipeline, dmnn_net_for_data(data, &shape, error), error);
    if (!net)
        return NULL;
    net->sigmoid = pipeline->rule == DMNN_RULE_THESIS && pipeline->thesis.rule == DMNN_THESIS_SIGMOID;
    dmnn_implants_set_ranges(&pipeline->implants, net);
    if (pipeline->encoding) {
        dmnn_net *encoded = dmnn_net_encode(net, data, pipeline->encoding, error);
        dmnn_net_free(net);
        net = encoded;
    }
    if (net && dmnn_implants_insert(&pipeline->implants, net, error))
        return net;
    dmnn_net_free(net);
    return NULL;
}

static bool train_by_thesis_rule(dmnn_net *net, const dmnn_data *data, dmnn_thesis_options options,
                                 dmnn_thesis_result *result, dmnn_error *error) {
    bool *mask = dmnn_create_training_mask(net, data, error);
    options.mask = mask;
    const bool ok = mask && dmnn_thesis_train(net, data, &options, result, error) &&
                    (net->sigmoid || dmnn_store_default_seeds(net, error));
    free(mask);
    return ok;
}

static dmnn_net *compile_hamming_network(const dmnn_pipeline *pipeline, const dmnn_data *data, dmnn_error *error) {
    const dmnn_shape *shape = &pipeline->shape;
    if (shape->source == DMNN_SOURCE_LFSR && shape->neuron == DMNN_NEURON_OR)
        return name_data_on_failure(pipeline, dmnn_hamming_compile(data, shape->bits, shape->shared, error), error);
    dmnn_error_set(error, "the Hamming rule needs the source lfsr and the neuron or");
    return NULL;
}

dmnn_net *dmnn_pipeline_train(const dmnn_pipeline *pipeline, const dmnn_data *data, dmnn_thesis_result *result,
                              dmnn_error *error) {
    *result = (dmnn_thesis_result){.outcome = DMNN_THESIS_CONVERGED};
    if (pipeline->rule == DMNN_RULE_HAMMING)
        return compile_hamming_network(pipeline, data, error);
    dmnn_train_options adam = pipeline->adam;
    adam.choose_topology = !pipeline->shape.layers && !pipeline->implants.count;
    dmnn_net *net = dmnn_pipeline_create_network(pipeline, data, error);
    if (net && (pipeline->rule == DMNN_RULE_ADAM ? dmnn_train(net, data, &adam, error)
                                                 : train_by_thesis_rule(net, data, pipeline->thesis, result, error)))
        return net;
    dmnn_net_free(net);
    return NULL;
}
