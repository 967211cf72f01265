// Reads numbers from a Verilog variable that holds them as bit planes (rtl/dmnn_planes.vh).
#ifndef DMNN_VERILATOR_BIT_PLANES_H
#define DMNN_VERILATOR_BIT_PLANES_H

#include <stdbool.h>
#include <stdint.h>

// Bit b of lane i is bit b * lane_count + i. A number of more than 32 planes is read modulo 2^32.
typedef struct {
    const uint8_t *bytes;
    uint32_t plane_count, lane_count;
    uint32_t used_lane_count; // the others are padding
    bool is_signed;
} dmnn_bit_planes;

uint32_t dmnn_planes_read_lane(const dmnn_bit_planes *planes, uint32_t lane);
// Reads all used lanes, many times faster than one by one. `values` must have DMNN_UNPACK_SLACK further elements.
void dmnn_planes_unpack(const dmnn_bit_planes *planes, uint32_t *values);
enum { DMNN_UNPACK_SLACK = 7 };

#endif
