#include "model/io/fann_reader.h"

#include "model/io/csv_records.h"
#include "model/io/number_parser.h"
#include "model/io/wrapped_rows.h"

// The start of a file that may be FANN's: a line of three counts, then lines of inputs and of outputs in turn.
typedef struct {
    double counts[3]; // patterns, inputs, outputs
    size_t record_count;
    bool has_counts, has_three_cells;
} fann_start;

static dmnn_record_action examine_record(const dmnn_record *record, void *context, dmnn_error *error) {
    (void)error;
    fann_start *start = context;
    start->has_three_cells = record->count == 3;
    if (start->record_count++)
        return start->has_three_cells && (start->record_count < 3 || (start->counts[1] == 3 && start->counts[2] == 3))
                   ? DMNN_RECORD_NEXT
                   : DMNN_RECORD_STOP;
    const char *text = record->cells;
    start->has_counts = start->has_three_cells;
    for (size_t i = 0; start->has_counts && i < 3; i++, text = dmnn_get_next_cell(text))
        start->has_counts = !text[strspn(text, "0123456789")] &&
                            dmnn_parse_number(text, DMNN_DECIMAL_POINT, &start->counts[i]) && start->counts[i] > 0;
    return start->has_counts ? DMNN_RECORD_NEXT : DMNN_RECORD_STOP;
}

static fann_start read_start(const dmnn_file_buffer *file) {
    fann_start start = {0};
    dmnn_error reported_when_reading;
    dmnn_for_each_record(file, ' ', examine_record, &start, &reported_when_reading);
    return start;
}

// Lines that all hold three numbers are a table, unless the file's name or its counts say otherwise.
bool dmnn_is_fann(const dmnn_file_buffer *file) {
    const fann_start start = read_start(file);
    const bool has_fann_extension = dmnn_has_extension(file->path, ".train") || dmnn_has_extension(file->path, ".test");
    const bool counts_agree =
        start.counts[1] == 3 && start.counts[2] == 3 && (double)start.record_count == 1 + 2 * start.counts[0];
    return start.has_counts &&
           (!start.has_three_cells || counts_agree || (has_fann_extension && start.counts[1] + start.counts[2] == 3));
}

bool dmnn_read_fann(const dmnn_file_buffer *file, dmnn_cell_table *table, dmnn_error *error) {
    const fann_start start = read_start(file);
    if (start.counts[1] > DMNN_MAX_LAYER_WIDTH || start.counts[2] > DMNN_MAX_LAYER_WIDTH)
        return DMNN_FAIL(error, "%s:1: %.0f inputs and %.0f outputs; the limit is %d", file->path, start.counts[1],
                         start.counts[2], DMNN_MAX_LAYER_WIDTH);
    table->target_count = (uint32_t)start.counts[2];
    table->columns = (uint32_t)start.counts[1] + table->target_count;
    return dmnn_read_wrapped_rows(file, true, table, error) &&
           ((double)table->rows == start.counts[0] ||
            DMNN_FAIL(error, "%s:1: FANN's header states %.0f patterns, but the file has %zu", file->path,
                      start.counts[0], table->rows));
}
