#include "model/io/csv_records.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { CHUNK_SIZE = 4096, MAX_RECORD_SIZE = 1 << 24 };

typedef struct {
    bool splits_on_blanks;
    dmnn_record_callback *callback;
    void *context;
    dmnn_error *error;
    dmnn_record_action action;
    dmnn_record record;
    char *text;
    size_t length, capacity;
    uint32_t line_break_count; // inside this record's quotes
    bool follows_carriage_return, is_at_line_start;
} record_reader;

// The length of the no-break space, thin space, zero-width space or byte order mark that starts `text`, or 0.
static size_t measure_unicode_space(const char *text, size_t length) {
    static const char *const spaces[] = {"\u00a0", "\u2009", "\u202f", "\u200b", "\ufeff"};
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(spaces); i++)
        if (strlen(spaces[i]) <= length && memcmp(text, spaces[i], strlen(spaces[i])) == 0)
            return strlen(spaces[i]);
    return 0;
}

static void end_cell(void *bytes, size_t length, void *context) {
    record_reader *reader = context;
    const char *cell = bytes;
    if (reader->action != DMNN_RECORD_NEXT || (reader->splits_on_blanks && !length))
        return;
    if (reader->length + length >= reader->capacity &&
        !dmnn_grow_array(&reader->text, &reader->capacity, reader->length + length + 1, 1, reader->error)) {
        reader->action = DMNN_RECORD_ERROR;
        return;
    }
    char *const start = reader->text + reader->length, *end = start;
    for (size_t i = 0; i < length; i++) {
        reader->line_break_count += cell[i] == '\n';
        const size_t space_length = cell[i] & 0x80 ? measure_unicode_space(cell + i, length - i) : 0;
        const bool visible = (unsigned char)cell[i] > ' ' && !space_length;
        i += space_length ? space_length - 1 : 0;
        if (visible || (end > start && end[-1] != ' ')) // control characters must never reach a terminal
            *end++ = (char)(visible ? cell[i] : ' ');
    }
    end -= end > start && end[-1] == ' ';
    *end = '\0';
    reader->length += (size_t)(end - start) + 1;
    reader->record.count++;
    if (end > start)
        reader->record.used_count = reader->record.count;
}

static void end_record(int terminator, void *context) {
    record_reader *reader = context;
    reader->record.cells = reader->text;
    if (reader->action == DMNN_RECORD_NEXT && reader->record.used_count)
        reader->action = reader->callback(&reader->record, reader->context, reader->error);
    if (reader->action != DMNN_RECORD_NEXT)
        return;
    const bool ends_crlf = terminator == '\n' && reader->follows_carriage_return && !reader->record.count;
    reader->record = (dmnn_record){.line = reader->record.line + reader->line_break_count + !ends_crlf};
    reader->follows_carriage_return = terminator == '\r';
    reader->is_at_line_start = terminator == '\n';
    reader->length = reader->line_break_count = 0;
}

static void parse_chunk(struct csv_parser *parser, record_reader *reader, const char *bytes, size_t length) {
    char without_tabs[CHUNK_SIZE];
    for (size_t i = 0; reader->splits_on_blanks && i < length; i++)
        without_tabs[i] = (char)(bytes[i] == '\t' ? ' ' : bytes[i]);
    if (csv_parse(parser, reader->splits_on_blanks ? without_tabs : bytes, length, end_cell, end_record, reader) ==
            length &&
        reader->length + csv_get_buffer_size(parser) <= MAX_RECORD_SIZE)
        return;
    dmnn_error_set(reader->error, "a row of more than %d MB; is a quote left open?", MAX_RECORD_SIZE >> 20);
    reader->action = DMNN_RECORD_ERROR;
}

bool dmnn_for_each_remaining_record(const dmnn_file_buffer *file, char separator, dmnn_line_shortcut *shortcut,
                                    dmnn_record_callback *callback, void *context, dmnn_error *error) {
    record_reader reader = {.splits_on_blanks = separator == ' ',
                            .callback = callback,
                            .context = context,
                            .error = error,
                            .record.line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 4 * CHUNK_SIZE);
    for (const char *next = file->bytes, *end = next + file->size; next < end && reader.action == DMNN_RECORD_NEXT;) {
        if (shortcut && reader.is_at_line_start)
            reader.record.line += shortcut(&next, reader.record.line, context);
        const size_t max_length = DMNN_MIN((size_t)(end - next), CHUNK_SIZE);
        const char *line_feed = memchr(next, '\n', max_length);
        const size_t length = line_feed ? (size_t)(line_feed + 1 - next) : max_length;
        reader.is_at_line_start = false;
        parse_chunk(&parser, &reader, next, length);
        next += length;
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI); // lenient about stray quotes, but not about an open one
    if (reader.action == DMNN_RECORD_NEXT && csv_fini(&parser, end_cell, end_record, &reader) != 0) {
        dmnn_error_set(error, "a quote is never closed");
        reader.action = DMNN_RECORD_ERROR;
    }
    csv_free(&parser);
    free(reader.text);
    return reader.action != DMNN_RECORD_ERROR || DMNN_FAIL_WITH_PREFIX(error, "%s:%u", file->path, reader.record.line);
}

bool dmnn_for_each_record(const dmnn_file_buffer *file, char separator, dmnn_record_callback *callback, void *context,
                          dmnn_error *error) {
    return dmnn_for_each_remaining_record(file, separator, NULL, callback, context, error);
}
