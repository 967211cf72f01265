#include "sim/cli/design_options.h"

#include <string.h>

#include "model/spec/hardware_options.h"
#include "sim/cli/tile_option.h"
#include "sim/driver/folded_core.h"
#include "sim/export/device_fit.h"

static bool select_core(const cli_design_options *options, dmnn_shape *shape, dmnn_error *error) {
    if (!options->tile)
        return dmnn_check_core(shape, error);
    if (options->design.frozen)
        return DMNN_FAIL(error, "--frozen cannot go with --tile: the folded core keeps its weights in RAM");
    dmnn_core core;
    if (strcmp(options->tile, "auto") == 0) {
        if (!dmnn_choose_core(&options->design, &core, error))
            return false;
    } else {
        if (!cli_select_tile(options->tile, shape, error))
            return false;
        core = dmnn_size_core(&options->design, shape->core.capacity[DMNN_CAPACITY_ROWS],
                              shape->core.capacity[DMNN_CAPACITY_COLUMNS]);
    }
    shape->core = core;
    return true;
}

dmnn_image *cli_compile_design(cli_design_options *options, const dmnn_net *net, dmnn_error *error) {
    dmnn_image *image = dmnn_image_compile(net, options->bits ? options->bits : net->shape.bits, error);
    options->design.image = image;
    if (image && select_core(options, &image->shape, error))
        return image;
    dmnn_image_free(image);
    options->design.image = NULL;
    return NULL;
}

dmnn_string_buffer cli_describe_design(const dmnn_design *design) {
    const dmnn_shape *shape = &design->image->shape;
    dmnn_string_buffer text = dmnn_string_format("%s, n = %u, %s ", dmnn_shape_to_string(shape).text, shape->bits,
                                                 shape->shared ? "shared" : "own");
    if (shape->source)
        dmnn_string_append(&text, "%s sources",
                           dmnn_option_format_value(&dmnn_hardware_options[DMNN_OPTION_SOURCE], shape).text);
    else
        dmnn_string_append(&text, "LFSRs");
    if (shape->neuron)
        dmnn_string_append(&text, ", %s neurons",
                           dmnn_option_format_value(&dmnn_hardware_options[DMNN_OPTION_NEURON], shape).text);
    if (dmnn_shape_is_folded(shape))
        dmnn_string_append(&text, ", tile %ux%u", shape->core.capacity[DMNN_CAPACITY_ROWS],
                           shape->core.capacity[DMNN_CAPACITY_COLUMNS]);
    else
        dmnn_string_append(&text, ", %s weights", design->frozen ? "frozen" : "loadable");
    return text;
}
