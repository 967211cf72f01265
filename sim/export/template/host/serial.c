#include "serial.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

// The first attempt's timeout. It doubles with each retry.
#ifndef SERIAL_TIMEOUT_MS
#define SERIAL_TIMEOUT_MS 50
#endif

static int64_t get_time_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// False at the deadline, or if the device has failed.
static bool wait_for_event(const serial_device *device, short event) {
    struct pollfd request = {.fd = device->descriptor, .events = event};
    const int64_t remaining_ms = device->deadline_ms - get_time_ms();
    return remaining_ms > 0 && poll(&request, 1, (int)remaining_ms) == 1 && request.revents == event;
}

static bool send_bytes(void *context, const uint8_t *bytes, size_t count, uint32_t attempt) {
    serial_device *device = context;
    device->deadline_ms = get_time_ms() + ((int64_t)SERIAL_TIMEOUT_MS << attempt);
    return wait_for_event(device, POLLOUT) && write(device->descriptor, bytes, count) == (ssize_t)count;
}

static bool receive_byte(void *context, uint8_t *byte) {
    const serial_device *device = context;
    return wait_for_event(device, POLLIN) && read(device->descriptor, byte, 1) == 1;
}

static bool configure_terminal(int descriptor) {
    struct termios mode;
    if (tcgetattr(descriptor, &mode) != 0)
        return false;
    cfmakeraw(&mode);
    mode.c_cflag = (mode.c_cflag | CLOCAL | CREAD) & ~(tcflag_t)(CSTOPB | CRTSCTS);
    mode.c_iflag &= ~(tcflag_t)IXOFF;
    return cfsetspeed(&mode, B115200) == 0 && tcsetattr(descriptor, TCSANOW, &mode) == 0 &&
           tcflush(descriptor, TCIOFLUSH) == 0;
}

bool serial_open(serial_device *device, const char *path) {
    *device = (serial_device){.link = {.send = send_bytes, .receive = receive_byte, .context = device},
                              .descriptor = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK)};
    if (device->descriptor < 0)
        return false;
    if (configure_terminal(device->descriptor))
        return true;
    const int cause = errno;
    close(device->descriptor);
    errno = cause;
    return false;
}
