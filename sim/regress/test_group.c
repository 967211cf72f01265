#include "sim/regress/test_group.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "model/spec/hardware_options.h"
#include "sim/driver/folded_core.h"
#include "sim/os/build_cache.h"
#include "sim/os/filesystem.h"

dmnn_random regress_get_random_stream(const regress_test *test, const regress_options *options) {
    return dmnn_random_stream(options->seed, dmnn_hash_string(0, test->name));
}

dmnn_string_buffer regress_describe_shape(const dmnn_shape *shape) {
    dmnn_string_buffer description = dmnn_string_format("%s, n = %u", dmnn_shape_to_string(shape).text, shape->bits);
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++) {
        const dmnn_hardware_option *option = &dmnn_hardware_options[i];
        if (option->choices && dmnn_option_get_value(option, shape))
            dmnn_string_append(&description, ", %s", dmnn_option_format_value(option, shape).text);
    }
    if (dmnn_shape_is_folded(shape))
        dmnn_string_append(&description, ", tile %ux%u", shape->core.capacity[DMNN_CAPACITY_ROWS],
                           shape->core.capacity[DMNN_CAPACITY_COLUMNS]);
    return description;
}

bool regress_clear_unsupported_options(dmnn_shape *shape, const regress_options *options) {
    bool changed = false;
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++)
        if (options->unsupported_options >> i & 1) {
            changed |= dmnn_option_get_value(&dmnn_hardware_options[i], shape) != 0;
            dmnn_option_set_value(&dmnn_hardware_options[i], shape, 0);
        }
    return changed;
}

bool regress_create_failure_directory(const regress_test *test, const regress_options *options,
                                      dmnn_string_buffer *directory, wave_files *waves, dmnn_error *error) {
    if (!dmnn_create_directory(options->failure_directory, error))
        return false;
    *directory = dmnn_string_format("%s/%s", options->failure_directory, test->name);
    for (uint32_t suffix = 2; mkdir(directory->text, 0777) != 0; suffix++) {
        if (errno != EEXIST)
            return DMNN_FAIL(error, "%s: cannot create the directory: %s", directory->text, strerror(errno));
        *directory = dmnn_string_format("%s/%s-%u", options->failure_directory, test->name, suffix);
    }
    *waves = wave_find_unused_files(dmnn_string_format("%s/wave", directory->text).text);
    return !options->png_path || wave_files_set_png(waves, options->png_path, NULL, 0, error);
}
