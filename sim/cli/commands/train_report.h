// What `dmnn train` prints.
#ifndef DMNN_CLI_COMMANDS_TRAIN_REPORT_H
#define DMNN_CLI_COMMANDS_TRAIN_REPORT_H

#include "model/pipeline/cross_validation.h"

// A summary with no rows, or a cross-validation with no folds, was not computed.
typedef struct {
    const dmnn_pipeline *pipeline;
    const dmnn_data *data; // all the rows
    dmnn_net *net;
    const char *path; // to which `net` was written, or NULL
    bool interrupted;
    dmnn_train_settings settings;
    dmnn_thesis_result convergence;
    dmnn_error_summary training, held_out;
    dmnn_cross_validation cross_validation;
} train_report;

// The text is printed in two parts, since cross-validation can take long.
void train_print_network(const train_report *report);
void train_print_cross_validation(const train_report *report);
void train_print_json(const train_report *report);

#endif
