// The regression: directed tests of each module, scenarios at the bus, and random networks in lockstep.
#ifndef DMNN_REGRESS_REGRESS_H
#define DMNN_REGRESS_REGRESS_H

#include <stdio.h>

#include "sim/os/parallel_for.h"
#include "sim/wave/trace_files.h"

typedef struct {
    const char *rtl_directory;     // as the user gave it, or NULL
    const char *failure_directory; // where a failure's files are saved
    const char *png_path;          // for a picture of the saved trace, or NULL
    uint32_t seed;
    uint32_t timeout_seconds; // of CPU time, that one test may simulate
    // The selection of tests:
    const char *names;          // of tests and groups, separated by commas; NULL selects all
    uint32_t random_test_count; // in the group "random"; `names` may also name a later one
    dmnn_shard shard;
    // Set by regress_suite_init: a bit for each hardware option whose parameter the RTL lacks, as an older copy may.
    uint32_t unsupported_options;
    bool lacks_folded_core;
} regress_options;

// An error means that the test could not be built or set up. After one, or after a hang, the rest are skipped.
typedef enum { REGRESS_SKIPPED, REGRESS_PASSED, REGRESS_FAILED, REGRESS_ERROR, REGRESS_STATUS_COUNT } regress_status;

// What was saved of a failure. Each text is empty if it does not apply.
typedef struct {
    dmnn_string_buffer shrunk_case; // the minimal failing case, and its error message
    dmnn_string_buffer net_path, patterns_path;
    wave_files waves;
    bool replays_with_check; // `dmnn check --seed power_up_seed` on those files fails too
    uint32_t power_up_seed;
    dmnn_core core;   // for its --tile
    dmnn_error error; // why a file is missing
} regress_saved_failure;

typedef struct regress_group regress_group;

typedef struct {
    const regress_group *group;
    uint32_t index; // in the group
    char name[32], summary[96];
    bool is_unsupported; // needs a hardware option or a core that the RTL lacks, and is left out of the suite
} regress_test;

typedef struct {
    regress_status status;
    double seconds;
    dmnn_error error;
    bool was_killed; // it hung or crashed
} regress_result;

typedef struct {
    regress_options options;
    dmnn_string_buffer rtl_directory; // absolute
    size_t test_count, unsupported_test_count;
    regress_test *tests;
    size_t saved_index; // of the test whose failure was saved, or SIZE_MAX
    // In memory that is shared with the tests' processes:
    regress_saved_failure *saved;
    regress_result *results;
} regress_suite;

// Selects the tests.
bool regress_suite_init(regress_suite *suite, const regress_options *options, dmnn_error *error);
void regress_suite_release(regress_suite *suite);

typedef void regress_result_callback(const regress_test *test, const regress_result *result);
// Runs the tests on every core, each in its own process, then shrinks and saves one failure. Calls `report_result`,
// unless it is NULL, for each test in order.
bool regress_run_suite(regress_suite *suite, regress_result_callback *report_result, const dmnn_progress *progress,
                       dmnn_error *error);
size_t regress_count_status(const regress_suite *suite, regress_status status);

// The shell command that repeats a failure.
dmnn_string_buffer regress_format_replay_command(const regress_suite *suite, size_t index);
// Without `include_results`, only the list of tests.
void regress_write_json(const regress_suite *suite, bool include_results, FILE *stream);
// Fails if regress_write_junit could not write `path`, or would replace a file of another kind.
bool regress_check_junit_path(const char *path, dmnn_error *error);
bool regress_write_junit(const regress_suite *suite, const char *path, dmnn_error *error);

#endif
