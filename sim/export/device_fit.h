// Whether a design fits an iCE40, from estimates alone, and the folded core that suits the device.
#ifndef DMNN_EXPORT_DEVICE_FIT_H
#define DMNN_EXPORT_DEVICE_FIT_H

#include "sim/export/device.h"

bool dmnn_estimate_resources(const dmnn_design *design, dmnn_resources *resources, dmnn_error *error);

// A core with this tile that holds the network. On an iCE40 each capacity is raised as far as that costs neither a RAM
// block nor a counter bit, so that the bitstream also runs somewhat larger networks.
dmnn_core dmnn_size_core(const dmnn_design *design, uint32_t rows, uint32_t columns);
// The sized core with the fewest clocks per pattern that fits the design's device, with room for routing.
// If none does, a 1x8 tile, which dmnn_check_fit then reports. Fails for a device that is not an iCE40.
bool dmnn_choose_core(const dmnn_design *design, dmnn_core *core, dmnn_error *error);

// Fails if the estimate exceeds the device by more than its own tolerance. `estimate` is set in either case.
bool dmnn_check_fit(const dmnn_design *design, dmnn_resources *estimate, dmnn_error *error);
bool dmnn_resources_fit(const dmnn_resources *resources, const dmnn_device *device);
// Always fails: names the resource that `needed` exceeds, and the options that would fit.
bool dmnn_report_misfit(const dmnn_design *design, const dmnn_resources *needed, bool is_estimate, dmnn_error *error);

#endif
