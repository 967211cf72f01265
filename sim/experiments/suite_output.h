// The results of `dmnn tables` as text, CSV, JSON or an HTML report.
#ifndef DMNN_EXPERIMENTS_SUITE_OUTPUT_H
#define DMNN_EXPERIMENTS_SUITE_OUTPUT_H

#include "sim/experiments/registry.h"

void experiment_suite_print(const experiment_suite *suite, report_format format, FILE *stream);
// Writes `directory`/index.html.
bool experiment_suite_write_report(const experiment_suite *suite, const char *directory, dmnn_error *error);

#endif
