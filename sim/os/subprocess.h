// Child processes: finding a tool, running it, and reporting its failure.
#ifndef DMNN_OS_SUBPROCESS_H
#define DMNN_OS_SUBPROCESS_H

#include <sys/types.h>

#include "model/util/error.h"
#include "model/util/string.h"

// Searches the PATH for `name`. The error message for a missing tool names its Debian `package`. `path` may be NULL.
bool dmnn_find_tool(const char *name, const char *package, dmnn_string_buffer *path, dmnn_error *error);

// Starts argv[0], searched on the PATH, with stdin from /dev/null and with stdout and stderr redirected to `log_path`.
// `directory` becomes the child's working directory and TMPDIR. If `directory` or `log_path` is NULL, the child
// inherits the caller's. A relative `log_path` is relative to the caller's working directory.
bool dmnn_spawn_process(const char *const *argv, const char *directory, const char *log_path, pid_t *child,
                        dmnn_error *error);
// Waits for `child`. Unless its exit status is 0, fails with an excerpt of the log that starts at its first error.
bool dmnn_wait_process(pid_t child, const char *name, const char *log_path, dmnn_error *error);
// dmnn_spawn_process, then dmnn_wait_process.
bool dmnn_run_process(const char *const *argv, const char *directory, const char *log_path, dmnn_error *error);
// dmnn_run_process with the log in `directory`/log.
bool dmnn_run_process_in(const char *directory, const char *const *argv, dmnn_error *error);

// Runs a short command and returns its stdout without trailing white space, for g_free. Its stderr appears only in the
// error message, if the exit status is not 0.
char *dmnn_capture_stdout(const char *const *argv, dmnn_error *error);

// `argument` as a user would type it in a shell: quoted only if necessary. For g_free.
char *dmnn_quote_for_shell(const char *argument);

#endif
