#include "sim/experiments/experiment.h"

#include "model/io/dataset_reader.h"
#include "sim/os/filesystem.h"

dmnn_data *experiment_read_data(const char *name, uint32_t target_count, dmnn_error *error) {
    dmnn_string_buffer path;
    if (!dmnn_get_share_path(dmnn_string_format("weights/%s", name).text, &path, error))
        return NULL;
    return dmnn_data_read(path.text, &(dmnn_data_options){.targets = target_count, .literal = true}, NULL, error);
}
