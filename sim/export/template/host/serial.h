// The byte stream of a dmnn_serial_link, on a POSIX terminal.
#ifndef SERIAL_H
#define SERIAL_H

#include "serial_link.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    dmnn_serial_link link;
    int descriptor;
    int64_t deadline_ms; // of the current attempt, on the monotonic clock
} serial_device;

// False, with errno set, on failure. `device` must not move afterwards.
bool serial_open(serial_device *device, const char *path);

#ifdef __cplusplus
}
#endif

#endif
