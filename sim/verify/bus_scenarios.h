// Tests of the whole coprocessor that use only its pins, so that they apply to RTL, netlists and mutants alike.
// Networks and patterns are drawn from a seed, and the expected counts come from the reference.
#ifndef DMNN_VERIFY_BUS_SCENARIOS_H
#define DMNN_VERIFY_BUS_SCENARIOS_H

#include "model/spec/image.h"
#include "sim/axi/master.h"

typedef struct dmnn_bus_sequence dmnn_bus_sequence;

typedef struct {
    const char *name, *summary;
    void (*run)(dmnn_bus_sequence *sequence);
} dmnn_scenario;

enum { DMNN_SCENARIO_COUNT = 17 };
extern const dmnn_scenario dmnn_scenarios[DMNN_SCENARIO_COUNT];

// The coprocessors that the scenarios run on. Mutation, coverage and cross-simulation use the first two.
typedef struct {
    dmnn_shape shape;
    uint32_t depth; // the parameter DEPTH; 0 for the RTL's default
    bool frozen;    // with the weights of dmnn_create_frozen_image
} dmnn_bus_design;

enum { DMNN_BUS_DESIGN_COUNT = 4 };
extern const dmnn_bus_design dmnn_bus_designs[DMNN_BUS_DESIGN_COUNT];

// The weights that the scenarios expect of a frozen coprocessor. They depend on the shape alone.
dmnn_image *dmnn_create_frozen_image(const dmnn_shape *shape, dmnn_error *error);

// `bus` needs only its clock and context, and leads to a coprocessor of `shape` in any state: a scenario starts with a
// reset, and reads DEPTH and FROZEN from CONFIG. The outputs are ignored while aresetn is low. A hang is a timeout.
bool dmnn_scenario_run(const dmnn_scenario *scenario, dmnn_axi_master *bus, const dmnn_shape *shape, uint64_t seed,
                       dmnn_error *error);

#endif
