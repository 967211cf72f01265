// Shrinks a failing case, and saves its network, patterns and trace.
#include "model/util/atomic_file.h"
#include "sim/driver/folded_core.h"
#include "sim/regress/test_case.h"
#include "sim/wave/failure_trace.h"

static bool write_patterns(const test_case *failure, const char *path, dmnn_error *error) {
    const dmnn_shape *shape = &failure->net->shape;
    dmnn_atomic_file output;
    if (!dmnn_atomic_file_open(&output, path, error))
        return false;
    for (size_t i = 0; i < failure->pattern_count * shape->size[0]; i++)
        fprintf(output.file, "%g%c", (double)failure->inputs[i] / dmnn_get_window_length(shape->bits),
                (i + 1) % shape->size[0] ? ',' : '\n');
    return dmnn_atomic_file_commit(&output, error);
}

static bool write_case_files(const test_case *failure, const char *directory, const wave_files *waves,
                             regress_saved_failure *saved, dmnn_error *error) {
    const dmnn_string_buffer net_path = dmnn_string_format("%s/net.json", directory),
                             patterns_path = dmnn_string_format("%s/patterns.csv", directory);
    if (!dmnn_net_write(failure->net, net_path.text, error) || !write_patterns(failure, patterns_path.text, error))
        return false;
    saved->net_path = net_path;
    saved->patterns_path = patterns_path;
    dmnn_image *image = dmnn_image_compile(failure->net, failure->net->shape.bits, error);
    const wave_run run = {
        .image = image, .rtl = failure->rtl, .inputs = failure->inputs, .patterns = failure->pattern_count};
    const bool ok = image && wave_save_failure(&run, waves, error);
    if (ok)
        saved->waves = *waves;
    saved->power_up_seed = failure->rtl.seed;
    saved->core = failure->net->shape.core;
    const uint32_t *tile = saved->core.capacity;
    const dmnn_core check_core = dmnn_get_simulation_core(tile[DMNN_CAPACITY_ROWS], tile[DMNN_CAPACITY_COLUMNS]);
    const bool has_check_core =
        !dmnn_shape_is_folded(&failure->net->shape) || memcmp(&saved->core, &check_core, sizeof check_core) == 0;
    saved->replays_with_check = ok && has_check_core && !failure->rtl.latency && !failure->rtl.poll;
    dmnn_image_free(image);
    return ok;
}

bool test_case_save_failure(test_case failure, const regress_test *test, const regress_options *options,
                            regress_saved_failure *saved, dmnn_error *error) {
    if (!failure.net)
        return false;
    test_case_shrink(&failure, regress_get_random_stream(test, options), error);
    saved->shrunk_case =
        dmnn_string_format("%s, %zu pattern%s: %s", regress_describe_shape(&failure.net->shape).text,
                           failure.pattern_count, failure.pattern_count == 1 ? "" : "s", error->message);
    dmnn_string_buffer directory;
    wave_files waves;
    const bool ok = regress_create_failure_directory(test, options, &directory, &waves, error) &&
                    write_case_files(&failure, directory.text, &waves, saved, error);
    test_case_release(&failure);
    return ok;
}
