// A table as an SVG line plot.
#ifndef DMNN_REPORT_SVG_PLOT_H
#define DMNN_REPORT_SVG_PLOT_H

#include "sim/report/table.h"

// Plots the table's series against its first column, with a legend. The y axis starts at 0, except in a
// REPORT_FIGURE_PLOT_ONLY, which is larger and fits its y axis to the data.
void report_write_svg_plot(const report_table *table, FILE *stream);
// Fails if `path` is not writable, is `input_path` (which may be NULL), or is anything but an unedited plot file.
bool report_check_svg_path(const char *path, const char *input_path, dmnn_error *error);
// Writes the plots of `tables`, one below the other, as an SVG file.
bool report_write_svg_file(const char *path, const report_table *const *tables, size_t table_count, dmnn_error *error);
// Writes `text` with the markup characters escaped.
void report_write_escaped(const char *text, FILE *stream);

#endif
