// The `rtl` engine: the Verilated coprocessor, clocked from C, through the bus and the driver.
#ifndef DMNN_RTL_H
#define DMNN_RTL_H

#include "model/engine/engine.h"
#include "sim/axi/master.h"
#include "sim/driver/image_loader.h"
#include "sim/driver/register_map.h"
#include "sim/monitor.h"
#include "sim/verilator/probe.h"
#include "sim/verilator/tile_probe.h"

typedef struct dmnn_rtl_engine dmnn_rtl_engine;

// Sees every clock after the first reset, just before its rising edge. Returning false ends the run with that error.
typedef bool dmnn_observer(void *context, const dmnn_rtl_engine *rtl, dmnn_error *error);

typedef struct {
    const char *directory;          // an edited copy of rtl/, or NULL
    bool probed;                    // needed for a batch's hidden counts, and for `probe`
    uint32_t seed;                  // of the registers' values at power-up
    uint32_t latency;               // idle clocks before each bus access
    bool poll;                      // the driver polls instead of waiting for the interrupt
    bool traced, quick_build;       // as in dmnn_model_options
    uint32_t depth;                 // the parameter DEPTH; 0 for its default
    const dmnn_image *frozen_image; // the weights to build in as constants, or NULL
    dmnn_monitor *monitor;          // restarted, and given every transaction; or NULL
    dmnn_observer *observe;
    void *context;
} dmnn_rtl_options;

// A dmnn_engine_factory; `options` is a dmnn_rtl_options, or NULL. Builds the shape if the cache lacks it.
dmnn_engine *dmnn_rtl_open(const dmnn_image *image, const void *options, dmnn_error *error);

// Roughly how long the engine takes to load a shape and run patterns. It is a formula, the same on every machine.
double dmnn_estimate_rtl_seconds(const dmnn_shape *shape, size_t patterns);

// For testbenches, which power up and load in separate steps.
struct dmnn_rtl_engine {
    dmnn_engine engine;
    dmnn_rtl_options options;
    dmnn_shape shape;
    const dmnn_shim *shim;
    dmnn_verilated_model *model;
    dmnn_probe *probe;           // of a probed parallel core,
    dmnn_tile_probe *tile_probe; // or of a probed folded one
    dmnn_axi_master bus;
    dmnn_driver driver;
    const dmnn_batch *batch; // the running batch, or NULL
    size_t iterations;       // pulses of new_iter in that batch, if probed
    size_t hidden_count;     // hidden counts that a folded core has produced in that batch
    bool stopped;            // by the observer or by Verilator; permanent
    dmnn_error reason;       // the cause of the stop
};

// Powered up and reset. Free it with dmnn_engine_close on its `engine`.
dmnn_rtl_engine *dmnn_rtl_new(const dmnn_shape *shape, const dmnn_rtl_options *options, dmnn_error *error);
bool dmnn_rtl_load(dmnn_rtl_engine *rtl, const dmnn_image *image, dmnn_error *error);

#endif
