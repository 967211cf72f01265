// Assertions for the cmocka tests.
#ifndef DMNN_SUPPORT_UNIT_H
#define DMNN_SUPPORT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "model/util/error.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// Both expect a dmnn_error named `error`. The abort is never reached; it tells the analyser so.
#define assert_ok(call) ((call) ? (void)0 : (print_error("%s\n", error.message), _fail(__FILE__, __LINE__), abort()))
#define assert_refused(call, text) \
    do { \
        assert_false(call); \
        if (!strstr(error.message, text)) \
            fail_msg("'%s' is not in: %s", text, error.message); \
    } while (0)

#define assert_near(actual, expected, tolerance) \
    do { \
        const double actual_value = (actual), expected_value = (expected); \
        if (!(actual_value >= expected_value - (tolerance) && actual_value <= expected_value + (tolerance))) \
            fail_msg("%s is %.12g, expected %.12g", #actual, actual_value, expected_value); \
    } while (0)

#endif
