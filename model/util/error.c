#include "model/util/error.h"

#include <stdarg.h>
#include <stdio.h>

void dmnn_error_set(dmnn_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = DMNN_ERROR_INPUT;
}

void dmnn_error_prefix(dmnn_error *error, const char *format, ...) {
    const dmnn_error cause = *error;
    dmnn_error context;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context.message, sizeof context.message, format, arguments);
    va_end(arguments);
    dmnn_error_set(error, "%s: %s", context.message, cause.message);
    error->code = cause.code;
}
