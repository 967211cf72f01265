// Runs a bus scenario on several designs, for the groups "bus" and "folded".
#ifndef DMNN_REGRESS_BUS_TESTS_H
#define DMNN_REGRESS_BUS_TESTS_H

#include "sim/regress/test_group.h"
#include "sim/verify/bus_scenarios.h"

typedef struct {
    const dmnn_scenario *scenario;
    const dmnn_bus_design *designs;
    size_t design_count;
    bool probed; // to share the builds of tests that need probes
} regress_bus_test;

// These two serve as a group's run_test and save_failure.
bool regress_run_bus_test(const regress_bus_test *bus_test, const regress_test *test, const regress_options *options,
                          dmnn_error *error);
bool regress_save_bus_failure(const regress_bus_test *bus_test, const regress_test *test,
                              const regress_options *options, regress_saved_failure *saved, dmnn_error *error);

#endif
