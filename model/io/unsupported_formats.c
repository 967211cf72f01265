#include "model/io/unsupported_formats.h"

#include <string.h>

#include "model/io/csv_records.h"

enum { SAMPLE_RECORDS = 32 };

typedef struct {
    size_t record_count, pair_count;
    bool is_arff, is_libsvm;
} format_sample;

// A LIBSVM line is a label, then INDEX:VALUE pairs.
static bool is_libsvm_record(const dmnn_record *record, size_t *pair_count) {
    const char *cell = dmnn_get_next_cell(record->cells);
    for (size_t i = 1; i < record->count && *cell != '#'; i++, cell = dmnn_get_next_cell(cell)) {
        const size_t index_length = strncmp(cell, "qid:", 4) == 0 ? 3 : strspn(cell, "0123456789");
        const char *value = cell + index_length + 1;
        if (!index_length || cell[index_length] != ':' || !*value || value[strspn(value, "0123456789+-.eE")])
            return false;
        ++*pair_count;
    }
    return true;
}

static dmnn_record_action examine_record(const dmnn_record *record, void *context, dmnn_error *error) {
    (void)error;
    format_sample *sample = context;
    if (record->cells[0] == '%' || record->cells[0] == '#')
        return DMNN_RECORD_NEXT;
    sample->is_arff = strcasecmp(record->cells, "@relation") == 0;
    sample->is_libsvm = is_libsvm_record(record, &sample->pair_count);
    return sample->is_libsvm && !sample->is_arff && ++sample->record_count < SAMPLE_RECORDS ? DMNN_RECORD_NEXT
                                                                                            : DMNN_RECORD_STOP;
}

static const char *identify_format(const dmnn_file_buffer *file) {
    const char *bytes = file->bytes, *start = bytes + strspn(bytes, " \t\r\n");
    if (strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0)
        return "UTF-16 text";
    if (strncmp(bytes, "PK\3\4", 4) == 0 || strncmp(bytes, "\xd0\xcf\x11\xe0", 4) == 0)
        return "a spreadsheet or an archive";
    if (memchr(bytes, 0, file->size))
        return "a binary file other than IDX and .npy";
    if (*start == '{' || (*start == '[' && strchr("[{", start[1 + strspn(start + 1, " \t\r\n")])))
        return "JSON, as a network is";
    if (strncmp(start, "<?xml", 5) == 0 || strncasecmp(start, "<!doctype", 9) == 0)
        return "XML or HTML";
    format_sample sample = {0};
    dmnn_error reported_when_reading;
    dmnn_for_each_record(file, ' ', examine_record, &sample, &reported_when_reading);
    if (sample.is_arff)
        return "Weka's ARFF format";
    return sample.is_libsvm && sample.pair_count ? "the LIBSVM format" : NULL;
}

bool dmnn_check_text_format(const dmnn_file_buffer *file, dmnn_error *error) {
    const char *format = identify_format(file);
    return !format ||
           DMNN_FAIL(error, "%s: this looks like %s; data must be a table, such as CSV in UTF-8", file->path, format);
}
