// The host's end of the protocol of dmnn_serial_bridge.v, which defines the frames: a dmnn_port over a byte stream that
// may drop, add or change bytes. Freestanding.
#ifndef DMNN_SERIAL_LINK_H
#define DMNN_SERIAL_LINK_H

#include "driver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    DMNN_SERIAL_MAX_ATTEMPTS = 7,
    DMNN_SERIAL_ACCESS_RATE = 115200 / 10 / 18, // per second at most: 18 bytes each, at 115,200 baud
};

// Set the first three fields, and zero the rest.
typedef struct {
    // Starts the timeout of attempt number `attempt`, from 0, and sends the bytes within it. False on failure.
    bool (*send)(void *context, const uint8_t *bytes, size_t count, uint32_t attempt);
    // The next byte. False once that timeout has expired, even if bytes keep arriving.
    bool (*receive)(void *context, uint8_t *byte);
    void *context;
    uint32_t retry_count; // requests sent again so far
    uint32_t sequence;    // of the last request
    bool synchronized;    // the bridge has seen `sequence`
} dmnn_serial_link;

// An access that gets no valid reply in DMNN_SERIAL_MAX_ATTEMPTS gives DMNN_TIMEOUT, or DMNN_CORRUPTED if bytes
// arrived.
dmnn_port dmnn_serial_link_get_port(dmnn_serial_link *link);

#ifdef __cplusplus
}
#endif

#endif
