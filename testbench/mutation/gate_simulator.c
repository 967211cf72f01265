#include "testbench/mutation/gate_simulator.h"

#include <glib.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/util/macros.h"
#include "model/util/random.h"
#include "testbench/scenario_runner/design_name.h"

typedef uint64_t lane_bits __attribute__((vector_size(LANE_COUNT / 8)));

// An AIGER literal is twice a variable's index, plus 1 if it is inverted. Variable 0 is the constant 0; the inputs, the
// flip-flops and the AND gates follow in this order, each gate after its operands.
typedef struct {
    uint32_t literal;
    uint8_t byte, mask; // its position in dmnn_axi_pins
} pin_bit;

typedef struct {
    uint32_t count;
    pin_bit bits[8 * sizeof(dmnn_axi_pins)];
} pin_list;

struct gate_simulator {
    uint32_t input_count, flip_flop_count, output_count, gate_count;
    uint32_t *literals;      // each flip-flop's next state, each output, then each gate's two operands
    uint32_t *input_mutants; // per input, the mutant that it enables, or 0
    pin_list input_pins, output_pins;
    lane_bits *values, *next_state;
};

static void read_line(FILE *file, char *line, int size) {
    if (!fgets(line, size, file))
        exit_with_error("the AIGER file is truncated");
}

// Seven bits per byte, lowest first.
static uint32_t read_delta(FILE *file) {
    uint32_t delta = 0;
    for (int shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
        if (shift > 28 || (byte = getc(file)) == EOF)
            exit_with_error("the AIGER file is truncated");
        delta |= (uint32_t)(byte & 0x7f) << shift;
    }
    return delta;
}

static void add_pin_bit(pin_list *list, const char *name, uint32_t bit, uint32_t literal) {
    // clang-format off
#define PIN(name) {#name, offsetof(dmnn_axi_pins, name)}
    static const struct { const char *name; size_t offset; } pins[] = {
        PIN(aresetn), PIN(awvalid), PIN(awaddr), PIN(awready), PIN(wvalid), PIN(wdata), PIN(wstrb), PIN(wready),
        PIN(bvalid), PIN(bresp), PIN(bready), PIN(arvalid), PIN(araddr), PIN(arready), PIN(rvalid), PIN(rdata),
        PIN(rresp), PIN(rready), PIN(irq)};
    // clang-format on
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(pins); i++)
        if (!strcmp(name, pins[i].name) && bit < 32 && list->count < DMNN_ARRAY_SIZE(list->bits))
            list->bits[list->count++] =
                (pin_bit){literal, (uint8_t)(pins[i].offset + bit / 8), (uint8_t)(1U << bit % 8)};
}

// Lines such as "i7 wdata[3]", "i90 mutant_12" and "o0 irq".
static void read_symbols(gate_simulator *simulator, FILE *file) {
    for (char line[1024], kind, name[32]; fgets(line, sizeof line, file);) {
        uint32_t index, number = 0;
        if (sscanf(line, "%c%u %31[a-z]%*[[_]%u", &kind, &index, name, &number) < 3)
            continue;
        if (kind == 'o' && index < simulator->output_count)
            add_pin_bit(&simulator->output_pins, name, number, simulator->literals[simulator->flip_flop_count + index]);
        else if (kind == 'i' && index < simulator->input_count && !strcmp(name, "mutant"))
            simulator->input_mutants[index] = number;
        else if (kind == 'i' && index < simulator->input_count)
            add_pin_bit(&simulator->input_pins, name, number, 2 * (index + 1));
    }
}

gate_simulator *gate_simulator_new(const char *path) {
    gate_simulator *simulator = g_new0(gate_simulator, 1);
    FILE *file = fopen(path, "rb");
    char line[128];
    uint32_t variable_count;
    if (!file || fscanf(file, "aig %u %u %u %u %u\n", &variable_count, &simulator->input_count,
                        &simulator->flip_flop_count, &simulator->output_count, &simulator->gate_count) != 5)
        exit_with_error(dmnn_string_format("%s is not a binary AIGER file", path).text);
    const uint32_t line_count = simulator->flip_flop_count + simulator->output_count;
    uint32_t *literal = simulator->literals = g_new(uint32_t, line_count + 2 * (size_t)simulator->gate_count);
    simulator->input_mutants = g_new0(uint32_t, simulator->input_count);
    simulator->values = g_new0(lane_bits, variable_count + 1);
    simulator->next_state = g_new(lane_bits, simulator->flip_flop_count);
    for (uint32_t i = 0; i < line_count; i++) {
        read_line(file, line, sizeof line);
        *literal++ = (uint32_t)strtoul(line, NULL, 10);
    }
    for (uint32_t gate = variable_count - simulator->gate_count + 1; gate <= variable_count; gate++, literal += 2) {
        literal[0] = 2 * gate - read_delta(file);
        literal[1] = literal[0] - read_delta(file);
    }
    read_symbols(simulator, file);
    fclose(file);
    return simulator;
}

void gate_simulator_free(gate_simulator *simulator) {
    g_free(simulator->literals);
    g_free(simulator->input_mutants);
    g_free(simulator->values);
    g_free(simulator->next_state);
    g_free(simulator);
}

static inline void write_lane(lane_bits *variable, uint32_t lane, bool value) {
    (*variable)[lane / 64] = ((*variable)[lane / 64] & ~(UINT64_C(1) << lane % 64)) | (uint64_t)value << lane % 64;
}

static inline lane_bits read_literal(const lane_bits *values, uint32_t literal) {
    static const lane_bits inversions[2] = {{0, 0}, {UINT64_MAX, UINT64_MAX}};
    return values[literal / 2] ^ inversions[literal % 2];
}

void gate_simulator_power_up(gate_simulator *simulator, uint32_t lane, uint32_t mutant, uint64_t seed) {
    dmnn_random random = dmnn_random_stream(seed, 1);
    lane_bits *variable = simulator->values + 1;
    for (uint32_t i = 0; i < simulator->input_count; i++)
        write_lane(variable++, lane, mutant && simulator->input_mutants[i] == mutant);
    for (uint32_t i = 0; i < simulator->flip_flop_count; i++)
        write_lane(variable++, lane, dmnn_random_next(&random) >> 63);
}

static void apply_inputs(gate_simulator *simulator, uint32_t lane, const uint8_t *bytes) {
    const pin_list *pins = &simulator->input_pins;
    for (const pin_bit *bit = pins->bits; bit < pins->bits + pins->count; bit++)
        write_lane(&simulator->values[bit->literal / 2], lane, bytes[bit->byte] & bit->mask);
}

static void sample_outputs(const gate_simulator *simulator, uint32_t lane, uint8_t *bytes) {
    const pin_list *pins = &simulator->output_pins;
    for (const pin_bit *bit = pins->bits; bit < pins->bits + pins->count; bit++) {
        const bool high = (simulator->values[bit->literal / 2][lane / 64] >> lane % 64 ^ bit->literal) & 1;
        bytes[bit->byte] = (uint8_t)((bytes[bit->byte] & ~bit->mask) | high * bit->mask);
    }
}

void gate_simulator_advance_clock(gate_simulator *simulator, dmnn_axi_pins *const lanes[LANE_COUNT]) {
    lane_bits *values = simulator->values, *state = values + 1 + simulator->input_count;
    lane_bits *gates = state + simulator->flip_flop_count;
    const uint32_t *operands = simulator->literals + simulator->flip_flop_count + simulator->output_count;
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        if (lanes[lane])
            apply_inputs(simulator, lane, (const uint8_t *)lanes[lane]);
    for (size_t i = 0, count = simulator->gate_count; i < count; i++)
        gates[i] = read_literal(values, operands[2 * i]) & read_literal(values, operands[2 * i + 1]);
    for (uint32_t lane = 0; lane < LANE_COUNT; lane++)
        if (lanes[lane])
            sample_outputs(simulator, lane, (uint8_t *)lanes[lane]);
    for (uint32_t i = 0; i < simulator->flip_flop_count; i++)
        simulator->next_state[i] = read_literal(values, simulator->literals[i]);
    memcpy(state, simulator->next_state, simulator->flip_flop_count * sizeof *state);
}
