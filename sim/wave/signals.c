#include "sim/wave/signals.h"

#include "model/util/macros.h"
#include "sim/driver/register_map.h"

#define PIN(pin, row_colour, width) \
    { \
        .name = #pin, WAVE_BUS, (width) == 1 ? WAVE_PULSE : WAVE_HEX, row_colour, width, offsetof(dmnn_axi_pins, pin), \
        sizeof((dmnn_axi_pins){0}.pin) \
    }
#define INTERNAL(signal_name, signal_scope, row_format, row_colour) \
    { \
        .name = (signal_name), .scope = (signal_scope), .format = (row_format), .colour = (row_colour), \
        .bits = (row_format) == WAVE_PULSE \
    }

const wave_signal wave_signals[] = {
    [DMNN_NET_LOAD] = INTERNAL("net_load", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [DMNN_SELECT] = {.name = "select", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_VIOLET, 8},
    [DMNN_CLK_ENABLE] = INTERNAL("clk_enable", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [DMNN_NEW_ITER] = INTERNAL("new_iter", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [DMNN_NET_ENABLE] = INTERNAL("net_enable", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [DMNN_SYNAPSE_LFSR] = INTERNAL("lfsr", WAVE_SYNAPSE, WAVE_DECIMAL, WAVE_ORANGE),
    [DMNN_WEIGHT] =
        INTERNAL("weight", WAVE_SYNAPSE, WAVE_REAL, WAVE_ORANGE), // a real, because the register can hold -0
    [DMNN_WEIGHT_PULSE] = INTERNAL("weight_pulse", WAVE_SYNAPSE, WAVE_PULSE, WAVE_ORANGE),
    [DMNN_INPUT_PULSE] = INTERNAL("input_pulse", WAVE_SYNAPSE, WAVE_PULSE, WAVE_YELLOW),
    [DMNN_PRODUCT] = INTERNAL("product", WAVE_SYNAPSE, WAVE_PULSE, WAVE_GREEN),
    [DMNN_EXCITE] = INTERNAL("excite", WAVE_SYNAPSE, WAVE_PULSE, WAVE_GREEN),
    [DMNN_INHIBIT] = INTERNAL("inhibit", WAVE_SYNAPSE, WAVE_PULSE, WAVE_RED),
    [DMNN_EXCITATORY] = INTERNAL("excitatory", WAVE_UNIT, WAVE_PULSE, WAVE_GREEN),
    [DMNN_INHIBITORY] = INTERNAL("inhibitory", WAVE_UNIT, WAVE_PULSE, WAVE_RED),
    [DMNN_FIRE] = INTERNAL("output_pulse", WAVE_UNIT, WAVE_PULSE, WAVE_YELLOW),
    [DMNN_ACCUMULATOR] = {.name = "accumulator", WAVE_UNIT, WAVE_SIGNED, WAVE_YELLOW, 32},
    [DMNN_COUNTER] = INTERNAL("counter", WAVE_UNIT, WAVE_DECIMAL, WAVE_YELLOW),
    [DMNN_BUFFER] = INTERNAL("buffer", WAVE_UNIT, WAVE_DECIMAL, WAVE_YELLOW),
    [DMNN_BODY_LFSR] = INTERNAL("buffer_lfsr", WAVE_UNIT, WAVE_DECIMAL, WAVE_YELLOW),
    [DMNN_BODY_PULSE] = INTERNAL("buffer_pulse", WAVE_UNIT, WAVE_PULSE, WAVE_YELLOW),
    [WAVE_MODEL] = INTERNAL("model", WAVE_UNIT, WAVE_REAL, WAVE_GREEN),
    [WAVE_ERROR] = INTERNAL("error", WAVE_UNIT, WAVE_REAL, WAVE_ORANGE),
    [WAVE_SIGMA] = INTERNAL("sigma", WAVE_UNIT, WAVE_REAL, WAVE_GREEN),
    [WAVE_PATTERN] = {.name = "pattern", WAVE_LAYER, WAVE_DECIMAL, WAVE_ORANGE, 32},
    [WAVE_CURRENT_PATTERN] = {.name = "pattern", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_ORANGE, 32},
    [WAVE_CURRENT_LAYER] = {.name = "layer", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_ORANGE, 8},
    [WAVE_POSITION] = {.name = "position", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_ORANGE, 32},
    [WAVE_FIRST_NEURON] = {.name = "first_neuron", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_ORANGE, 16},
    [WAVE_FIRST_COLUMN] = {.name = "first_column", WAVE_CONTROLLER, WAVE_SIGNED, WAVE_ORANGE, 32},
    [WAVE_STATE] = {.name = "state", WAVE_CONTROLLER, WAVE_NAME, WAVE_VIOLET, 56},
    [WAVE_CAPTURE] = INTERNAL("capture", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [WAVE_FIRST_TILE] = INTERNAL("first_tile", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [WAVE_LAST_TILE] = INTERNAL("last_tile", WAVE_CONTROLLER, WAVE_PULSE, WAVE_VIOLET),
    [WAVE_INTAKE_VALID] = INTERNAL("intake_valid", WAVE_CONTROLLER, WAVE_PULSE, WAVE_YELLOW),
    [WAVE_INTAKE_VALUE] = INTERNAL("intake_value", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_YELLOW),
    [WAVE_OUTPUT_VALID] = INTERNAL("output_valid", WAVE_CONTROLLER, WAVE_PULSE, WAVE_YELLOW),
    [WAVE_OUTPUT_VALUE] = INTERNAL("output_value", WAVE_CONTROLLER, WAVE_DECIMAL, WAVE_YELLOW),
    [WAVE_TILE_EXCITATORY] = INTERNAL("tile_excitatory", WAVE_UNIT, WAVE_PULSE, WAVE_GREEN),
    [WAVE_TILE_INHIBITORY] = INTERNAL("tile_inhibitory", WAVE_UNIT, WAVE_PULSE, WAVE_RED),
    [WAVE_INPUT] = INTERNAL("input", WAVE_SYNAPSE, WAVE_DECIMAL, WAVE_YELLOW),
    [WAVE_INPUT_LFSR] = INTERNAL("input_lfsr", WAVE_SYNAPSE, WAVE_DECIMAL, WAVE_YELLOW),
    [WAVE_ACLK] = INTERNAL("aclk", WAVE_BUS, WAVE_PULSE, WAVE_VIOLET),
    [WAVE_WRITING] = {.name = "writing", WAVE_BUS, WAVE_NAME, WAVE_YELLOW, 80},
    [WAVE_READING] = {.name = "reading", WAVE_BUS, WAVE_NAME, WAVE_YELLOW, 80},
    [WAVE_LOAD_WEIGHT] = {.name = "load_weight", WAVE_BUS, WAVE_SIGNED, WAVE_YELLOW, 17},
    [WAVE_LOAD_SEED] = INTERNAL("load_seed", WAVE_BUS, WAVE_DECIMAL, WAVE_YELLOW),
    [WAVE_RDATA] = PIN(rdata, WAVE_GREEN, 32),
    PIN(araddr, WAVE_GREEN, 12),
    PIN(arvalid, WAVE_GREEN, 1),
    PIN(arready, WAVE_GREEN, 1),
    PIN(rvalid, WAVE_GREEN, 1),
    PIN(rready, WAVE_GREEN, 1),
    PIN(rresp, WAVE_GREEN, 2),
    PIN(awaddr, WAVE_ORANGE, 12),
    PIN(awvalid, WAVE_ORANGE, 1),
    PIN(awready, WAVE_ORANGE, 1),
    PIN(wdata, WAVE_ORANGE, 32),
    PIN(wstrb, WAVE_ORANGE, 4),
    PIN(wvalid, WAVE_ORANGE, 1),
    PIN(wready, WAVE_ORANGE, 1),
    PIN(bvalid, WAVE_ORANGE, 1),
    PIN(bready, WAVE_ORANGE, 1),
    PIN(bresp, WAVE_ORANGE, 2),
    PIN(aresetn, WAVE_VIOLET, 1),
    PIN(irq, WAVE_RED, 1),
    {0},
};

const char *wave_get_value_name(uint32_t signal, const dmnn_shape *shape, uint32_t value) {
    // Those of dmnn_sequencer.v.
    static const char *const states[] = {"IDLE",   "FETCH", "INTAKE",  "WAIT",  "GROUP", "LOAD", "OPEN",
                                         "WINDOW", "DRAIN", "CAPTURE", "STORE", "SCAN",  "NEXT", "FINISH"};
    if (signal == WAVE_STATE)
        return value < DMNN_ARRAY_SIZE(states) ? states[value] : "-";
    return dmnn_get_register_name(shape, value);
}

// A weight is in sign-magnitude form, in which -0 exists, and the accumulator in two's complement.
double wave_decode_value(uint32_t signal, uint32_t bits, uint32_t value) {
    const uint32_t magnitude_mask = dmnn_get_window_length(bits);
    if ((signal == DMNN_WEIGHT || signal == WAVE_LOAD_WEIGHT) && value > magnitude_mask)
        return -(double)(value & magnitude_mask);
    return signal == DMNN_ACCUMULATOR ? (double)(int32_t)value : value;
}
