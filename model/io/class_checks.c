// The last column of a training table is its class by default. These checks reject that reading where it is probably
// wrong, and name the option that settles it.
#include "model/io/role_assignment.h"
#include "model/io/text_matching.h"
#include "model/util/macros.h"

enum {
    FEW_CLASSES = 20,
    MAX_NUMBERED_CLASSES = 1000,
    MIN_ONE_HOT_ROWS = 4,
    MIN_PIXEL_COLUMNS = 9,
};

typedef struct {
    const dmnn_cell_table *table;
    const dmnn_column_roles *roles;
    const dmnn_data_option_names *option_names;
    const dmnn_column_statistics *columns, *statistics; // of all columns, and of the last
    dmnn_column_frequencies frequencies;
    uint32_t column;
    dmnn_name_kind name_kind;
} class_candidate;

static bool is_binary(const dmnn_column_statistics *column) {
    return dmnn_column_is_integer(column) && column->min >= 0 && column->max <= 1;
}

static bool has_binary_inputs(const class_candidate *candidate) {
    for (uint32_t i = 0; i < candidate->roles->input_count; i++)
        if (!is_binary(&candidate->columns[candidate->roles->inputs[i]]))
            return false;
    return true;
}

// The smallest number of last columns, 2 or more, that have exactly one true cell in every row; or 0.
static uint32_t measure_one_hot_suffix(const class_candidate *candidate) {
    const dmnn_cell_table *table = candidate->table;
    const dmnn_column_roles *roles = candidate->roles;
    uint32_t width = 0;
    for (int pass = 0; pass < 2; pass++) // finds the width, then checks that it has no second true cell
        for (size_t row = 0; row < table->rows; row++) {
            uint32_t true_count = 0, depth = 0;
            for (; depth < roles->input_count && (pass ? depth < width : !true_count); depth++) {
                const uint32_t column = depth ? roles->inputs[roles->input_count - depth] : candidate->column;
                const int truth = dmnn_cell_get_truth(table, dmnn_table_get_cell(table, row, column));
                if (truth < 0)
                    return 0;
                true_count += (uint32_t)truth;
            }
            if (true_count != 1)
                return 0;
            width = DMNN_MAX(width, depth);
        }
    return width >= 2 ? width : 0;
}

static bool check_not_one_hot(const class_candidate *candidate, dmnn_error *error) {
    const dmnn_cell_table *table = candidate->table;
    const uint32_t width = measure_one_hot_suffix(candidate);
    if (!width || table->rows < MIN_ONE_HOT_ROWS || dmnn_is_output_name(dmnn_table_get_name(table, candidate->column)))
        return true;
    dmnn_error_set(
        error,
        "the last %u columns, from %s on, have one 1 in every row, as one-hot classes do; give %s %u, or "
        "name the class with %s",
        width,
        dmnn_table_describe_column(table, candidate->roles->inputs[candidate->roles->input_count + 1 - width]).text,
        candidate->option_names->one_hot, width, candidate->option_names->class_column);
    return dmnn_fail_at_header(table, error);
}

// Whether two names differ only in their digits, as "pixel8" and "pixel9" or "28x27" and "28x28" do.
static bool have_same_stem(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

// Whether the last column is one more of a series of like columns, such as pixels, which the first column is not.
static bool continues_series(const class_candidate *candidate) {
    const dmnn_cell_table *table = candidate->table;
    const dmnn_column_roles *roles = candidate->roles;
    if (table->header) {
        const char *name = table->header[candidate->column];
        return roles->input_count >= 2 && have_same_stem(name, table->header[roles->inputs[roles->input_count - 1]]) &&
               !have_same_stem(name, table->header[roles->inputs[0]]);
    }
    const dmnn_column_statistics *last = candidate->statistics, *first = &candidate->columns[roles->inputs[0]];
    if (roles->input_count < MIN_PIXEL_COLUMNS || !dmnn_column_is_numeric(last))
        return false;
    double max = -INFINITY;
    uint32_t same_min_count = 0;
    for (uint32_t i = 1; i < roles->input_count; i++) {
        const dmnn_column_statistics *column = &candidate->columns[roles->inputs[i]];
        same_min_count += dmnn_column_is_numeric(column) && column->min == last->min;
        max = fmax(max, column->max);
    }
    const bool is_mostly_background = 4 * candidate->frequencies.max_row_count >= 3 * table->rows;
    return 10 * same_min_count >= 9 * (roles->input_count - 1) && last->max <= max &&
           (!dmnn_column_is_numeric(first) || first->max != max) &&
           (last->max == max || (is_mostly_background && (last->max > 1 || roles->input_count >= 100)));
}

// Sets `*rival` to an input column that is a likelier class than the last column, or leaves it unchanged.
static bool find_rival(const class_candidate *candidate, uint32_t *rival, dmnn_error *error) {
    const dmnn_cell_table *table = candidate->table;
    const dmnn_column_roles *roles = candidate->roles;
    const bool is_numeric = dmnn_column_is_numeric(candidate->statistics);
    const size_t class_count = candidate->frequencies.distinct_count;
    const bool is_unique_text = !is_numeric && class_count > FEW_CLASSES && 2 * class_count > table->rows;
    uint32_t text_column_count = 0;
    for (uint32_t i = 0; i < roles->input_count; i++)
        text_column_count += !dmnn_column_is_numeric(&candidate->columns[roles->inputs[i]]);
    for (uint32_t i = 0; i < roles->input_count && *rival == DMNN_NOT_FOUND; i++) {
        const uint32_t column = roles->inputs[i];
        const dmnn_column_statistics *statistics = &candidate->columns[column];
        const dmnn_name_kind kind = dmnn_classify_name(dmnn_table_get_name(table, column));
        const bool is_text = !dmnn_column_is_numeric(statistics), is_named = kind == DMNN_NAME_CATEGORY;
        if (kind == DMNN_NAME_CLASS || kind == DMNN_NAME_TARGET)
            *rival = column;
        if (candidate->name_kind == DMNN_NAME_CATEGORY || !(i == 0 || is_named || (is_text && is_unique_text)) ||
            !(is_text || dmnn_column_is_integer(statistics)))
            continue;
        dmnn_column_frequencies frequencies;
        if (!dmnn_count_frequencies(table, column, &frequencies, error))
            return false;
        const size_t count = frequencies.distinct_count;
        const bool is_numbered = !is_text && statistics->min >= -1 && statistics->max <= 2 * (double)count;
        if (count < 2 || 2 * count > table->rows || !(is_text || is_numbered || is_named))
            continue;
        const bool is_measured = candidate->name_kind == DMNN_NAME_MEASUREMENT;
        if ((is_unique_text && (is_text || is_named)) || (i == 0 && continues_series(candidate)) ||
            (is_numeric && is_named && (is_measured || class_count > DMNN_MAX(count, 3))) ||
            (is_numeric && i == 0 && is_text && text_column_count == 1 && class_count > DMNN_MAX(count, 4)))
            *rival = column;
    }
    return true;
}

static bool check_no_rival(const class_candidate *candidate, dmnn_error *error) {
    const dmnn_cell_table *table = candidate->table;
    uint32_t rival = DMNN_NOT_FOUND;
    if (candidate->name_kind != DMNN_NAME_CLASS && candidate->name_kind != DMNN_NAME_TARGET &&
        !find_rival(candidate, &rival, error))
        return false;
    if (rival == DMNN_NOT_FOUND)
        return true;
    dmnn_error_set(error, "is the class in %s, or in the last, %s? Name it with %s",
                   dmnn_table_describe_column(table, rival).text,
                   dmnn_table_describe_column(table, candidate->column).text, candidate->option_names->class_column);
    if (dmnn_column_is_numeric(candidate->statistics))
        dmnn_error_set(error, "%s, or give %s 1 for values", dmnn_string_format("%s", error->message).text,
                       candidate->option_names->targets);
    return dmnn_fail_at_header(table, error);
}

// Numbered classes are few, or consecutive and of similar size, or one per pattern of a binary table.
static bool holds_values(const class_candidate *candidate) {
    const dmnn_column_frequencies *frequencies = &candidate->frequencies;
    const dmnn_column_statistics *statistics = candidate->statistics;
    const size_t count = frequencies->distinct_count, rows = candidate->table->rows;
    const double span = statistics->max - statistics->min + 1;
    if (count > MAX_NUMBERED_CLASSES)
        return true;
    if (count <= 4 || candidate->name_kind == DMNN_NAME_CLASS || (count == rows && has_binary_inputs(candidate)))
        return false;
    if (candidate->name_kind == DMNN_NAME_MEASUREMENT || statistics->decorated_count)
        return true;
    if (candidate->name_kind == DMNN_NAME_CATEGORY && (span <= 1.5 * (double)count || 3 * count <= rows))
        return false;
    const bool is_balanced = 5 * frequencies->min_row_count >= frequencies->max_row_count;
    if (count > FEW_CLASSES)
        return !(span == (double)count && is_balanced &&
                 (frequencies->min_row_count > 1 || ((statistics->min == 0 || statistics->min == 1) &&
                                                     candidate->roles->input_count >= MIN_PIXEL_COLUMNS)));
    return span > 1.5 * (double)count && 4 * frequencies->singleton_count >= count;
}

static bool check_not_values(const class_candidate *candidate, dmnn_error *error) {
    const dmnn_column_statistics *statistics = candidate->statistics;
    const dmnn_cell_table *table = candidate->table;
    const size_t row = statistics->first_fraction_row, count = candidate->frequencies.distinct_count;
    if (!dmnn_column_is_numeric(statistics) || (statistics->decorated_count && count <= 4))
        return true;
    if (statistics->has_fractions)
        dmnn_error_set(error, "%s does not look like a class",
                       dmnn_cell_to_string(table, dmnn_table_get_cell(table, row, candidate->column)).text);
    else if (holds_values(candidate))
        dmnn_error_set(error, "%zu different numbers from %.15g to %.15g do not look like classes", count,
                       statistics->min, statistics->max);
    else
        return true;
    dmnn_error_set(error, "%s; give %s 1 for values, or name the class with %s",
                   dmnn_string_format("%s", error->message).text, candidate->option_names->targets,
                   candidate->option_names->class_column);
    return dmnn_fail_at_cell(table, row, candidate->column, error);
}

bool dmnn_check_default_class(const dmnn_role_assignment *assignment, dmnn_error *error) {
    const dmnn_cell_table *table = assignment->table;
    const uint32_t column = *assignment->roles->outputs;
    class_candidate candidate = {.table = table,
                                 .roles = assignment->roles,
                                 .option_names = assignment->options->names,
                                 .columns = assignment->statistics,
                                 .statistics = &assignment->statistics[column],
                                 .column = column,
                                 .name_kind = dmnn_classify_name(dmnn_table_get_name(table, column))};
    return dmnn_count_frequencies(table, column, &candidate.frequencies, error) &&
           (table->has_label_file || check_not_one_hot(&candidate, error)) &&
           (table->has_label_file || candidate.statistics->has_fractions || check_no_rival(&candidate, error)) &&
           check_not_values(&candidate, error);
}
