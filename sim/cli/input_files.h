// The operands NET DATA, as most subcommands take them.
#ifndef DMNN_CLI_INPUT_FILES_H
#define DMNN_CLI_INPUT_FILES_H

#include "sim/cli/cli.h"
#include "sim/cli/data_options.h"

typedef struct {
    const char *net_path, *data_path;
    dmnn_net *net;
    dmnn_data *data;
    uint32_t bits; // to run at
} cli_input_files;

// Reads both files. Warns about filled or saturated cells, and about stored seeds that another `bits` (0: the network's
// own) cannot use. A failure leaves `files` zeroed.
bool cli_read_input_files(cli_input_files *files, const cli_operands *operands, const dmnn_data_options *options,
                          uint32_t bits, dmnn_error *error);
void cli_release_input_files(cli_input_files *files);
void cli_warn_unused_seeds(const cli_input_files *files, uint32_t bits);

#endif
