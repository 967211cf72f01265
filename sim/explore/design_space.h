// The designs that `dmnn explore` compares: every combination of some topologies and hardware option values.
#ifndef DMNN_EXPLORE_DESIGN_SPACE_H
#define DMNN_EXPLORE_DESIGN_SPACE_H

#include "model/spec/hardware_options.h"

enum { DMNN_MAX_TOPOLOGIES = 32, DMNN_MAX_DESIGNS = 2000 };

typedef struct {
    uint32_t topology_count;
    dmnn_shape topologies[DMNN_MAX_TOPOLOGIES]; // layer counts and hidden sizes
    uint32_t value_sets[DMNN_OPTION_COUNT];     // per hardware option: bit v is set if the value v is included
} dmnn_design_space;

// Parses a list of the option's values, such as "or,sum", or of numbers and ranges, such as "4-7,9".
bool dmnn_parse_value_set(const dmnn_hardware_option *option, const char *text, uint32_t *value_set, dmnn_error *error);

size_t dmnn_design_space_get_size(const dmnn_design_space *space);
// The register length varies fastest, so the designs of one circuit and topology are consecutive.
dmnn_shape dmnn_design_space_get_shape(const dmnn_design_space *space, size_t index);

#endif
