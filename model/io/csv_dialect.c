#include "model/io/csv_dialect.h"

#include <ctype.h>
#include <stdlib.h>

#include "model/io/csv_records.h"
#include "model/io/number_parser.h"
#include "model/io/text_matching.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { SAMPLE_RECORDS = 64 };

typedef struct {
    size_t record_count;
    struct {
        size_t count, used_count, clean_count;
    } records[SAMPLE_RECORDS];
} grid_sample;

// A clean cell is a number, or a text that does not look like several cells.
static bool is_clean_cell(const char *cell) {
    for (const char *space = cell; (space = strchr(space, ' ')); space++)
        if (isdigit((unsigned char)space[-1]) && (isdigit((unsigned char)space[1]) || space[1] == '-'))
            return false;
    dmnn_quantity quantity;
    return !strpbrk(cell, ",;|") || dmnn_is_number(cell) ||
           (!strpbrk(cell, ";|") && dmnn_parse_quantity(cell, DMNN_DECIMAL_COMMA, &quantity) &&
            !strchr(quantity.unit, ','));
}

static dmnn_record_action sample_record(const dmnn_record *record, void *context, dmnn_error *error) {
    (void)error;
    grid_sample *sample = context;
    if (record->cells[0] == '#')
        return DMNN_RECORD_NEXT;
    const char *cell = record->cells;
    for (size_t i = 0; i < record->count; i++, cell = dmnn_get_next_cell(cell))
        sample->records[sample->record_count].clean_count += is_clean_cell(cell);
    sample->records[sample->record_count].count = record->count;
    sample->records[sample->record_count].used_count = record->used_count;
    return ++sample->record_count < SAMPLE_RECORDS ? DMNN_RECORD_NEXT : DMNN_RECORD_STOP;
}

// Scores the records of the commonest width by their number and their clean cells, and sets `*column_count`.
static double score_grid(const grid_sample *sample, size_t *column_count) {
    size_t width = 0, max_frequency = 0;
    for (size_t i = 0; i < sample->record_count; i++) {
        size_t frequency = 0;
        for (size_t j = 0; j < sample->record_count; j++)
            frequency += sample->records[j].count == sample->records[i].count;
        if (frequency > max_frequency || (frequency == max_frequency && sample->records[i].count > width)) {
            max_frequency = frequency;
            width = sample->records[i].count;
        }
    }
    double score = 0;
    for (size_t i = 0; i < sample->record_count; i++)
        if (sample->records[i].count == width) {
            *column_count = DMNN_MAX(*column_count, sample->records[i].used_count);
            score += 1 + (double)sample->records[i].clean_count / (double)width;
        }
    return width > 1 ? score : 0;
}

typedef struct {
    size_t line_count, number_count; // numbers with a decimal comma, or integers
    dmnn_string_buffer heading;      // the first line, if it is a text without a comma
} line_sample;

static dmnn_record_action sample_line(const dmnn_record *record, void *context, dmnn_error *error) {
    (void)error;
    line_sample *sample = context;
    double number;
    if (record->count == 1 && dmnn_parse_number(record->cells, DMNN_DECIMAL_COMMA, &number))
        sample->number_count++;
    else if (record->count == 1 && !sample->line_count && !strchr(record->cells, ','))
        sample->heading = dmnn_normalize_name(record->cells);
    return ++sample->line_count < SAMPLE_RECORDS ? DMNN_RECORD_NEXT : DMNN_RECORD_STOP;
}

// Lines such as "8,9" are one number if the caller says so, or if they follow the heading of a network's only column.
static bool is_one_comma_column(const dmnn_file_buffer *file, const dmnn_data_options *options, const dmnn_net *net) {
    line_sample sample = {0};
    dmnn_error reported_when_reading;
    dmnn_for_each_record(file, ';', sample_line, &sample, &reported_when_reading);
    const bool has_heading = *sample.heading.text;
    if (sample.number_count + has_heading != sample.line_count || options->decimal == DMNN_DECIMAL_POINT)
        return false;
    if (options->decimal == DMNN_DECIMAL_COMMA)
        return true;
    return has_heading && net && dmnn_net_get_raw_input_count(net) == 1 &&
           (!dmnn_schema_has_names(net->schema) ||
            strcmp(dmnn_normalize_name(net->schema->columns[0].name).text, sample.heading.text) == 0);
}

bool dmnn_detect_dialect(const dmnn_file_buffer *file, const dmnn_data_options *options, const dmnn_net *net,
                         dmnn_dialect *dialect, dmnn_error *error) {
    double best_score = -1;
    const char *separators = is_one_comma_column(file, options, net) ? ";" : "\t;,| ";
    for (const char *separator = separators; *separator; separator++) { // a tie goes to the earlier
        grid_sample sample = {0};
        dmnn_error reported_when_reading;
        dmnn_for_each_record(file, *separator, sample_record, &sample, &reported_when_reading);
        dmnn_dialect candidate = {.separator = *separator};
        const double score = score_grid(&sample, &candidate.column_count);
        if (score > best_score) {
            *dialect = candidate;
            best_score = score;
        }
    }
    return dmnn_detect_decimal_mark(file, options, net, dialect, error);
}

typedef struct {
    bool has_ambiguous_number;    // such as 1.050
    bool has_three_digit_integer; // such as 770, beside which 1.050 is probably 1050
} column_evidence;

typedef struct {
    dmnn_dialect *dialect;
    column_evidence *columns;
    size_t record_count;
    char ambiguous_mark; // of the first ambiguous number, or 0
    uint32_t ambiguous_line;
    char ambiguous_number[64];
} mark_search;

static void examine_cell(mark_search *search, const char *cell, uint32_t line, column_evidence *column) {
    const char *mark = strpbrk(cell, ".,");
    dmnn_quantity with_point, with_comma;
    const bool fits_point = dmnn_parse_quantity(cell, DMNN_DECIMAL_POINT, &with_point);
    if (!mark) {
        column->has_three_digit_integer |=
            fits_point && search->record_count && fabs(with_point.number) >= 100 && fabs(with_point.number) < 1000;
        return;
    }
    const bool fits_comma = dmnn_parse_quantity(cell, DMNN_DECIMAL_COMMA, &with_comma);
    if (fits_point && fits_comma && with_point.number == with_comma.number) // the mark is in the unit
        return;
    if (fits_point != fits_comma)
        search->dialect->decimal_mark = fits_point ? DMNN_DECIMAL_POINT : DMNN_DECIMAL_COMMA;
    else if (fits_point && dmnn_list_contains("$|£|US$|USD|GBP", with_point.unit))
        search->dialect->decimal_mark = DMNN_DECIMAL_POINT;
    else if (fits_point)
        column->has_ambiguous_number = true;
    if (column->has_ambiguous_number && !search->ambiguous_mark) {
        search->ambiguous_mark = *mark;
        search->ambiguous_line = line;
        dmnn_string_copy(search->ambiguous_number, sizeof search->ambiguous_number, cell);
    }
}

static dmnn_record_action examine_record(const dmnn_record *record, void *context, dmnn_error *error) {
    (void)error;
    mark_search *search = context;
    const dmnn_dialect *dialect = search->dialect;
    if (record->cells[0] == '#' || (dialect->column_count && record->count < dialect->column_count))
        return DMNN_RECORD_NEXT;
    const char *cell = record->cells;
    for (size_t i = 0; i < record->count && !dialect->decimal_mark; i++, cell = dmnn_get_next_cell(cell))
        examine_cell(search, cell, record->line, &search->columns[DMNN_MIN(i, dialect->column_count)]);
    search->record_count++;
    return dialect->decimal_mark ? DMNN_RECORD_STOP : DMNN_RECORD_NEXT;
}

// The separator suggests a mark: a comma with ';', else a point. Three-digit integers suggest that the mark in the
// ambiguous numbers separates thousands. Where neither of the two supports that, or both do, the reading is clear.
static bool resolve_ambiguous_mark(const mark_search *search, const char *path, const dmnn_data_options *options,
                                   const dmnn_net *net, dmnn_error *error) {
    dmnn_dialect *dialect = search->dialect;
    bool has_integers = false;
    for (size_t i = 0; i < dialect->column_count; i++)
        has_integers |= search->columns[i].has_ambiguous_number && search->columns[i].has_three_digit_integer;
    const bool is_comma = search->ambiguous_mark == ',', suggests_comma = dialect->separator == ';';
    dialect->is_mark_ambiguous = true;
    dialect->decimal_mark =
        suggests_comma && (is_comma || (has_integers && !net)) ? DMNN_DECIMAL_COMMA : DMNN_DECIMAL_POINT;
    const bool is_clear = is_comma == suggests_comma ? !has_integers : has_integers || !is_comma;
    return is_clear || (net && (!is_comma || suggests_comma || dmnn_net_has_scale_stage(net))) ||
           DMNN_FAIL(error, "%s:%u: the %s in %s may mark decimals or thousands; give %s point or %s comma", path,
                     search->ambiguous_line, is_comma ? "comma" : "point", search->ambiguous_number,
                     options->names->decimal, options->names->decimal);
}

bool dmnn_detect_decimal_mark(const dmnn_file_buffer *file, const dmnn_data_options *options, const dmnn_net *net,
                              dmnn_dialect *dialect, dmnn_error *error) {
    dialect->decimal_mark = options->decimal;
    mark_search search = {dialect, dmnn_calloc(dialect->column_count + 1, sizeof *search.columns, error)};
    if (!search.columns)
        return false;
    dmnn_error reported_when_reading;
    if (!dialect->decimal_mark && strpbrk(file->bytes, dialect->separator == ',' ? ".\"" : ".,"))
        dmnn_for_each_record(file, dialect->separator, examine_record, &search, &reported_when_reading);
    const bool ok = dialect->decimal_mark || !search.ambiguous_mark ||
                    resolve_ambiguous_mark(&search, file->path, options, net, error);
    dialect->decimal_mark = dialect->decimal_mark ? dialect->decimal_mark : DMNN_DECIMAL_POINT;
    free(search.columns);
    return ok;
}
