// An exploration as a table, as plots and as an HTML report.
#ifndef DMNN_EXPLORE_EXPLORE_OUTPUT_H
#define DMNN_EXPLORE_EXPLORE_OUTPUT_H

#include "sim/explore/explore.h"

// A row per design.
report_table *dmnn_exploration_create_table(const dmnn_exploration *exploration, const char *data_name);
// Writes the plots of error against window length and against logic cells, as one SVG file.
bool dmnn_exploration_write_plots(const dmnn_exploration *exploration, const char *path, dmnn_error *error);
// Writes those plots and the table to `directory`/index.html.
bool dmnn_exploration_write_report(const dmnn_exploration *exploration, const char *data_name, const char *directory,
                                   dmnn_error *error);

#endif
