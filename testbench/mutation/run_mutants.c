// Usage: run_mutants NETLIST.aig DESIGN MUTANT_COUNT
// Runs the bus scenarios on mutants 0 (the original) to MUTANT_COUNT, each until its first failure. Prints a line per
// mutant, in no order: its number, then `killed` and the failure, or `passed`.
// Each lane of the simulator has a coroutine, which runs the scenarios unchanged and yields at every clock.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "sim/verify/bus_scenarios.h"
#include "testbench/mutation/gate_simulator.h"
#include "testbench/scenario_runner/design_name.h"

enum { STACK_SIZE = 1 << 18 };

typedef struct {
    ucontext_t context;
    char stack[STACK_SIZE];
} lane_coroutine;

// Static, because makecontext passes only int arguments.
static struct {
    gate_simulator *simulator;
    dmnn_shape shape;
    const dmnn_scenario *scenarios;
    uint32_t scenario_count, next_mutant, last_mutant;
    lane_coroutine coroutines[LANE_COUNT];
    dmnn_axi_pins *active_lanes[LANE_COUNT];
    ucontext_t context;
} scheduler;

static bool yield_clock(void *context, dmnn_axi_pins *pins) {
    lane_coroutine *coroutine = context;
    scheduler.active_lanes[coroutine - scheduler.coroutines] = pins;
    swapcontext(&coroutine->context, &scheduler.context);
    return true;
}

static bool run_scenario(uint32_t lane, uint32_t mutant, uint32_t index) {
    dmnn_axi_master bus = {.clock = yield_clock, .context = &scheduler.coroutines[lane]};
    dmnn_error error;
    gate_simulator_power_up(scheduler.simulator, lane, mutant, index + 1);
    const bool passed = dmnn_scenario_run(&scheduler.scenarios[index], &bus, &scheduler.shape, index + 1, &error);
    if (!passed)
        printf("%u\tkilled\t%s.%s: %s\n", mutant, dmnn_shape_is_folded(&scheduler.shape) ? "folded" : "bus",
               scheduler.scenarios[index].name, error.message);
    return passed;
}

// The order changes no result, but these take many clocks per kill.
static bool runs_last(const dmnn_scenario *scenario) {
    return strstr("batches trickle reset reload long_batch", scenario->name);
}

static void run_mutant(uint32_t lane, uint32_t mutant) {
    for (int last = 0; last < 2; last++)
        for (uint32_t i = 0; i < scheduler.scenario_count; i++)
            if (runs_last(&scheduler.scenarios[i]) == last && !run_scenario(lane, mutant, i))
                return;
    printf("%u\tpassed\n", mutant);
}

static void run_lane(int lane) {
    while (scheduler.next_mutant <= scheduler.last_mutant)
        run_mutant((uint32_t)lane, scheduler.next_mutant++);
    scheduler.active_lanes[lane] = NULL;
}

static void start_lane(int lane) {
    ucontext_t *context = &scheduler.coroutines[lane].context;
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = scheduler.coroutines[lane].stack, .ss_size = STACK_SIZE};
    context->uc_link = &scheduler.context;
    makecontext(context, (void (*)(void))run_lane, 1, lane);
    swapcontext(&scheduler.context, context);
}

// Returns false if the lane has finished.
static bool resume_lane(int lane) {
    if (scheduler.active_lanes[lane])
        swapcontext(&scheduler.context, &scheduler.coroutines[lane].context);
    return scheduler.active_lanes[lane];
}

int main(int argc, char **argv) {
    if (argc != 4)
        exit_with_error("expected NETLIST.aig DESIGN MUTANT_COUNT");
    scheduler.simulator = gate_simulator_new(argv[1]);
    scheduler.shape = parse_design(argv[2]);
    scheduler.scenarios = get_scenarios(&scheduler.shape, &scheduler.scenario_count);
    scheduler.last_mutant = (uint32_t)strtoul(argv[3], NULL, 10);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        start_lane(lane);
    for (bool running = true; running;) {
        gate_simulator_advance_clock(scheduler.simulator, scheduler.active_lanes);
        running = false;
        for (int lane = 0; lane < LANE_COUNT; lane++)
            running |= resume_lane(lane);
    }
    gate_simulator_free(scheduler.simulator);
    return 0;
}
