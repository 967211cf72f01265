#include "model/spec/hardware_options.h"

#include <stdio.h>
#include <string.h>

#include "model/util/macros.h"
#include "registers.h"

// clang-format off
const dmnn_hardware_option dmnn_hardware_options[DMNN_OPTION_COUNT] = {
    {"bits",   NULL,                     "N",      offsetof(dmnn_shape, bits),   DMNN_REG_CONFIG,  DMNN_CONFIG_BITS,    1},
    {"lfsr",   "own|shared",             "SHARED", offsetof(dmnn_shape, shared), DMNN_REG_CONFIG,  DMNN_CONFIG_SHARED,  1},
    {"source", "lfsr|single-lfsr|sobol", "SOURCE", offsetof(dmnn_shape, source), DMNN_REG_CIRCUIT, DMNN_CIRCUIT_SOURCE, 2},
    {"neuron", "or|sum",                 "NEURON", offsetof(dmnn_shape, neuron), DMNN_REG_CIRCUIT, DMNN_CIRCUIT_NEURON, 2},
};
// clang-format on

uint32_t dmnn_option_get_value(const dmnn_hardware_option *option, const dmnn_shape *shape) {
    uint32_t value;
    memcpy(&value, (const char *)shape + option->field_offset, sizeof value);
    return value;
}

void dmnn_option_set_value(const dmnn_hardware_option *option, dmnn_shape *shape, uint32_t value) {
    memcpy((char *)shape + option->field_offset, &value, sizeof value);
}

void dmnn_copy_hardware_options(dmnn_shape *to, const dmnn_shape *from) {
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++)
        dmnn_option_set_value(&dmnn_hardware_options[i], to, dmnn_option_get_value(&dmnn_hardware_options[i], from));
}

// The name of choice `index`; empty past the last.
static dmnn_string_buffer get_choice(const dmnn_hardware_option *option, uint32_t index) {
    const char *name = option->choices;
    for (; index && *name; name++)
        index -= *name == '|';
    return dmnn_string_format("%.*s", (int)strcspn(name, "|"), name);
}

dmnn_string_buffer dmnn_option_format_value(const dmnn_hardware_option *option, const dmnn_shape *shape) {
    const uint32_t value = dmnn_option_get_value(option, shape);
    return option->choices ? get_choice(option, value) : dmnn_string_format("%u", value);
}

bool dmnn_option_parse_value(const dmnn_hardware_option *option, const char *name, dmnn_shape *shape,
                             dmnn_error *error) {
    dmnn_string_buffer expected = {""}, choice;
    for (uint32_t value = 0; *(choice = get_choice(option, value)).text; value++) {
        if (strcmp(name, choice.text) == 0) {
            dmnn_option_set_value(option, shape, value);
            return true;
        }
        const char *separator = *get_choice(option, value + 1).text ? ", " : " or ";
        dmnn_string_append(&expected, "%s\"%s\"", value ? separator : "", choice.text);
    }
    return DMNN_FAIL(error, "\"%s\" must be %s", option->key, expected.text);
}

uint32_t dmnn_shape_get_format_version(const dmnn_shape *shape) {
    uint32_t version = shape->input_shape.channels ? 2 : 1;
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++)
        if (dmnn_option_get_value(&dmnn_hardware_options[i], shape))
            version = DMNN_MAX(version, dmnn_hardware_options[i].format_version);
    return version;
}

uint32_t dmnn_encode_option_fields(const dmnn_shape *shape, uint32_t address) {
    uint32_t word = 0;
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++) {
        const dmnn_hardware_option *option = &dmnn_hardware_options[i];
        const uint32_t value = dmnn_option_get_value(option, shape);
        if (option->register_address == address)
            word |= value << option->register_shift;
        else if (address == DMNN_REG_CONFIG && value)
            word |= 1U << DMNN_CONFIG_CIRCUIT;
    }
    return word;
}

const char *dmnn_get_top_module(const dmnn_shape *shape) {
    return dmnn_shape_is_folded(shape) ? "dmnn_folded_coprocessor" : "dmnn_coprocessor";
}

static void set_parameter(dmnn_verilog_parameter *parameter, const char *name, uint32_t value) {
    parameter->name = name;
    snprintf(parameter->value, sizeof parameter->value, "%u", value);
}

uint32_t dmnn_list_verilog_parameters(const dmnn_shape *shape, dmnn_verilog_parameter *parameters) {
    dmnn_verilog_parameter *next = parameters;
    for (size_t i = 0; i < DMNN_OPTION_COUNT; i++) {
        const dmnn_hardware_option *option = &dmnn_hardware_options[i];
        const uint32_t value = dmnn_option_get_value(option, shape);
        if (value || option->format_version == 1)
            set_parameter(next++, option->parameter, value);
    }
    if (dmnn_shape_is_folded(shape)) {
        static const char *const names[DMNN_CAPACITY_COUNT] = {"TILE_ROWS",  "TILE_COLUMNS",    "MAX_WEIGHTS",
                                                               "MAX_FAN_IN", "MAX_ACTIVATIONS", "MAX_LAYERS",
                                                               "MAX_INPUTS", "MAX_OUTPUTS",     "CONVOLUTION"};
        _Static_assert(DMNN_CAPACITY_COUNT == DMNN_CORE_PARAMETER_COUNT,
                       "dmnn_core has an entry per CAPACITY register");
        for (size_t i = 0; i < DMNN_CAPACITY_COUNT; i++)
            set_parameter(next++, names[i], shape->core.capacity[i]);
        return (uint32_t)(next - parameters);
    }
    set_parameter(next++, "LAYERS", shape->layers);
    next->name = "SIZES";
    char *end = next->value + sprintf(next->value, "%u'h", 16 * (shape->layers + 1));
    for (uint32_t layer = shape->layers + 1; layer--;)
        end += sprintf(end, "%04x", shape->size[layer] & 0xffff);
    return (uint32_t)(next + 1 - parameters);
}
