#include "sim/verilator/bit_planes.h"

#include <string.h>

// A wider vector would be split through memory on a baseline x86-64.
typedef uint32_t lane_vector __attribute__((vector_size(16)));

// The eight bits of each byte, one to a lane.
#define NIBBLE(n) \
    { (n) & 1, (n) >> 1 & 1, (n) >> 2 & 1, (n) >> 3 & 1 }
#define BYTE(n) \
    { NIBBLE(n), NIBBLE((n) >> 4) }
#define BYTES_4(n) BYTE(n), BYTE((n) + 1), BYTE((n) + 2), BYTE((n) + 3)
#define BYTES_16(n) BYTES_4(n), BYTES_4((n) + 4), BYTES_4((n) + 8), BYTES_4((n) + 12)
#define BYTES_64(n) BYTES_16(n), BYTES_16((n) + 16), BYTES_16((n) + 32), BYTES_16((n) + 48)
static const lane_vector byte_lanes[256][2] = {BYTES_64(0), BYTES_64(64), BYTES_64(128), BYTES_64(192)};

static uint32_t read_bit(const dmnn_bit_planes *planes, size_t bit) {
    return (uint32_t)planes->bytes[bit / 8] >> bit % 8 & 1U;
}

uint32_t dmnn_planes_read_lane(const dmnn_bit_planes *planes, uint32_t lane) {
    size_t bit = (size_t)(planes->plane_count - 1) * planes->lane_count + lane;
    uint32_t value = planes->is_signed ? -read_bit(planes, bit) : read_bit(planes, bit);
    for (uint32_t plane = planes->plane_count; --plane;)
        value = value << 1 | read_bit(planes, bit -= planes->lane_count);
    return value;
}

// Eight lanes at a time, from the top plane down. Precondition: every plane starts at a byte boundary.
static void unpack_bytes(const dmnn_bit_planes planes, uint32_t *values) {
    const size_t plane_size = planes.lane_count / 8;
    const uint8_t *top_plane = planes.bytes + (planes.plane_count - 1) * plane_size;
    for (size_t offset = 0; 8 * offset < planes.used_lane_count; offset++) {
        const uint8_t *byte = top_plane + offset;
        lane_vector low = byte_lanes[*byte][0], high = byte_lanes[*byte][1];
        if (planes.is_signed) {
            low = -low;
            high = -high;
        }
        for (uint32_t plane = planes.plane_count; --plane;) {
            byte -= plane_size;
            low = (low << 1) | byte_lanes[*byte][0];
            high = (high << 1) | byte_lanes[*byte][1];
        }
        memcpy(values + 8 * offset, &low, sizeof low);
        memcpy(values + 8 * offset + 4, &high, sizeof high);
    }
}

void dmnn_planes_unpack(const dmnn_bit_planes *planes, uint32_t *values) {
    if (planes->plane_count == 1 || planes->lane_count % 8 == 0)
        unpack_bytes(*planes, values);
    else
        for (uint32_t lane = 0; lane < planes->used_lane_count; lane++)
            values[lane] = dmnn_planes_read_lane(planes, lane);
}
