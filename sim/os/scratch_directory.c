#include "sim/os/scratch_directory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/os/filesystem.h"

enum { MAX_REMOVAL_ATTEMPTS = 100 };

// The read returns when the parent closes the pipe or dies.
_Noreturn static void run_cleaner(const char *path, int pipe) {
    sigset_t all_signals;
    sigfillset(&all_signals);
    sigprocmask(SIG_BLOCK, &all_signals, NULL);
    dup2(pipe, STDIN_FILENO);
    closefrom(STDOUT_FILENO);
    char byte;
    while (read(STDIN_FILENO, &byte, 1) > 0)
        ;
    // A tool that outlives the parent may still be adding files.
    for (int attempt = 0; attempt < MAX_REMOVAL_ATTEMPTS && access(path, F_OK) == 0; attempt++)
        dmnn_remove_directory(path);
    _exit(0);
}

static bool start_cleaner(dmnn_scratch_directory *directory) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    const pid_t cleaner = fork();
    if (cleaner == 0)
        run_cleaner(directory->path.text, ends[0]);
    close(ends[0]);
    if (cleaner < 0) {
        close(ends[1]);
        return false;
    }
    setpgid(cleaner, cleaner); // so that it survives a SIGKILL to this process group
    directory->cleaner = cleaner;
    directory->pipe = ends[1];
    return true;
}

bool dmnn_scratch_directory_init(dmnn_scratch_directory *directory, dmnn_error *error) {
    *directory = (dmnn_scratch_directory){dmnn_string_format("%s/dmnn-XXXXXX", g_get_tmp_dir())};
    const bool created = mkdtemp(directory->path.text);
    if (created && start_cleaner(directory))
        return true;
    dmnn_error_set(error, "%s: cannot make a scratch directory: %s", g_get_tmp_dir(), strerror(errno));
    if (created)
        rmdir(directory->path.text);
    return false;
}

void dmnn_scratch_directory_release(dmnn_scratch_directory *directory) {
    if (!directory || !directory->cleaner)
        return;
    close(directory->pipe);
    TEMP_FAILURE_RETRY(waitpid(directory->cleaner, NULL, 0));
    directory->cleaner = 0;
}
