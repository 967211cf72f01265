#include "model/dataset/summary.h"

#include "model/dataset/encode.h"
#include "model/util/macros.h"

enum { MAX_LISTED = 30 };

static const char *get_plural_suffix(size_t count) {
    return count == 1 ? "" : "s";
}

size_t dmnn_data_count_class_rows(const dmnn_data *data, uint32_t label) {
    size_t count = 0;
    for (size_t row = 0; data->labels && row < data->rows; row++)
        count += data->labels[row] == label;
    return count;
}

static void end_list(dmnn_string_buffer *text, uint32_t count) {
    if (count > MAX_LISTED)
        dmnn_string_append(text, " and %u more", count - MAX_LISTED);
}

static void describe_inputs(const dmnn_data *data, dmnn_string_buffer *text) {
    const dmnn_schema *schema = dmnn_schema_or_empty(data->schema);
    uint32_t categorical_count = 0;
    for (uint32_t i = 0; i < schema->column_count; i++)
        categorical_count += schema->columns[i].category_count > 0;
    dmnn_string_append(text, "%zu row%s, %u input%s", data->rows, get_plural_suffix(data->rows), data->inputs,
                       get_plural_suffix(data->inputs));
    if (categorical_count)
        dmnn_string_append(text, " from %u numeric and %u text column%s", schema->column_count - categorical_count,
                           categorical_count, get_plural_suffix(categorical_count));
    for (uint32_t i = 0; i < DMNN_MIN(data->report.ignored_count, MAX_LISTED); i++)
        dmnn_string_append(text, "%s%.60s", i ? ", " : "; ignored: ", data->report.ignored_names[i]);
    end_list(text, data->report.ignored_count);
    dmnn_string_append(text, "\n");
}

dmnn_string_buffer dmnn_data_describe(const dmnn_data *data) {
    dmnn_string_buffer text = {""};
    describe_inputs(data, &text);
    if (!data->outputs)
        return text;
    if (data->labels)
        dmnn_string_append(&text, "%u class%s%s%s", data->outputs, data->outputs == 1 ? "" : "es",
                           data->report.class_source ? " in " : "",
                           data->report.class_source ? data->report.class_source : "");
    else
        dmnn_string_append(&text, "%u target%s", data->outputs, get_plural_suffix(data->outputs));
    for (uint32_t k = 0; k < DMNN_MIN(data->outputs, MAX_LISTED); k++) {
        const dmnn_target target = dmnn_schema_get_target(data->schema, k);
        dmnn_string_append(&text, "%s", k ? ", " : ": ");
        if (data->labels)
            dmnn_string_append(&text, "%.40s (%zu)", data->classes[k], dmnn_data_count_class_rows(data, k));
        else
            dmnn_string_append(&text, "%.40s%s(%.8g to %.8g)", target.name ? target.name : "", target.name ? " " : "",
                               target.low, target.high);
    }
    end_list(&text, data->outputs);
    dmnn_string_append(&text, "\n");
    return text;
}

static void append_warning(dmnn_string_buffer *line, size_t count, const char *noun, const char *action) {
    if (count)
        dmnn_string_append(line, "%s%zu %s%s %s", *line->text ? "; " : "", count, noun, get_plural_suffix(count),
                           action);
}

dmnn_string_buffer dmnn_data_get_warnings(const dmnn_data *data, const dmnn_net *net) {
    const dmnn_read_report *report = &data->report;
    dmnn_string_buffer line = {""};
    append_warning(&line, report->filled_count, "missing cell", "filled (the training mean, or no category)");
    append_warning(&line, report->unknown_count, "cell", "of an unknown category read as no category");
    append_warning(&line, report->outlier_count, "outlying target", "clamped to the range of the others");
    append_warning(&line, report->total_row_count, "row", "of totals skipped");
    append_warning(&line, report->ignored_count, "column", "not used");
    append_warning(&line, net ? dmnn_count_saturated_values(net, data) : 0, "value",
                   "outside the training range saturated");
    return line;
}
