// Bit-parallel simulation of the coprocessor's mutated netlist: one pass over the gates advances LANE_COUNT mutants.
#ifndef DMNN_MUTATION_GATE_SIMULATOR_H
#define DMNN_MUTATION_GATE_SIMULATOR_H

#include "sim/axi/pins.h"

enum { LANE_COUNT = 128 };

typedef struct gate_simulator gate_simulator;

// Reads a binary AIGER file with symbols, whose input mutant_N enables mutant N. Exits if it cannot.
gate_simulator *gate_simulator_new(const char *path);
void gate_simulator_free(gate_simulator *simulator);
// Enables one mutant (0 for none) in one lane, and gives its flip-flops random values that depend on `seed` alone.
void gate_simulator_power_up(gate_simulator *simulator, uint32_t lane, uint32_t mutant, uint64_t seed);
// For each lane whose entry is not NULL: applies the inputs, samples the outputs, and gives one rising edge.
void gate_simulator_advance_clock(gate_simulator *simulator, dmnn_axi_pins *const lanes[LANE_COUNT]);

#endif
