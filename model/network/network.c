#include "model/network/network.h"

#include <stdlib.h>
#include <string.h>

#include "model/network/stage_list.h"
#include "model/util/alloc.h"

dmnn_net *dmnn_net_new(const dmnn_shape *shape, dmnn_error *error) {
    dmnn_net *net = dmnn_shape_check(shape, error) ? dmnn_calloc(1, sizeof *net, error) : NULL;
    if (!net)
        return NULL;
    net->shape = *shape;
    net->weights = dmnn_calloc(dmnn_shape_get_synapse_count(shape), sizeof *net->weights, error);
    if (net->weights)
        return net;
    free(net);
    return NULL;
}

void dmnn_net_free(dmnn_net *net) {
    if (!net)
        return;
    for (uint32_t i = 0; i < net->stage_count; i++)
        free(net->stage_memory[i]);
    dmnn_names_free(net->classes, dmnn_outputs(&net->shape));
    dmnn_schema_unref(net->schema);
    free(net->implanted);
    free(net->seeds);
    free(net->weights);
    free(net);
}

static dmnn_net *free_unless_ok(bool ok, dmnn_net *net) {
    if (ok)
        return net;
    dmnn_net_free(net);
    return NULL;
}

// Zero weights in `shape`, with the names of `net`, its first `stages` stages, and then `last` if there is one.
static dmnn_net *derive_network(const dmnn_net *net, const dmnn_shape *shape, uint32_t stages, const dmnn_stage *last,
                                dmnn_error *error) {
    dmnn_net *derived = dmnn_net_new(shape, error);
    if (!derived)
        return NULL;
    derived->sigmoid = net->sigmoid;
    bool ok = true;
    if (dmnn_outputs(shape) == dmnn_outputs(&net->shape)) {
        derived->schema = dmnn_schema_ref(net->schema);
        ok = !net->classes || (derived->classes = dmnn_names_copy(net->classes, dmnn_outputs(shape), error));
    } else {
        ok = (derived->schema = dmnn_schema_copy_columns(net->schema, error));
    }
    for (uint32_t i = 0; ok && i < stages; i++)
        ok = dmnn_net_append_stage(derived, &net->stages[i], error);
    return free_unless_ok(ok && (!last || dmnn_net_append_stage(derived, last, error)), derived);
}

dmnn_net *dmnn_net_new_with_shape(const dmnn_net *net, const dmnn_shape *shape, dmnn_error *error) {
    if (shape->size[0] == net->shape.size[0])
        return derive_network(net, shape, net->stage_count, NULL, error);
    dmnn_error_set(error, "a network of %u inputs cannot replace one of %u", shape->size[0], net->shape.size[0]);
    return NULL;
}

static size_t count_units(const dmnn_net *net) {
    return dmnn_shape_get_unit_offset(&net->shape, net->shape.layers + 1);
}

bool dmnn_net_mark_implanted(dmnn_net *net, uint32_t layer, uint32_t neuron, dmnn_error *error) {
    if (neuron >= net->shape.size[layer])
        return DMNN_FAIL(error, "there is no neuron %u", neuron);
    if (!net->implanted && !(net->implanted = dmnn_calloc(count_units(net), sizeof *net->implanted, error)))
        return false;
    net->implanted[dmnn_shape_get_unit_offset(&net->shape, layer) + neuron] = true;
    return true;
}

static void *copy_array(const void *array, size_t bytes, dmnn_error *error) {
    void *copy = dmnn_calloc(bytes, 1, error);
    return copy ? memcpy(copy, array, bytes) : NULL;
}

dmnn_net *dmnn_net_copy(const dmnn_net *net, dmnn_error *error) {
    dmnn_net *copy = dmnn_net_new_with_shape(net, &net->shape, error);
    if (!copy)
        return NULL;
    memcpy(copy->weights, net->weights, dmnn_shape_get_synapse_count(&net->shape) * sizeof *net->weights);
    copy->exact = net->exact;
    if (net->seeds)
        copy->seeds = copy_array(net->seeds, dmnn_shape_get_seed_count(&net->shape) * sizeof *net->seeds, error);
    if (net->implanted)
        copy->implanted = copy_array(net->implanted, count_units(net) * sizeof *net->implanted, error);
    return free_unless_ok(!copy->seeds == !net->seeds && !copy->implanted == !net->implanted, copy);
}

// `stage` follows the first `stages` stages of `net`.
static dmnn_net *derive_with_stage(const dmnn_net *net, uint32_t stages, const dmnn_stage *stage, dmnn_error *error) {
    if (!dmnn_stage_check_sizes(stage, error))
        return NULL;
    dmnn_shape shape = net->shape;
    shape.size[0] = (uint32_t)dmnn_stage_outputs(stage);
    return derive_network(net, &shape, stages, stage, error);
}

dmnn_net *dmnn_net_with_stage(const dmnn_net *net, const dmnn_stage *stage, dmnn_error *error) {
    if (stage->inputs == net->shape.size[0])
        return derive_with_stage(net, net->stage_count, stage, error);
    dmnn_error_set(error, "the stage takes %u inputs, but is given %u", stage->inputs, net->shape.size[0]);
    return NULL;
}

// A selection of a selection is one selection, so pruning again and again adds a single stage.
dmnn_net *dmnn_net_with_inputs(const dmnn_net *net, const uint32_t *kept, uint32_t count, dmnn_error *error) {
    dmnn_stage stage = {.kind = DMNN_STAGE_SELECT, .inputs = net->shape.size[0], .size = count, .indices = kept};
    if (!net->stage_count || net->stages[net->stage_count - 1].kind != DMNN_STAGE_SELECT)
        return dmnn_net_with_stage(net, &stage, error);
    const dmnn_stage *last = &net->stages[net->stage_count - 1];
    uint32_t *composed = dmnn_calloc(count, sizeof *composed, error);
    if (!composed)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        composed[i] = kept[i] < last->size ? last->indices[kept[i]] : last->inputs;
    stage.inputs = last->inputs;
    stage.indices = composed;
    dmnn_net *derived = derive_with_stage(net, net->stage_count - 1, &stage, error);
    free(composed);
    return derived;
}

dmnn_output_name dmnn_net_get_output_name(const dmnn_net *net, uint32_t output) {
    const char *stored = net->classes ? net->classes[output] : dmnn_net_get_target(net, output).name;
    dmnn_output_name name;
    dmnn_string_copy(name.text, sizeof name.text, stored ? stored : dmnn_string_format("out%u", output).text);
    return name;
}
