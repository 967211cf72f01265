// Error reporting. A function that can fail returns false or NULL, sets its dmnn_error and releases what it allocated.
#ifndef DMNN_UTIL_ERROR_H
#define DMNN_UTIL_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    DMNN_ERROR_INPUT,    // invalid input, or a missing tool or resource: the command exits 2
    DMNN_ERROR_HARDWARE, // the design hung, stopped or gave a wrong response: the command exits 1
} dmnn_error_code;

typedef struct {
    char message[2048]; // location, cause and remedy
    dmnn_error_code code;
} dmnn_error;

// Sets the message, with code DMNN_ERROR_INPUT.
void dmnn_error_set(dmnn_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Prepends "context: " to the message, and keeps the code.
void dmnn_error_prefix(dmnn_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Expressions that set the error and evaluate to false: `return DMNN_FAIL(error, "%s: empty", path);`
#define DMNN_FAIL(...) (dmnn_error_set(__VA_ARGS__), dmnn_false())
#define DMNN_FAIL_WITH_PREFIX(...) (dmnn_error_prefix(__VA_ARGS__), dmnn_false())
#define DMNN_FAIL_HARDWARE(error, ...) \
    (dmnn_error_set(error, __VA_ARGS__), (error)->code = DMNN_ERROR_HARDWARE, dmnn_false())
static inline bool dmnn_false(void) {
    return false;
}

#endif
