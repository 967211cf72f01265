// The FPGAs that synthesis targets, and the hardware that is built for one.
#ifndef DMNN_EXPORT_DEVICE_H
#define DMNN_EXPORT_DEVICE_H

#include "model/spec/image.h"

// The first DMNN_ICE40_COUNT are parts that nextpnr places. The others are families, for which Yosys counts cells.
typedef enum {
    DMNN_DEVICE_HX8K,
    DMNN_DEVICE_UP5K,
    DMNN_DEVICE_ECP5,
    DMNN_DEVICE_XC7,
    DMNN_DEVICE_COUNT
} dmnn_device_kind;
enum { DMNN_ICE40_COUNT = 2 };

typedef struct {
    size_t logic_cells, block_rams;
    size_t sprams; // single-port RAMs of 16,384 x 16 bits
} dmnn_resources;

typedef struct {
    const char *name, *title; // such as "up5k" and "iCE40 UP5K"
    // For an iCE40:
    dmnn_resources capacity;
    const char *package;
    const char *pin_file; // of its board, in an export
    bool has_axi_pins;    // the package has a pin for each bus signal
} dmnn_device;

extern const dmnn_device dmnn_devices[DMNN_DEVICE_COUNT];

typedef struct {
    const dmnn_image *image;   // its shape selects the core
    bool frozen;               // the weights are constants
    const char *rtl_directory; // an edited copy of rtl/, or NULL
    uint32_t device;           // a dmnn_device_kind
    bool on_board;             // behind the serial bridge, even if the package has pins for the bus
} dmnn_design;

static inline bool dmnn_design_has_serial_bridge(const dmnn_design *design) {
    return design->on_board || (design->device < DMNN_ICE40_COUNT && !dmnn_devices[design->device].has_axi_pins);
}

#endif
