// Which networks are to be implanted, and which of the data's inputs feed each.
#include <stdlib.h>
#include <string.h>

#include "model/transform/implant.h"
#include "model/util/alloc.h"
#include "model/util/string_set.h"

// The index of the data's input with that name, such as "size" or "colour=red", or DMNN_NOT_FOUND.
static uint32_t find_named_input(const dmnn_data *data, const char *name) {
    dmnn_input_origin origin = {0};
    for (uint32_t i = 0; dmnn_schema_has_names(data->schema) && i < data->inputs; i++) {
        if (strcmp(dmnn_schema_format_input_name(data->schema, origin).text, name) == 0)
            return i;
        origin = dmnn_schema_get_next_input(data->schema, origin);
    }
    return DMNN_NOT_FOUND;
}

static bool connect_listed_inputs(const dmnn_implant *implant, const char *list, const dmnn_data *data,
                                  dmnn_error *error) {
    const uint32_t input_count = dmnn_net_get_raw_input_count(implant->net);
    uint32_t listed_count = 0;
    do {
        const size_t length = strcspn(list, "+");
        const bool is_number = length && strspn(list, "0123456789") == length;
        const double input =
            is_number ? strtod(list, NULL) : find_named_input(data, dmnn_string_format("%.*s", (int)length, list).text);
        if (input >= data->inputs)
            return DMNN_FAIL(error, "the data have no input '%.*s'; give a column's name, or a number from 0 to %u",
                             (int)length, list, data->inputs - 1);
        if (listed_count < input_count)
            implant->inputs[listed_count] = (uint32_t)input;
        listed_count++;
        list += length;
    } while (*list++);
    return listed_count == input_count ||
           DMNN_FAIL(error, "it takes %u inputs, but is given %u", input_count, listed_count);
}

static bool connect_default_inputs(const dmnn_implant *implant, const dmnn_data *data, dmnn_error *error) {
    const uint32_t input_count = dmnn_net_get_raw_input_count(implant->net);
    const dmnn_schema *schema = implant->net->schema;
    dmnn_input_origin origin = {0};
    uint32_t match_count = 0;
    for (uint32_t i = 0; dmnn_schema_has_names(schema) && i < input_count; i++) {
        implant->inputs[i] = find_named_input(data, dmnn_schema_format_input_name(schema, origin).text);
        match_count += implant->inputs[i] != DMNN_NOT_FOUND;
        origin = dmnn_schema_get_next_input(schema, origin);
    }
    if (match_count == input_count)
        return true;
    if (input_count != data->inputs)
        return DMNN_FAIL(error, "it takes %u inputs, but the data have %u; say which feed it, as in NET:0+1",
                         input_count, data->inputs);
    if (match_count)
        return DMNN_FAIL(error, "only %u of its %u inputs are named in the data; say which feed it, as in NET:0+1",
                         match_count, input_count);
    for (uint32_t i = 0; i < input_count; i++)
        implant->inputs[i] = i;
    return true;
}

bool dmnn_implants_add(dmnn_implants *implants, const char *name, const dmnn_net *net, const char *inputs,
                       const dmnn_data *data, dmnn_error *error) {
    dmnn_implant *grown = realloc(implants->implant, (implants->count + 1) * sizeof *grown);
    if (!grown)
        return DMNN_FAIL(error, "out of memory");
    implants->implant = grown;
    dmnn_implant *implant = &grown[implants->count++];
    *implant = (dmnn_implant){strdup(name), dmnn_net_copy(net, error),
                              dmnn_calloc(dmnn_net_get_raw_input_count(net), sizeof *implant->inputs, error)};
    if (!implant->name || !implant->net || !implant->inputs)
        return DMNN_FAIL(error, "out of memory");
    const bool ok =
        inputs ? connect_listed_inputs(implant, inputs, data, error) : connect_default_inputs(implant, data, error);
    return ok || DMNN_FAIL_WITH_PREFIX(error, "implant %s", name);
}

void dmnn_implants_release(dmnn_implants *implants) {
    for (uint32_t i = 0; i < implants->count; i++) {
        free(implants->implant[i].name);
        dmnn_net_free(implants->implant[i].net);
        free(implants->implant[i].inputs);
    }
    free(implants->implant);
    *implants = (dmnn_implants){0};
}
