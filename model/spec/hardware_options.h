// The one table of hardware options. It yields the keys of a network file, the options of a command, the Verilog
// parameters (and through them the build cache's key), and the fields of the identification registers.
#ifndef DMNN_SPEC_HARDWARE_OPTIONS_H
#define DMNN_SPEC_HARDWARE_OPTIONS_H

#include "model/spec/shape.h"

typedef struct {
    const char *key;       // in a network file, and as a command's option
    const char *choices;   // the values' names, such as "own|shared"; NULL for a number
    const char *parameter; // of dmnn_coprocessor
    size_t field_offset;   // of its uint32_t in dmnn_shape
    uint32_t register_address, register_shift;
    // The first file format with this key. An option of version 2 or later is left out of files and parameter lists
    // while it is 0, so that older releases and older copies of rtl/ go on working.
    uint32_t format_version;
} dmnn_hardware_option;

enum { DMNN_OPTION_BITS, DMNN_OPTION_LFSR, DMNN_OPTION_SOURCE, DMNN_OPTION_NEURON, DMNN_OPTION_COUNT };
extern const dmnn_hardware_option dmnn_hardware_options[DMNN_OPTION_COUNT];

uint32_t dmnn_option_get_value(const dmnn_hardware_option *option, const dmnn_shape *shape);
void dmnn_option_set_value(const dmnn_hardware_option *option, dmnn_shape *shape, uint32_t value);
void dmnn_copy_hardware_options(dmnn_shape *to, const dmnn_shape *from);
// The value's name, or the number in decimal.
dmnn_string_buffer dmnn_option_format_value(const dmnn_hardware_option *option, const dmnn_shape *shape);
// Sets an option that has `choices` from the name of one.
bool dmnn_option_parse_value(const dmnn_hardware_option *option, const char *name, dmnn_shape *shape,
                             dmnn_error *error);

// The oldest file format that can hold the shape's options and geometry.
uint32_t dmnn_shape_get_format_version(const dmnn_shape *shape);
// The option fields of the register at `address`, CONFIG or CIRCUIT, with CONFIG's flag that CIRCUIT exists.
uint32_t dmnn_encode_option_fields(const dmnn_shape *shape, uint32_t address);

typedef struct {
    const char *name;
    char value[8 + 4 * (DMNN_MAX_LAYERS + 1)]; // a Verilog literal
} dmnn_verilog_parameter;

enum { DMNN_MAX_VERILOG_PARAMETERS = DMNN_OPTION_COUNT + DMNN_CORE_PARAMETER_COUNT };
// "dmnn_coprocessor" or "dmnn_folded_coprocessor".
const char *dmnn_get_top_module(const dmnn_shape *shape);
// Its parameters that the shape decides: the options, then LAYERS and SIZES or, folded, the tile and the capacities.
// Returns their number.
uint32_t dmnn_list_verilog_parameters(const dmnn_shape *shape, dmnn_verilog_parameter *parameters);

#endif
