#include "serial_link.h"

#include "registers.h"

enum {
    BITS_PER_BYTE = 7, // of payload
    PAYLOAD_MASK = 0x7f,
    END_OF_FRAME = 0x80,
    CRC_BYTES = 3,
    CRC_BITS = BITS_PER_BYTE * CRC_BYTES,
    CRC_POLYNOMIAL = 0x102899,
    CRC_INITIAL = 0x100000,
    REQUEST_BYTES = 7 + CRC_BYTES,
    REPLY_BYTES = 5 + CRC_BYTES,
    SEQUENCE_MASK = 3,
    // The lowest bits of the fields above a payload's 32 bits of data.
    REQUEST_ADDRESS = 32,
    REQUEST_WRITE = 44,
    REQUEST_SEQUENCE = 45,
    REPLY_REFUSED = 32,
    REPLY_SEQUENCE = 33,
    MIN_CLOCKS_PER_BYTE = 9 * 4, // up to the stop bit, at the smallest CLOCKS_PER_BIT of dmnn_uart
};

// Over a whole frame, which ends with its CRC, the result is 0.
static uint32_t compute_crc(const uint8_t *bytes, uint32_t count) {
    uint32_t crc = CRC_INITIAL;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t bit = BITS_PER_BYTE; bit--;) {
            const bool feedback = (crc >> (CRC_BITS - 1) ^ (uint32_t)bytes[i] >> bit) & 1;
            crc = (crc << 1 ^ (feedback ? CRC_POLYNOMIAL : 0)) & ((1U << CRC_BITS) - 1);
        }
    return crc;
}

static void pack_bytes(uint64_t value, uint8_t *bytes, uint32_t count) {
    for (; count--; value >>= BITS_PER_BYTE)
        bytes[count] = value & PAYLOAD_MASK;
}

// Skips corrupted frames and the replies to earlier requests, until the timeout.
static dmnn_outcome receive_reply(const dmnn_serial_link *link, uint32_t *value) {
    dmnn_outcome failure = DMNN_TIMEOUT;
    uint8_t frame[REPLY_BYTES], byte;
    for (uint32_t length = 0; link->receive(link->context, &byte); length = byte & END_OF_FRAME ? 0 : length + 1) {
        failure = DMNN_CORRUPTED;
        if (length < REPLY_BYTES)
            frame[length] = byte;
        if (!(byte & END_OF_FRAME) || length + 1 != REPLY_BYTES || compute_crc(frame, REPLY_BYTES) != 0)
            continue;
        uint64_t payload = 0;
        for (uint32_t i = 0; i < REPLY_BYTES - CRC_BYTES; i++)
            payload = payload << BITS_PER_BYTE | frame[i];
        if (payload >> REPLY_SEQUENCE == link->sequence) {
            *value = (uint32_t)payload;
            return payload >> REPLY_REFUSED & 1 ? DMNN_REFUSED : DMNN_OKAY;
        }
    }
    return failure;
}

static bool is_answered(dmnn_outcome outcome) {
    return outcome == DMNN_OKAY || outcome == DMNN_REFUSED;
}

static dmnn_outcome exchange_frames(dmnn_serial_link *link, uint64_t request, uint32_t *value) {
    // A retry starts with a lone END_OF_FRAME, which flushes any partial frame from the bridge.
    uint8_t bytes[1 + REQUEST_BYTES], *frame = bytes + 1;
    bytes[0] = END_OF_FRAME;
    link->sequence = (link->sequence + 1) & SEQUENCE_MASK;
    pack_bytes((uint64_t)link->sequence << REQUEST_SEQUENCE | request, frame, REQUEST_BYTES - CRC_BYTES);
    pack_bytes(compute_crc(frame, REQUEST_BYTES - CRC_BYTES), frame + REQUEST_BYTES - CRC_BYTES, CRC_BYTES);
    frame[REQUEST_BYTES - 1] |= END_OF_FRAME;

    dmnn_outcome outcome = DMNN_TIMEOUT;
    for (uint32_t attempt = 0; attempt < DMNN_SERIAL_MAX_ATTEMPTS && !is_answered(outcome); attempt++) {
        const bool is_retry = attempt > 0;
        link->retry_count += is_retry;
        if (link->send(link->context, frame - is_retry, (size_t)REQUEST_BYTES + is_retry, attempt))
            outcome = receive_reply(link, value);
    }
    link->synchronized = is_answered(outcome);
    return outcome;
}

// The bridge could take a first request for a retry of its predecessor's last. A discarded read of ID goes before it.
static dmnn_outcome access_register(dmnn_serial_link *link, uint64_t request, uint32_t *value) {
    dmnn_outcome outcome = DMNN_OKAY;
    if (!link->synchronized)
        outcome = exchange_frames(link, (uint64_t)DMNN_REG_ID << REQUEST_ADDRESS, value);
    return is_answered(outcome) ? exchange_frames(link, request, value) : outcome;
}

static dmnn_outcome read_register(void *link, uint32_t address, uint32_t *value) {
    return access_register(link, (uint64_t)address << REQUEST_ADDRESS, value);
}

static dmnn_outcome write_register(void *link, uint32_t address, uint32_t value) {
    return access_register(link, UINT64_C(1) << REQUEST_WRITE | (uint64_t)address << REQUEST_ADDRESS | value, &value);
}

dmnn_port dmnn_serial_link_get_port(dmnn_serial_link *link) {
    return (dmnn_port){read_register, write_register, NULL, link, (REQUEST_BYTES + REPLY_BYTES) * MIN_CLOCKS_PER_BYTE};
}
