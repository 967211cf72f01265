// Runs each test in its own process, because edited Verilog can loop for ever within one clock, or crash.
#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "sim/regress/test_group.h"

enum { SAVE_TIMEOUT_FACTOR = 4 };    // shrinking runs a test many times
enum { PENDING = 0, FINISHED = -1 }; // any other state of a test is its process ID

// The timer counts the child's own CPU time, so neither a compiler nor a busy machine makes it expire.
static pid_t fork_with_timeout(time_t seconds) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        omp_set_num_threads(1);
        dup2(STDERR_FILENO, STDOUT_FILENO); // for $display
        signal(SIGVTALRM, SIG_DFL);
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
    }
    return child;
}

static _Noreturn void exit_child(void) {
    fflush(stdout);
    _exit(0);
}

static pid_t start_test(const regress_suite *suite, size_t index) {
    const regress_test *test = &suite->tests[index];
    regress_result *result = &suite->results[index];
    result->seconds = -dmnn_get_monotonic_seconds();
    const pid_t child = fork_with_timeout(suite->options.timeout_seconds);
    if (child)
        return child;
    if (test->group->run_test(test, &suite->options, &result->error))
        result->status = REGRESS_PASSED;
    else
        result->status = result->error.code == DMNN_ERROR_HARDWARE ? REGRESS_FAILED : REGRESS_ERROR;
    exit_child();
}

static void record_exit(const regress_suite *suite, regress_result *result, int wait_status) {
    result->seconds += dmnn_get_monotonic_seconds();
    result->was_killed = result->status == REGRESS_SKIPPED;
    if (!result->was_killed)
        return;
    result->status = REGRESS_FAILED;
    if (WIFSIGNALED(wait_status) && WTERMSIG(wait_status) == SIGVTALRM)
        dmnn_error_set(&result->error, "hang: no end after %u s of CPU time (--timeout); look for an infinite loop",
                       suite->options.timeout_seconds);
    else
        dmnn_error_set(&result->error, "the simulation crashed: %s",
                       WIFSIGNALED(wait_status) ? strsignal(WTERMSIG(wait_status)) : "it called exit");
}

// The first pending test that would not only block on another test's build; `test_count` if there is none.
static size_t find_next_test(const regress_suite *suite, const pid_t *states, size_t index) {
    const regress_group *busy_group = NULL;
    for (; index < suite->test_count; index++) {
        const regress_group *group = suite->tests[index].group;
        if (states[index] == PENDING && group != busy_group)
            break;
        if (states[index] > 0 && group->shares_builds)
            busy_group = group;
    }
    return index;
}

// Returns the index of a test whose process has ended; `test_count` for another child.
static size_t wait_for_test(const regress_suite *suite, pid_t *states, size_t first_index) {
    int wait_status;
    const pid_t child = wait(&wait_status);
    for (size_t i = first_index; child > 0 && i < suite->test_count; i++)
        if (states[i] == child) {
            record_exit(suite, &suite->results[i], wait_status);
            states[i] = FINISHED;
            return i;
        }
    return suite->test_count;
}

static bool run_tests(regress_suite *suite, pid_t *states, regress_result_callback *report_result,
                      const dmnn_progress *progress, dmnn_error *error) {
    bool ok = true, is_stopping = false;
    for (size_t reported_count = 0, running_count = 0; reported_count < suite->test_count;) {
        const size_t next = find_next_test(suite, states, reported_count);
        if (next < suite->test_count && is_stopping) {
            states[next] = FINISHED;
        } else if (next < suite->test_count && running_count < (size_t)omp_get_max_threads()) {
            states[next] = start_test(suite, next); // a failed fork returns FINISHED
            ok = states[next] != FINISHED || DMNN_FAIL(error, "cannot start a test's process: %s", strerror(errno));
            running_count += ok;
            is_stopping = !ok;
        } else {
            dmnn_progress_report(progress, "building and running tests", reported_count, suite->test_count);
            const size_t index = wait_for_test(suite, states, reported_count);
            dmnn_progress_end(progress);
            if (index < suite->test_count) {
                is_stopping |= suite->results[index].was_killed || suite->results[index].status == REGRESS_ERROR;
                running_count--;
            }
        }
        for (; reported_count < suite->test_count && states[reported_count] == FINISHED; reported_count++)
            if (report_result)
                report_result(&suite->tests[reported_count], &suite->results[reported_count]);
    }
    return ok;
}

// The first failure of the group "random", whose cases shrink furthest, or else the first that can be saved.
static size_t choose_failure_to_save(const regress_suite *suite) {
    size_t index = SIZE_MAX;
    for (size_t i = 0; i < suite->test_count; i++) {
        const regress_group *group = suite->tests[i].group;
        if (suite->results[i].status == REGRESS_FAILED && !suite->results[i].was_killed && group->save_failure &&
            (index == SIZE_MAX || (group == &regress_random_group && group != suite->tests[index].group)))
            index = i;
    }
    return index;
}

static void save_failure(const regress_suite *suite, const dmnn_progress *progress) {
    const regress_test *test = &suite->tests[suite->saved_index];
    dmnn_progress_report(progress, dmnn_string_format("shrinking and saving %s", test->name).text, 0, 0);
    const pid_t child = fork_with_timeout((time_t)suite->options.timeout_seconds * SAVE_TIMEOUT_FACTOR);
    if (child == 0) {
        dmnn_error error = {.message = "the failure did not recur"};
        if (!test->group->save_failure(test, &suite->options, suite->saved, &error))
            suite->saved->error = error;
        exit_child();
    }
    int wait_status = -1;
    if (child > 0)
        waitpid(child, &wait_status, 0);
    if (wait_status)
        dmnn_error_set(&suite->saved->error, "the simulation hung or crashed");
    dmnn_progress_end(progress);
}

bool regress_run_suite(regress_suite *suite, regress_result_callback *report_result, const dmnn_progress *progress,
                       dmnn_error *error) {
    pid_t *states = dmnn_calloc(suite->test_count, sizeof *states, error);
    const bool ok = states && run_tests(suite, states, report_result, progress, error);
    free(states);
    if (ok && !regress_count_status(suite, REGRESS_ERROR))
        suite->saved_index = choose_failure_to_save(suite);
    if (suite->saved_index != SIZE_MAX)
        save_failure(suite, progress);
    return ok;
}
