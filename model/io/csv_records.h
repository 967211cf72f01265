// Iterates over the records of delimited text, which libcsv parses.
#ifndef DMNN_IO_CSV_RECORDS_H
#define DMNN_IO_CSV_RECORDS_H

#include <string.h>

#include "model/util/file_buffer.h"

typedef struct {
    uint32_t line;
    size_t count, used_count; // all cells, and those up to the last that is not empty
    const char *cells;        // consecutive NUL-terminated strings, with runs of spaces trimmed or collapsed
} dmnn_record;

static inline const char *dmnn_get_next_cell(const char *cell) {
    return cell + strlen(cell) + 1;
}

typedef enum { DMNN_RECORD_NEXT, DMNN_RECORD_STOP, DMNN_RECORD_ERROR } dmnn_record_action;
typedef dmnn_record_action dmnn_record_callback(const dmnn_record *record, void *context, dmnn_error *error);

// Calls `callback` for each record that is not empty. A `separator` of ' ' is any run of spaces and tabs.
bool dmnn_for_each_record(const dmnn_file_buffer *file, char separator, dmnn_record_callback *callback, void *context,
                          dmnn_error *error);

// May consume whole lines from `*text` on, advancing it, and returns their number.
typedef uint32_t dmnn_line_shortcut(const char **text, uint32_t line, void *context);
// The same, but first offers the text to `shortcut` wherever a record starts after a line feed.
bool dmnn_for_each_remaining_record(const dmnn_file_buffer *file, char separator, dmnn_line_shortcut *shortcut,
                                    dmnn_record_callback *callback, void *context, dmnn_error *error);

#endif
