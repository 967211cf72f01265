#include "sim/rtl.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "sim/driver/timing.h"
#include "sim/verilator/model_builder.h"

static bool clock_model(void *context, dmnn_axi_pins *pins) {
    dmnn_rtl_engine *rtl = context;
    if (rtl->stopped)
        return false;
    if (!rtl->shim->clock(rtl->model, pins)) {
        rtl->stopped = true;
        return DMNN_FAIL_HARDWARE(&rtl->reason, "the simulation stopped: %s", rtl->shim->get_error(rtl->model));
    }
    dmnn_monitor *monitor = rtl->options.monitor;
    dmnn_axi_transaction completed[2];
    for (uint32_t i = 0, count = monitor ? dmnn_monitor_decode(monitor, pins, completed) : 0; i < count; i++)
        dmnn_monitor_record_transaction(monitor, &completed[i]);
    return true;
}

static void collect_hidden_counts(const dmnn_rtl_engine *rtl) {
    for (uint32_t layer = 1; layer < rtl->shape.layers; layer++) {
        uint16_t *counts = dmnn_batch_get_counts(rtl->batch, &rtl->shape, rtl->iterations - layer, layer);
        for (uint32_t neuron = 0; counts && neuron < rtl->shape.size[layer]; neuron++)
            counts[neuron] = (uint16_t)dmnn_probe_read(rtl->probe, DMNN_BUFFER, layer, neuron);
    }
}

// A folded core produces the hidden counts in the order in which a batch stores them.
static void collect_folded_hidden_count(dmnn_rtl_engine *rtl) {
    const dmnn_tile_probe *probe = rtl->tile_probe;
    if (dmnn_tile_probe_read(probe, DMNN_TILE_OUTPUT_VALID, 0) && !dmnn_tile_probe_read(probe, DMNN_TILE_POOL, 0) &&
        !dmnn_tile_probe_read(probe, DMNN_TILE_LAST_LAYER, 0) &&
        rtl->hidden_count < rtl->batch->patterns * dmnn_shape_get_hidden_count(&rtl->shape))
        rtl->batch->hidden[rtl->hidden_count++] = (uint16_t)dmnn_tile_probe_read(probe, DMNN_TILE_OUTPUT_VALUE, 0);
}

static bool clock_observed_model(void *context, dmnn_axi_pins *pins) {
    dmnn_rtl_engine *rtl = context;
    if (rtl->options.observe && !rtl->stopped) {
        rtl->shim->read_outputs(rtl->model, pins);
        rtl->stopped = !rtl->options.observe(rtl->options.context, rtl, &rtl->reason);
    }
    if (rtl->tile_probe && rtl->batch && rtl->batch->hidden)
        collect_folded_hidden_count(rtl);
    const bool new_iter = rtl->batch && rtl->probe && dmnn_probe_read(rtl->probe, DMNN_NEW_ITER, 0, 0);
    if (!clock_model(rtl, pins))
        return false;
    if (new_iter)
        collect_hidden_counts(rtl);
    rtl->iterations += new_iter;
    return true;
}

// Updates the totals. The driver sees a stopped simulation as a timeout, so the cause of the stop replaces its error.
static bool finish_operation(dmnn_rtl_engine *rtl, double start_time, bool ok, dmnn_error *error) {
    rtl->engine.clocks = rtl->bus.clocks;
    rtl->engine.seconds += dmnn_get_monotonic_seconds() - start_time;
    if (!ok && rtl->stopped)
        *error = rtl->reason;
    return ok;
}

bool dmnn_rtl_load(dmnn_rtl_engine *rtl, const dmnn_image *image, dmnn_error *error) {
    const double start_time = dmnn_get_monotonic_seconds();
    if (dmnn_shape_is_folded(&rtl->shape)) // whose topology is part of the download
        rtl->shape = image->shape;
    return finish_operation(rtl, start_time, dmnn_host_load(&rtl->driver, image, error), error);
}

static bool run_batch(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error) {
    dmnn_rtl_engine *rtl = (dmnn_rtl_engine *)engine;
    if (batch->hidden && !rtl->options.probed)
        return DMNN_FAIL(error, "hidden counts do not reach the bus; they need a probed model");
    const double start_time = dmnn_get_monotonic_seconds();
    rtl->batch = batch;
    rtl->iterations = rtl->hidden_count = 0;
    const bool ok = dmnn_host_run(&rtl->driver, batch, error);
    rtl->batch = NULL;
    return finish_operation(rtl, start_time, ok, error);
}

static void close_engine(dmnn_engine *engine) {
    dmnn_rtl_engine *rtl = (dmnn_rtl_engine *)engine;
    if (rtl->model)
        rtl->shim->destroy(rtl->model);
    free(rtl->probe);
    free(rtl->tile_probe);
    free(rtl);
}

static bool power_up(dmnn_rtl_engine *rtl, dmnn_error *error) {
    const dmnn_rtl_options *options = &rtl->options;
    const dmnn_model_options build = {.rtl_directory = options->directory,
                                      .probed = options->probed,
                                      .traced = options->traced,
                                      .quick_build = options->quick_build,
                                      .depth = options->depth,
                                      .frozen_image = options->frozen_image};
    if (!(rtl->shim = dmnn_verilate(&rtl->shape, &build, error)))
        return false;
    if (!(rtl->model = rtl->shim->create(options->seed)))
        return DMNN_FAIL(error, "out of memory for the Verilated model");
    if (options->probed && dmnn_shape_is_folded(&rtl->shape))
        rtl->tile_probe = dmnn_tile_probe_new(rtl->shim, rtl->model, &rtl->shape, error);
    else if (options->probed)
        rtl->probe = dmnn_probe_new(rtl->shim, rtl->model, &rtl->shape, error);
    if (options->probed && !rtl->probe && !rtl->tile_probe)
        return false;
    rtl->bus = (dmnn_axi_master){.clock = clock_model, .context = rtl, .latency = options->latency};
    rtl->driver.port = dmnn_axi_master_get_port(&rtl->bus);
    if (options->monitor)
        dmnn_monitor_start(options->monitor, &rtl->shape);
    if (options->poll)
        rtl->driver.port.wait = NULL;
    if (!dmnn_axi_master_reset(&rtl->bus))
        return DMNN_FAIL_HARDWARE(error, "%s", rtl->reason.message);
    rtl->bus.clocks--; // the edge in reset is number 0
    if (options->probed || options->observe)
        rtl->bus.clock = clock_observed_model;
    return true;
}

dmnn_rtl_engine *dmnn_rtl_new(const dmnn_shape *shape, const dmnn_rtl_options *options, dmnn_error *error) {
    dmnn_rtl_engine *rtl = dmnn_calloc(1, sizeof *rtl, error);
    if (!rtl)
        return NULL;
    rtl->engine = (dmnn_engine){.run = run_batch, .close = close_engine};
    rtl->shape = *shape;
    if (options)
        rtl->options = *options;
    if (power_up(rtl, error))
        return rtl;
    close_engine(&rtl->engine);
    return NULL;
}

dmnn_engine *dmnn_rtl_open(const dmnn_image *image, const void *options, dmnn_error *error) {
    dmnn_rtl_engine *rtl = dmnn_rtl_new(&image->shape, options, error);
    if (rtl && dmnn_rtl_load(rtl, image, error))
        return &rtl->engine;
    dmnn_engine_close(rtl ? &rtl->engine : NULL);
    return NULL;
}

double dmnn_estimate_rtl_seconds(const dmnn_shape *shape, size_t patterns) {
    const uint32_t *capacity = shape->core.capacity;
    const bool folded = dmnn_shape_is_folded(shape);
    const double synapses =
        folded ? 16.0 * capacity[DMNN_CAPACITY_ROWS] * capacity[DMNN_CAPACITY_COLUMNS] // in narrow planes
               : (double)dmnn_shape_get_synapse_count(shape);
    const double clock_seconds = (100 + 0.03 * synapses * shape->bits) * 1e-9;
    const double run_clocks = folded ? (double)patterns * (double)dmnn_count_folded_clocks(shape)
                                     : (double)(patterns + shape->layers) * dmnn_get_clocks_per_pattern(shape);
    // During the download of a large layer, its clock is gated.
    return DMNN_CLOCKS_PER_ACCESS * (double)dmnn_get_load_word_count(shape) * fmin(clock_seconds, 1e-6) +
           run_clocks * clock_seconds;
}
