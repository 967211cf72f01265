#include "sim/cli/data_options.h"

dmnn_data *cli_read_data(const char *path, const dmnn_data_options *options, const dmnn_net *net, dmnn_error *error) {
    static const dmnn_data_option_names names = {.labels = "--labels",
                                                 .class_column = "--class-column",
                                                 .targets = "--targets",
                                                 .one_hot = "--one-hot",
                                                 .ignore_columns = "--ignore-columns",
                                                 .header = "--header",
                                                 .decimal = "--decimal",
                                                 .limit = "--limit"};
    dmnn_data_options named_options = *options;
    named_options.names = &names;
    dmnn_data *data = dmnn_data_read(path, &named_options, net, error);
    if (!data || net || data->outputs || options->class_optional)
        return data;
    dmnn_error_set(error, "%s: the data have no classes or targets to learn%s", path,
                   data->bytes ? "; give --labels" : "");
    dmnn_data_free(data);
    return NULL;
}
