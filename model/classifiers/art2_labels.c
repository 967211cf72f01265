// ART2's categories as the classes of a data set, for any trainer to learn.
#include <stdio.h>
#include <stdlib.h>

#include "model/classifiers/art2.h"
#include "model/util/alloc.h"

bool dmnn_art2_label(dmnn_data *data, const dmnn_art2_result *result, dmnn_error *error) {
    if (result->rejected)
        return DMNN_FAIL(error,
                         "the categories ran out, and %zu patterns have none to train on; allow more categories or "
                         "lower the vigilance",
                         result->rejected);
    if (result->used < 2)
        return DMNN_FAIL(error, "one category leaves a network nothing to classify; raise the vigilance");
    dmnn_schema *schema = dmnn_schema_copy_columns(data->schema, error);
    if (!schema)
        return false;
    schema->has_class_after = dmnn_schema_or_empty(data->schema)->has_class_after;
    schema->class_after = dmnn_schema_or_empty(data->schema)->class_after;
    schema->clustered = true;
    free(data->labels);
    free(data->targets);
    dmnn_names_free(data->classes, data->outputs);
    dmnn_schema_unref(data->schema);
    data->schema = schema;
    data->outputs = result->used;
    data->targets = NULL;
    data->labels = dmnn_calloc(data->rows, sizeof *data->labels, error);
    data->classes = dmnn_calloc(result->used, sizeof *data->classes, error);
    if (!data->labels || !data->classes)
        return false;
    for (uint32_t node = 0, label = 0; node < result->committed; node++) {
        if (!result->members[node])
            continue;
        for (size_t row = 0; row < data->rows; row++)
            if (result->category[row] == (int32_t)node)
                data->labels[row] = label;
        char *name;
        if (asprintf(&name, "%u", node) < 0)
            return DMNN_FAIL(error, "out of memory");
        data->classes[label++] = name;
    }
    return true;
}
