// Tables and their figures as one self-contained HTML page, without scripts.
#ifndef DMNN_REPORT_HTML_H
#define DMNN_REPORT_HTML_H

#include <glib.h>

#include "sim/report/table.h"

typedef struct {
    const char *title, *introduction;
    const GPtrArray *tables;   // of report_table; each becomes a section
    const char *appendix_html; // markup that follows the tables, or NULL
    const char *footer;        // follows the program's name and version; may be NULL
} report_page;

// Creates `directory`, and fails if its index.html is not writable, is `input_path` (which may be NULL), or is
// anything but an unedited report. Call it before long work.
bool report_prepare_directory(const char *directory, const char *input_path, dmnn_error *error);
// Writes `directory`/index.html.
bool report_write_page(const char *directory, const report_page *page, dmnn_error *error);

// An empty array that owns the report_tables added to it.
static inline GPtrArray *report_table_array_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)report_table_free);
}

#endif
