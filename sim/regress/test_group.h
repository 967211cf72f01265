// The interface between the runner and each group of tests. To add a group, list it in test_selection.c.
#ifndef DMNN_REGRESS_TEST_GROUP_H
#define DMNN_REGRESS_TEST_GROUP_H

#include "model/util/random.h"
#include "sim/regress/regress.h"

struct regress_group {
    const char *name;
    bool shares_builds; // all its tests use the same models, so the first test builds them for the others
    // Sets the name and summary of test number `index`; false past the last.
    bool (*describe_test)(regress_test *test, const regress_options *options);
    // A failure of the RTL has the code DMNN_ERROR_HARDWARE.
    bool (*run_test)(const regress_test *test, const regress_options *options, dmnn_error *error);
    // Runs a failed test again, shrinks it and saves its files. NULL if the group has nothing to save.
    bool (*save_failure)(const regress_test *test, const regress_options *options, regress_saved_failure *saved,
                         dmnn_error *error);
};

extern const regress_group regress_module_group, regress_counter_group, regress_bus_group, regress_random_group,
    regress_folded_group, regress_serial_group;

// A test depends on the seed and its own name alone, never on which other tests run.
dmnn_random regress_get_random_stream(const regress_test *test, const regress_options *options);
// The topology and each hardware option that is not the default, such as "8x2x7, n = 6, shared, tile 4x3".
dmnn_string_buffer regress_describe_shape(const dmnn_shape *shape);
// Resets each hardware option that the RTL lacks to its default. Returns whether that changed `shape`.
bool regress_clear_unsupported_options(dmnn_shape *shape, const regress_options *options);
// Creates a new directory for a failure's files, named after the test, and chooses the names of its trace files.
bool regress_create_failure_directory(const regress_test *test, const regress_options *options,
                                      dmnn_string_buffer *directory, wave_files *waves, dmnn_error *error);

#endif
