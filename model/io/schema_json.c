// The part of a network file that describes columns, targets and classes.
#include "model/io/network_json.h"
#include "model/util/alloc.h"

static bool read_name(const json_t *value, char **name, dmnn_error *error) {
    if (value && !json_is_string(value))
        return DMNN_FAIL(error, "a name is text in quotes");
    return !value || (*name = dmnn_strdup(json_string_value(value), error));
}

char **dmnn_json_read_names(const json_t *array, dmnn_error *error) {
    char **names = dmnn_calloc(json_array_size(array), sizeof *names, error);
    for (uint32_t i = 0; names && i < json_array_size(array); i++)
        if (!read_name(json_array_get(array, i), &names[i], error)) {
            dmnn_names_free(names, i);
            return NULL;
        }
    return names;
}

static bool read_optional_number(const json_t *object, const char *key, double *number, dmnn_error *error) {
    const json_t *value = json_object_get(object, key);
    *number = value ? json_number_value(value) : NAN;
    return !value || json_is_number(value) || DMNN_FAIL(error, "\"%s\" must be a number", key);
}

static bool read_column(json_t *entry, dmnn_column *column, dmnn_error *error) {
    const json_t *categories = json_object_get(entry, "words");
    if (!dmnn_json_check_keys(entry, categories ? "name, words" : "name, fill, words", error) ||
        !read_name(json_object_get(entry, "name"), &column->name, error))
        return false;
    if (!categories)
        return read_optional_number(entry, "fill", &column->fill, error);
    column->category_count = (uint32_t)json_array_size(categories);
    if (!column->category_count)
        return DMNN_FAIL(error, "\"words\" must be a list of categories");
    return (column->categories = dmnn_json_read_names(categories, error)) || DMNN_FAIL_WITH_PREFIX(error, "\"words\"");
}

static bool read_target(json_t *entry, dmnn_target_column *target, dmnn_error *error) {
    return dmnn_json_check_keys(entry, "name, low, high", error) &&
           read_name(json_object_get(entry, "name"), &target->name, error) &&
           read_optional_number(entry, "low", &target->low, error) &&
           read_optional_number(entry, "high", &target->high, error);
}

static bool read_class_keys(const json_t *root, dmnn_schema *schema, dmnn_error *error) {
    const json_t *class_after = json_object_get(root, "class_after"), *clustered = json_object_get(root, "clustered");
    if (class_after && !dmnn_json_is_integer(class_after, UINT32_MAX))
        return DMNN_FAIL(error, "\"class_after\" must be a non-negative integer");
    if (clustered && !json_is_boolean(clustered))
        return DMNN_FAIL(error, "\"clustered\" is true or false");
    schema->has_class_after = class_after;
    schema->class_after = (uint32_t)json_number_value(class_after);
    schema->clustered = json_is_true(clustered);
    return read_name(json_object_get(root, "class_column"), &schema->class_column, error) ||
           DMNN_FAIL_WITH_PREFIX(error, "\"class_column\"");
}

dmnn_schema *dmnn_json_read_schema(const json_t *root, dmnn_error *error) {
    const json_t *columns = json_object_get(root, "columns"), *targets = json_object_get(root, "targets");
    dmnn_schema *schema =
        dmnn_schema_new((uint32_t)json_array_size(columns), (uint32_t)json_array_size(targets), error);
    bool ok = schema && read_class_keys(root, schema, error) &&
              (!columns || schema->column_count || DMNN_FAIL(error, "\"columns\" must be a non-empty list")) &&
              (!targets || schema->target_count || DMNN_FAIL(error, "\"targets\" must be a non-empty list"));
    for (uint32_t i = 0; ok && i < schema->column_count; i++)
        ok = read_column(json_array_get(columns, i), &schema->columns[i], error) ||
             DMNN_FAIL_WITH_PREFIX(error, "\"columns\", entry %u", i);
    for (uint32_t i = 0; ok && i < schema->target_count; i++)
        ok = read_target(json_array_get(targets, i), &schema->targets[i], error) ||
             DMNN_FAIL_WITH_PREFIX(error, "\"targets\", entry %u", i);
    if (ok)
        return schema;
    dmnn_schema_unref(schema);
    return NULL;
}

typedef struct {
    FILE *file;
    const char *separator; // before the next key
    bool has_invalid_name;
} schema_printer;

static void print_key(schema_printer *printer, const char *key) {
    fprintf(printer->file, "%s\"%s\": ", printer->separator, key);
    printer->separator = ", ";
}

static void print_string(schema_printer *printer, const char *text) {
    json_t *string = json_string(text);
    printer->has_invalid_name |= !string;
    json_dumpf(string, printer->file, JSON_ENCODE_ANY);
    json_decref(string);
}

static void print_names(schema_printer *printer, const char *key, char *const *names, uint32_t count) {
    print_key(printer, key);
    for (uint32_t i = 0; i < count; i++) {
        fputs(i ? ", " : "[", printer->file);
        print_string(printer, names[i]);
    }
    fputc(']', printer->file);
}

static void print_optional_number(schema_printer *printer, const char *key, double number) {
    if (isnan(number))
        return;
    print_key(printer, key);
    fputs(dmnn_format_double(number).text, printer->file);
}

// Opens entry `index` of the list under `key`.
static void begin_entry(schema_printer *printer, const char *key, uint32_t index, const char *name) {
    if (index == 0)
        fprintf(printer->file, "  \"%s\": [", key);
    fputs("\n    {", printer->file);
    printer->separator = "";
    if (name) {
        print_key(printer, "name");
        print_string(printer, name);
    }
}

static bool check_printed_names(const schema_printer *printer, dmnn_error *error) {
    return !printer->has_invalid_name || DMNN_FAIL(error, "a column, category or class name is not UTF-8");
}

bool dmnn_json_print_columns(FILE *file, const dmnn_schema *schema, dmnn_error *error) {
    schema_printer printer = {.file = file};
    for (uint32_t i = 0; schema && i < schema->column_count; i++) {
        const dmnn_column *column = &schema->columns[i];
        begin_entry(&printer, "columns", i, column->name);
        if (column->category_count)
            print_names(&printer, "words", column->categories, column->category_count);
        print_optional_number(&printer, "fill", column->fill);
        fputs(i + 1 < schema->column_count ? "}," : "}],\n", file);
    }
    return check_printed_names(&printer, error);
}

bool dmnn_json_print_outputs(FILE *file, const dmnn_net *net, dmnn_error *error) {
    const dmnn_schema *schema = dmnn_schema_or_empty(net->schema);
    schema_printer printer = {.file = file};
    for (uint32_t i = 0; i < schema->target_count; i++) {
        begin_entry(&printer, "targets", i, schema->targets[i].name);
        print_optional_number(&printer, "low", schema->targets[i].low);
        print_optional_number(&printer, "high", schema->targets[i].high);
        fputs(i + 1 < schema->target_count ? "}," : "}],\n", file);
    }
    if (schema->class_column) {
        fputs("  \"class_column\": ", file);
        print_string(&printer, schema->class_column);
        fputs(",\n", file);
    }
    if (schema->has_class_after)
        fprintf(file, "  \"class_after\": %u,\n", schema->class_after);
    if (schema->clustered)
        fputs("  \"clustered\": true,\n", file);
    if (net->classes) {
        printer.separator = "  ";
        print_names(&printer, "classes", net->classes, dmnn_outputs(&net->shape));
        fputs(",\n", file);
    }
    return check_printed_names(&printer, error);
}
