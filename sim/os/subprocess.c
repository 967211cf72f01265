#include "sim/os/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/os/filesystem.h"

enum { MAX_EXCERPT_LENGTH = 1200 };

bool dmnn_find_tool(const char *name, const char *package, dmnn_string_buffer *path, dmnn_error *error) {
    g_autofree char *found = g_find_program_in_path(name);
    if (found && path)
        *path = dmnn_string_format("%s", found);
    return found || DMNN_FAIL(error, "%s not found; install it with: sudo apt-get install %s", name, package);
}

// The spawn functions take argv without const, but do not modify it.
static char **remove_const(const char *const *argv) {
    char **result;
    memcpy(&result, &argv, sizeof result);
    return result;
}

// Uses posix_spawn because g_spawn_async restores SIGHUP's default action, which would end a long build under nohup.
bool dmnn_spawn_process(const char *const *argv, const char *directory, const char *log_path, pid_t *child,
                        dmnn_error *error) {
    g_auto(GStrv) environment = g_get_environ();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (log_path) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    if (directory) {
        posix_spawn_file_actions_addchdir_np(&actions, directory);
        // Yosys and xvfb-run pass TMPDIR to a shell unquoted, and a killed tool leaves its files there.
        environment = g_environ_setenv(environment, "TMPDIR", ".", true);
    }
    const int cause = posix_spawnp(child, argv[0], &actions, NULL, remove_const(argv), environment);
    posix_spawn_file_actions_destroy(&actions);
    return cause == 0 || DMNN_FAIL(error, "cannot start %s: %s", argv[0], strerror(cause));
}

// The start of the first line that mentions an error, or else of the last lines of `log`.
static const char *find_excerpt(const char *log) {
    const size_t length = strlen(log);
    if (length <= MAX_EXCERPT_LENGTH)
        return log;
    const char *start = strcasestr(log, "error");
    if (!start)
        start = log + length - MAX_EXCERPT_LENGTH;
    while (start > log && start[-1] != '\n')
        start--;
    return start;
}

// `log` may be NULL.
static bool fail_with_log(const char *name, int wait_status, char *log, dmnn_error *error) {
    const bool signaled = WIFSIGNALED(wait_status);
    const char *excerpt = log ? find_excerpt(g_strchomp(log)) : "";
    return DMNN_FAIL(error, "%s failed%s%s%s%.*s", name, signaled ? ": " : "",
                     signaled ? strsignal(WTERMSIG(wait_status)) : "", *excerpt ? ":\n" : "", MAX_EXCERPT_LENGTH,
                     excerpt);
}

bool dmnn_wait_process(pid_t child, const char *name, const char *log_path, dmnn_error *error) {
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return DMNN_FAIL(error, "cannot wait for %s: %s", name, strerror(errno));
    if (status == 0)
        return true;
    g_autofree char *log = NULL;
    if (log_path)
        g_file_get_contents(log_path, &log, NULL, NULL);
    return fail_with_log(name, status, log, error);
}

bool dmnn_run_process(const char *const *argv, const char *directory, const char *log_path, dmnn_error *error) {
    pid_t child;
    return dmnn_spawn_process(argv, directory, log_path, &child, error) &&
           dmnn_wait_process(child, argv[0], log_path, error);
}

bool dmnn_run_process_in(const char *directory, const char *const *argv, dmnn_error *error) {
    return dmnn_run_process(argv, directory, dmnn_string_format("%s/log", directory).text, error);
}

char *dmnn_capture_stdout(const char *const *argv, dmnn_error *error) {
    g_autofree char *output = NULL, *log = NULL;
    GError *cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, remove_const(argv), NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &log, &status, &cause))
        dmnn_fail_with_gerror(error, cause);
    else if (status != 0)
        fail_with_log(argv[0], status, log, error);
    else
        return g_strchomp(g_steal_pointer(&output));
    return NULL;
}

char *dmnn_quote_for_shell(const char *argument) {
    const bool is_plain = *argument && !argument[strspn(argument, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./_")];
    return is_plain ? g_strdup(argument) : g_shell_quote(argument);
}
