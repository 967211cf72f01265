#include "model/io/header_detection.h"

#include "model/io/categories.h"
#include "model/io/name_index.h"
#include "model/io/number_parser.h"
#include "model/io/text_matching.h"
#include "model/util/macros.h"

enum { SAMPLE_ROWS = 1000, MIN_EVIDENCE_ROWS = 8, MAX_TRACKED_VALUES = 32 };

// A column's top cell, compared with those below it.
typedef enum {
    TOP_BLANK,
    TOP_NUMBER,
    TOP_KNOWN_TEXT, // it recurs below, or the network knows it
    TOP_NEW_TEXT,   // above other texts
    TOP_HEADING,    // a new text above numbers, or a name such as "class"
} top_kind;

// The cells below the top one, in the sampled rows that do not repeat the first row.
typedef struct {
    size_t row_count, number_count, text_count, fraction_count;
    size_t same_unit_count;  // decorated numbers with the top cell's unit
    uint32_t distinct_count; // up to MAX_TRACKED_VALUES + 1
    bool has_top;
    double min, max;
} column_sample;

typedef struct {
    uint32_t kind_counts[TOP_HEADING + 1];
    top_kind first_kind, last_kind;
    uint32_t new_label_count;      // top cells that never recur, above a few values that recur often
    uint32_t outside_count;        // top numbers outside the range of those below
    uint32_t far_outside_count;    // outside by more than that range
    uint32_t integer_count;        // top integers above fractions
    uint32_t invariant_count;      // columns with fewer than two values below the top
    bool is_monotonic, is_regular; // the top numbers rise or fall strictly; and in equal steps
} header_evidence;

static bool repeats_first_row(const dmnn_cell_table *table, size_t row) {
    for (uint32_t column = 0; column < table->columns; column++)
        if (!dmnn_cells_match(table, table->cells[column], dmnn_table_get_cell(table, row, column)))
            return false;
    return true;
}

static column_sample sample_column(const dmnn_cell_table *table, uint32_t column, const bool *is_repetition) {
    const double top = table->cells[column];
    column_sample sample = {.min = INFINITY, .max = -INFINITY};
    double distinct[MAX_TRACKED_VALUES + 1];
    for (size_t row = 1; row < DMNN_MIN(table->rows, SAMPLE_ROWS); row++) {
        const double cell = dmnn_table_get_cell(table, row, column), number = dmnn_cell_get_number(table, cell);
        if (is_repetition[row] || dmnn_cell_is_missing(cell))
            continue;
        sample.row_count++;
        sample.has_top |= dmnn_cells_match(table, top, cell);
        sample.text_count += isnan(number) && !dmnn_cell_is_missing_number(table, cell);
        if (!isnan(number)) {
            sample.number_count++;
            sample.fraction_count += number != floor(number);
            sample.same_unit_count += isnan(cell) && dmnn_cell_is_text(top) &&
                                      dmnn_cell_get_info(table, cell)->unit == dmnn_cell_get_info(table, top)->unit;
            sample.min = DMNN_MIN(sample.min, number);
            sample.max = DMNN_MAX(sample.max, number);
        }
        uint32_t index = sample.distinct_count > MAX_TRACKED_VALUES ? UINT32_MAX : 0;
        while (index < sample.distinct_count && !dmnn_cells_match(table, distinct[index], cell))
            index++;
        if (index == sample.distinct_count)
            distinct[sample.distinct_count++] = cell;
    }
    return sample;
}

static bool has_category(char *const *names, uint32_t count, const char *key) {
    for (uint32_t i = 0; names && i < count; i++)
        if (strcmp(dmnn_get_category_key(names[i]).text, key) == 0)
            return true;
    return false;
}

static bool is_known_to_network(const dmnn_cell_table *table, double cell, const dmnn_net *net) {
    if (!net)
        return false;
    const dmnn_string_buffer key = dmnn_get_category_key(dmnn_cell_to_string(table, cell).text);
    const dmnn_schema *schema = dmnn_schema_or_empty(net->schema);
    for (uint32_t i = 0; i < schema->column_count; i++)
        if (has_category(schema->columns[i].categories, schema->columns[i].category_count, key.text))
            return true;
    return has_category(net->classes, dmnn_outputs(&net->shape), key.text);
}

static top_kind classify_top(const dmnn_cell_table *table, double top, const column_sample *sample,
                             const dmnn_net *net) {
    if (!isnan(top))
        return TOP_NUMBER;
    if (dmnn_cell_is_missing(top))
        return TOP_BLANK;
    if (sample->has_top || is_known_to_network(table, top, net))
        return TOP_KNOWN_TEXT;
    if (dmnn_cell_get_info(table, top)->placeholder == DMNN_PLACEHOLDER_SYMBOL)
        return TOP_BLANK;
    // "450nm" above plain numbers is a heading, but "$5" or "(5)" is a number wherever it stands.
    const char first = *dmnn_cell_get_text(table, top);
    if (!isnan(dmnn_cell_get_number(table, top)) &&
        (sample->same_unit_count || !sample->row_count || first < '0' || first > '9'))
        return TOP_NUMBER;
    return sample->number_count > sample->text_count || dmnn_is_output_name(dmnn_cell_get_text(table, top))
               ? TOP_HEADING
               : TOP_NEW_TEXT;
}

static void add_number_evidence(header_evidence *evidence, double top, const column_sample *sample) {
    const double excess = fmax(sample->min - top, top - sample->max);
    if (sample->number_count < MIN_EVIDENCE_ROWS)
        return;
    evidence->outside_count += excess > 0;
    evidence->far_outside_count += excess > sample->max - sample->min;
    evidence->integer_count += top == floor(top) && 3 * sample->fraction_count >= 2 * sample->number_count;
}

static header_evidence collect_evidence(const dmnn_cell_table *table, const bool *is_repetition, const dmnn_net *net) {
    header_evidence evidence = {.is_monotonic = true, .is_regular = true};
    double previous = NAN, first_step = NAN;
    for (uint32_t column = 0; column < table->columns; column++) {
        const double top = table->cells[column];
        const column_sample sample = sample_column(table, column, is_repetition);
        const top_kind kind = evidence.last_kind = classify_top(table, top, &sample, net);
        evidence.first_kind = column ? evidence.first_kind : kind;
        evidence.kind_counts[kind]++;
        evidence.invariant_count += sample.distinct_count < 2;
        evidence.new_label_count += kind != TOP_BLANK && kind != TOP_KNOWN_TEXT && !sample.has_top &&
                                    sample.distinct_count <= MAX_TRACKED_VALUES &&
                                    sample.row_count >= 3 * (size_t)DMNN_MAX(sample.distinct_count, 2) &&
                                    (kind != TOP_NUMBER || (column + 1 == table->columns && !sample.fraction_count &&
                                                            !is_known_to_network(table, top, net)));
        if (kind != TOP_NUMBER)
            continue;
        const double number = dmnn_cell_get_number(table, top), step = number - previous;
        add_number_evidence(&evidence, number, &sample);
        first_step = isnan(first_step) ? step : first_step;
        evidence.is_monotonic &= isnan(step) || step * first_step > 0;
        evidence.is_regular &= isnan(step) || (step != 0 && fabs(step - first_step) < 1e-9 * fabs(step));
        previous = number;
    }
    return evidence;
}

// Whether the top numbers are `start`, `start` + 1, ..., as data frames head unnamed columns. The last may have a name.
static bool numbers_columns(const dmnn_cell_table *table, const header_evidence *evidence, uint32_t start) {
    const uint32_t first = evidence->first_kind == TOP_BLANK,
                   end = table->columns - (evidence->last_kind == TOP_NEW_TEXT);
    for (uint32_t column = first; column < end; column++)
        if (table->cells[column] != column - first + start)
            return false;
    return end > first && table->rows > 1;
}

// Returns DMNN_HEADER_AUTO if the evidence is inconclusive.
static dmnn_header_mode decide_numeric_header(const dmnn_cell_table *table, const header_evidence *evidence) {
    const uint32_t count = evidence->kind_counts[TOP_NUMBER], text_count = evidence->kind_counts[TOP_NEW_TEXT];
    const bool counts_from_zero = numbers_columns(table, evidence, 0);
    if (counts_from_zero && count >= (text_count ? 3 : 5))
        return DMNN_HEADER_YES;
    if (evidence->kind_counts[TOP_KNOWN_TEXT] || !count)
        return DMNN_HEADER_NO;
    if ((counts_from_zero || numbers_columns(table, evidence, 1)) && count >= 2 &&
        (evidence->new_label_count || evidence->far_outside_count || (count >= 3 && evidence->integer_count >= 2)))
        return DMNN_HEADER_YES;
    const bool is_regular = count >= 3 && evidence->is_regular, is_outside = 2 * evidence->outside_count > count;
    if (evidence->is_monotonic && count >= 3 && evidence->far_outside_count == count)
        return DMNN_HEADER_YES;
    if (is_regular && evidence->integer_count >= DMNN_MAX(3, count - 1) && table->cells[1] != 0)
        return DMNN_HEADER_YES;
    if (!evidence->new_label_count || !text_count)
        return DMNN_HEADER_NO;
    if (is_regular || evidence->new_label_count >= 2 ||
        (evidence->is_monotonic && count >= 2 && (is_outside || evidence->integer_count == count)))
        return DMNN_HEADER_YES;
    return is_outside ? DMNN_HEADER_AUTO : DMNN_HEADER_NO;
}

static dmnn_header_mode decide_header(const dmnn_cell_table *table, const dmnn_net *net) {
    // Joined files repeat their header: a few times, and not in adjacent rows.
    bool is_repetition[SAMPLE_ROWS] = {true}, has_adjacent = false;
    const size_t sample_size = DMNN_MIN(table->rows, SAMPLE_ROWS);
    size_t repetition_count = 0;
    for (size_t row = 1; row < sample_size; row++) {
        is_repetition[row] = repeats_first_row(table, row);
        repetition_count += is_repetition[row];
        has_adjacent |= is_repetition[row] && is_repetition[row - 1];
    }
    header_evidence evidence = collect_evidence(table, is_repetition, net);
    if (repetition_count && !evidence.kind_counts[TOP_HEADING] &&
        (has_adjacent || 5 * repetition_count > sample_size || evidence.invariant_count))
        evidence = collect_evidence(table, (bool[SAMPLE_ROWS]){true}, net);
    const uint32_t *counts = evidence.kind_counts, value_count = counts[TOP_NUMBER] + counts[TOP_KNOWN_TEXT];
    // One text among numbers is a typing error, unless it stands where a class does, beside columns headed by numbers.
    if (counts[TOP_HEADING] &&
        (counts[TOP_HEADING] + counts[TOP_NEW_TEXT] >= value_count || evidence.last_kind == TOP_HEADING ||
         (evidence.first_kind == TOP_HEADING &&
          (dmnn_classify_name(dmnn_cell_get_text(table, table->cells[0])) != DMNN_NAME_NEUTRAL ||
           (evidence.is_monotonic && counts[TOP_NUMBER] >= 3)))))
        return DMNN_HEADER_YES;
    return counts[TOP_NEW_TEXT] && !value_count ? DMNN_HEADER_YES : decide_numeric_header(table, &evidence);
}

// Sets `*result` if `names` (or NULL) include every input column of the network.
static bool names_all_inputs(char *const *names, uint32_t count, const dmnn_net *net, bool *result, dmnn_error *error) {
    dmnn_name_index index;
    *result = false;
    if (!names || !net || !dmnn_schema_has_names(net->schema))
        return true;
    if (!dmnn_name_index_init(&index, names, count, dmnn_normalize_name, error))
        return false;
    // A row of data can have a few names that are numbers by chance, so those must be the whole row.
    const uint32_t column_count = net->schema->column_count;
    *result = count == column_count || column_count >= 4 || !dmnn_is_number(net->schema->columns[0].name);
    for (uint32_t i = 0; *result && i < column_count; i++)
        *result = dmnn_name_index_find(&index, net->schema->columns[i].name) != DMNN_NOT_FOUND;
    dmnn_name_index_release(&index);
    return true;
}

// Names are UTF-8. A commented-out row has numbers, or texts that the rows have too.
static bool is_header_comment(const dmnn_cell_table *table, char *const *names) {
    for (uint32_t column = 0; column < table->columns; column++) {
        const char *name = names[column] + (column ? 0 : strspn(names[0], "# "));
        if (!*name || !dmnn_fold_case(name, &(dmnn_string_buffer){""}) || dmnn_is_number(name) ||
            dmnn_string_set_find(&table->texts, name) != DMNN_NOT_FOUND)
            return false;
    }
    return true;
}

// Whether the row has the first row's texts in another order.
static bool permutes_first_row(const dmnn_cell_table *table, size_t row) {
    for (uint32_t column = 0; column < table->columns; column++) {
        const double cell = dmnn_table_get_cell(table, row, column);
        uint32_t top = dmnn_cell_is_text(cell) ? 0 : table->columns;
        while (top < table->columns && !dmnn_cells_match(table, table->cells[top], cell))
            top++;
        if (top == table->columns || (column && dmnn_cells_match(table, cell, dmnn_table_get_cell(table, row, 0))))
            return false;
    }
    return true;
}

static bool remove_header_rows(dmnn_cell_table *table, dmnn_error *error) {
    bool is_distinctive = table->columns >= 4; // a row of data may equal a short header of numbers
    for (uint32_t column = 0; column < table->columns; column++)
        is_distinctive |= dmnn_cell_is_text(table->cells[column]);
    size_t end = 1;
    for (size_t row = 1; row < table->rows; row++) {
        if (is_distinctive && repeats_first_row(table, row))
            continue;
        if (permutes_first_row(table, row))
            return DMNN_FAIL(error, "%s:%u: a second header, with the columns in another order; reorder one part",
                             table->path, table->lines[row]);
        dmnn_table_move_row(table, row, end++);
    }
    table->rows = end - 1;
    memmove(table->cells, table->cells + table->columns, table->rows * table->columns * sizeof *table->cells);
    memmove(table->lines, table->lines + 1, table->rows * sizeof *table->lines);
    return true;
}

// Row names are texts or integers, and adjacent ones differ.
static bool has_row_names(const dmnn_cell_table *table) {
    for (size_t row = 1; row < table->rows; row++) {
        const double cell = dmnn_table_get_cell(table, row, 0);
        if ((!isnan(cell) && cell != floor(cell)) ||
            dmnn_cells_match(table, cell, dmnn_table_get_cell(table, row - 1, 0)))
            return false;
    }
    return true;
}

static void adopt_header(dmnn_cell_table *table, char ***names, uint32_t line) {
    table->header = *names;
    table->header_line = line;
    *names = NULL;
}

bool dmnn_extract_header(dmnn_cell_table *table, dmnn_header_candidates *candidates, const dmnn_data_options *options,
                         const dmnn_net *net, dmnn_error *error) {
    if (candidates->is_short && (options->header == DMNN_HEADER_NO || !has_row_names(table)))
        return DMNN_FAIL(error, "%s:%u: %u columns, but other rows have %u", table->path, table->lines[0],
                         table->columns - 1, table->columns);
    if (options->header == DMNN_HEADER_NO)
        return true;
    bool row_has_names, comment_has_names;
    if (!names_all_inputs(candidates->first_row, table->columns, net, &row_has_names, error) ||
        !names_all_inputs(candidates->comment, table->columns, net, &comment_has_names, error))
        return false;
    const dmnn_header_mode detected =
        row_has_names || candidates->is_short ? DMNN_HEADER_YES : decide_header(table, net);
    const bool is_required = options->header == DMNN_HEADER_YES;
    if (!row_has_names && (comment_has_names || (detected != DMNN_HEADER_YES && candidates->comment &&
                                                 is_header_comment(table, candidates->comment) &&
                                                 (is_required || (!net && !candidates->comment_may_be_prose))))) {
        adopt_header(table, &candidates->comment, candidates->comment_line);
        return true;
    }
    if (!is_required && detected == DMNN_HEADER_AUTO && !net)
        return DMNN_FAIL(error, "%s:%u: this row is unlike the others, and may be a header; give %s yes or %s no",
                         table->path, table->lines[0], options->names->header, options->names->header);
    if (!is_required && detected != DMNN_HEADER_YES)
        return true;
    adopt_header(table, &candidates->first_row, table->lines[0]);
    return remove_header_rows(table, error);
}
