// The files that fit an export's flow to its device.
#include "sim/export/device_fit.h"
#include "sim/export/generators.h"
#include "sim/export/memory_plan.h"

void dmnn_print_device_ys(FILE *stream, const void *context) {
    const dmnn_design *design = context;
    const dmnn_memory_plan plan = dmnn_plan_memories(&design->image->shape, &dmnn_devices[design->device]);
    fputs("# The step of synth.ys that maps memories to the device's RAM blocks.\n", stream);
    if (dmnn_shape_is_folded(&design->image->shape)) // a memory with an enable per bit takes more blocks
        fputs("opt_reduce\nopt_clean\n", stream);
    if (plan.weights_in_spram)
        fprintf(stream, "setattr -set ram_style \"huge\" c:*.weight_ram.words%s\n",
                plan.seeds_in_spram ? " c:*.seed_ram.words" : "");
    fprintf(stream, "synth_ice40%s -run map_ram:map_ffram\n", plan.weights_in_spram ? " -spram" : "");
}

void dmnn_print_device_mk(FILE *stream, const void *context) {
    const dmnn_device *device = &dmnn_devices[((const dmnn_design *)context)->device];
    fprintf(stream, "# The part and the board of `make bitstream`.\nDEVICE ?= --%s --package %s\nPCF ?= %s\n",
            device->name, device->package, device->pin_file);
}

void dmnn_print_misfit_txt(FILE *stream, const void *context) {
    dmnn_resources estimate;
    dmnn_error error;
    if (!dmnn_check_fit(context, &estimate, &error))
        fprintf(stream, "%s\n", error.message);
}
