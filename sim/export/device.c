#include "sim/export/device.h"

const dmnn_device dmnn_devices[DMNN_DEVICE_COUNT] = {
    [DMNN_DEVICE_HX8K] = {"hx8k", "iCE40 HX8K", {7680, 32, 0}, "ct256", "ice40/hx8k_breakout.pcf", true},
    [DMNN_DEVICE_UP5K] = {"up5k", "iCE40 UP5K", {5280, 30, 4}, "sg48", "ice40/icebreaker.pcf", false},
    [DMNN_DEVICE_ECP5] = {"ecp5", "Lattice ECP5"},
    [DMNN_DEVICE_XC7] = {"xc7", "Xilinx 7 series"},
};
