#include "sim/cli/input_files.h"

void cli_warn_unused_seeds(const cli_input_files *files, uint32_t bits) {
    if (files->net->seeds && !files->net->exact && bits != files->net->shape.bits)
        cli_print_warning("%s: its seeds are for n = %u; other lengths get the default seeds", files->net_path,
                          files->net->shape.bits);
}

bool cli_read_input_files(cli_input_files *files, const cli_operands *operands, const dmnn_data_options *options,
                          uint32_t bits, dmnn_error *error) {
    *files = (cli_input_files){.net_path = operands->values[0], .data_path = operands->values[1]};
    if (!(files->net = dmnn_net_read(files->net_path, error)) ||
        !(files->data = cli_read_data(files->data_path, options, files->net, error))) {
        cli_release_input_files(files);
        return false;
    }
    files->bits = bits ? bits : files->net->shape.bits;
    const dmnn_string_buffer warnings = dmnn_data_get_warnings(files->data, files->net);
    if (*warnings.text)
        cli_print_warning("%s: %s", files->data_path, warnings.text);
    cli_warn_unused_seeds(files, files->bits);
    return true;
}

void cli_release_input_files(cli_input_files *files) {
    if (!files)
        return;
    dmnn_data_free(files->data);
    dmnn_net_free(files->net);
    *files = (cli_input_files){0};
}
