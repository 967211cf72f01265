// Warnings and the progress line, on standard error.
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "sim/cli/cli.h"

void cli_clear_progress(void) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

void cli_show_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    char line[80];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%s\033[K", line);
}

static void report_progress(void *context, const char *stage, size_t done, size_t total) {
    (void)context;
    if (!stage)
        cli_clear_progress();
    else if (total)
        cli_show_progress("%s: %zu of %zu", stage, done, total);
    else
        cli_show_progress("%s", stage);
}

const dmnn_progress cli_terminal_progress = {report_progress, NULL};

void cli_print_warning(const char *format, ...) {
    fflush(stdout);
    cli_clear_progress();
    va_list arguments;
    va_start(arguments, format);
    fputs("dmnn: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}
