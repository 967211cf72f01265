// Prints a dmnn_error_summary, for the commands that report errors.
#ifndef DMNN_CLI_ERROR_REPORT_H
#define DMNN_CLI_ERROR_REPORT_H

#include <jansson.h>

#include "model/eval/error_summary.h"

// Adds "baseline_error" where there are decisions, and "baseline_rms" and "targets" where the targets are values.
void cli_add_baseline_json(json_t *object, const dmnn_net *net, const dmnn_error_summary *summary);
// An indented line per target, with its errors in its own units. Targets that are on or off get none.
void cli_print_target_errors(const dmnn_net *net, const dmnn_error_summary *summary);

#endif
