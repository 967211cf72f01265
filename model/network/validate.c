// The rules that every network keeps, beyond those of its shape and of each stage alone.
#include "model/network/stage_list.h"
#include "model/util/string_set.h"

static bool check_seed(const dmnn_net *net, size_t index, dmnn_error *error) {
    const uint32_t period = dmnn_get_window_length(net->shape.bits);
    return !net->seeds || (net->seeds[index] >= 1 && net->seeds[index] <= period) ||
           DMNN_FAIL(error, "seed %u is outside 1 to %u", net->seeds[index], period);
}

static bool check_synapse(const dmnn_net *net, size_t index, size_t first_row_index, dmnn_error *error) {
    const double weight = net->weights[index];
    if (!isfinite(weight))
        return DMNN_FAIL(error, "weight %g is not a finite number", weight);
    if (!net->sigmoid && fabs(weight) > 1)
        return DMNN_FAIL(error, "weight %.16g is outside [-1, 1]", weight);
    if (net->seeds && net->shape.shared && net->seeds[index] != net->seeds[first_row_index])
        return DMNN_FAIL(error, "with shared LFSRs every neuron of a layer has the same seeds");
    return check_seed(net, index, error);
}

static bool check_layer(const dmnn_net *net, uint32_t index, dmnn_error *error) {
    const dmnn_layer layer = dmnn_shape_get_layer(&net->shape, index);
    for (size_t i = 0; i < (size_t)layer.neuron_count * layer.fan_in; i++)
        if (!check_synapse(net, layer.synapse_offset + i, layer.synapse_offset + i % layer.fan_in, error))
            return DMNN_FAIL_WITH_PREFIX(error, "layer %u, %s %zu", index, layer.kernel ? "filter" : "neuron",
                                         i / layer.fan_in);
    for (uint32_t i = 0; i < layer.input_count; i++)
        if (!check_seed(net, layer.input_seed_offset + i, error))
            return DMNN_FAIL_WITH_PREFIX(error, "layer %u, input %u", index, i);
    return true;
}

static bool check_stages(const dmnn_net *net, dmnn_error *error) {
    for (uint32_t i = 0; i < net->stage_count; i++) {
        const bool last = i + 1 == net->stage_count;
        const uint32_t next_input_count = last ? net->shape.size[0] : net->stages[i + 1].inputs;
        if (dmnn_stage_outputs(&net->stages[i]) != next_input_count)
            return DMNN_FAIL(error, "stage %u gives %zu values, but %s takes %u", i,
                             dmnn_stage_outputs(&net->stages[i]), last ? "layer 1" : "the next stage",
                             next_input_count);
    }
    return true;
}

static bool check_name(dmnn_string_set *seen, const char *name, dmnn_error *error) {
    if (!name || !*name)
        return DMNN_FAIL(error, "a name may not be empty");
    for (const char *byte = name; *byte; byte++)
        if ((unsigned char)*byte < ' ')
            return DMNN_FAIL(error, "a name may not hold a line break or another control character");
    if (dmnn_string_set_find(seen, name) != DMNN_NOT_FOUND)
        return DMNN_FAIL(error, "\"%.60s\" appears twice", name);
    return dmnn_string_set_add(seen, name, &(uint32_t){0}, error);
}

static bool check_name_list(const char *key, char *const *names, uint32_t count, dmnn_error *error) {
    dmnn_string_set seen = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && names && i < count; i++)
        ok = check_name(&seen, names[i], error);
    dmnn_string_set_release(&seen);
    return ok || DMNN_FAIL_WITH_PREFIX(error, "\"%s\"", key);
}

static bool check_optional_name(dmnn_string_set *seen, const char *name, const char *first_name, dmnn_error *error) {
    if (!name != !first_name)
        return DMNN_FAIL(error, "name all entries or none");
    return !name || check_name(seen, name, error);
}

static bool check_columns(const dmnn_schema *schema, uint32_t input_count, dmnn_string_set *seen, dmnn_error *error) {
    size_t width = 0;
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const dmnn_column *column = &schema->columns[i];
        if (!check_name_list("words", column->categories, column->category_count, error) ||
            !check_optional_name(seen, column->name, schema->columns[0].name, error))
            return DMNN_FAIL_WITH_PREFIX(error, "\"columns\", entry %u", i);
        width += dmnn_column_get_width(column);
    }
    return !width || width == input_count ||
           DMNN_FAIL(error, "\"columns\" must be a list that makes %u values, not %zu", input_count, width);
}

static bool check_targets(const dmnn_schema *schema, uint32_t output_count, dmnn_string_set *seen, dmnn_error *error) {
    for (uint32_t i = 0; i < schema->target_count; i++) {
        const dmnn_target target = dmnn_schema_get_target(schema, i);
        if (!dmnn_is_valid_range(target.low, target.high))
            return DMNN_FAIL(error, "\"targets\", entry %u: \"low\" (%g) must be below \"high\" (%g)", i, target.low,
                             target.high);
        if (!check_optional_name(seen, target.name, schema->targets[0].name, error))
            return DMNN_FAIL_WITH_PREFIX(error, "\"targets\", entry %u", i);
    }
    return !schema->target_count || schema->target_count == output_count ||
           DMNN_FAIL(error, "\"targets\" must be a list that makes %u values, not %u", output_count,
                     schema->target_count);
}

static bool check_schema(const dmnn_net *net, dmnn_error *error) {
    const dmnn_schema *schema = dmnn_schema_or_empty(net->schema);
    const uint32_t input_count = dmnn_net_get_raw_input_count(net);
    if (schema->class_after > (schema->column_count ? schema->column_count : input_count))
        return DMNN_FAIL(error, "\"class_after\" is the number of input columns that come before the class");
    if (schema->clustered && !net->classes)
        return DMNN_FAIL(error, "\"clustered\" needs \"classes\"");
    if (schema->target_count && (net->classes || schema->class_column || schema->has_class_after))
        return DMNN_FAIL(error, "the outputs are either \"classes\" or \"targets\", not both");
    dmnn_string_set seen = {0};
    const bool ok = check_columns(schema, input_count, &seen, error) &&
                    check_targets(schema, dmnn_outputs(&net->shape), &seen, error) &&
                    (!schema->class_column || check_name(&seen, schema->class_column, error) ||
                     DMNN_FAIL_WITH_PREFIX(error, "\"class_column\""));
    dmnn_string_set_release(&seen);
    return ok;
}

bool dmnn_net_validate(const dmnn_net *net, dmnn_error *error) {
    if (net->exact && (!net->seeds || net->sigmoid))
        return DMNN_FAIL(error, "an \"exact\" network is a pulse network with seeds");
    if (net->sigmoid && net->shape.neuron != DMNN_NEURON_OR)
        return DMNN_FAIL(error, "a \"sigmoid\" network has logistic neurons, so it takes no \"neuron\"");
    bool ok = dmnn_shape_check(&net->shape, error) &&
              (!net->implanted || dmnn_shape_require_dense(&net->shape, "\"implanted\"", NULL, error));
    for (uint32_t layer = 1; ok && layer <= net->shape.layers; layer++)
        ok = check_layer(net, layer, error);
    return ok && check_stages(net, error) &&
           check_name_list("classes", net->classes, dmnn_outputs(&net->shape), error) && check_schema(net, error);
}
