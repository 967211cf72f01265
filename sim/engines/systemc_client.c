#include "sim/engines/systemc_client.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model/util/alloc.h"
#include "model/util/clock.h"
#include "sim/os/filesystem.h"
#include "sim/os/subprocess.h"

typedef struct {
    dmnn_engine engine;
    dmnn_shape shape;
    dmnn_monitor *monitor;
    dmnn_rtl_engine *replay; // or NULL
    FILE *server;            // read through this, and written through its descriptor
    pid_t child;
} systemc_client;

// Waits for the server, which exits when its socket closes.
static bool wait_for_server(systemc_client *self, dmnn_error *error) {
    const pid_t child = self->child;
    self->child = 0;
    if (self->server)
        shutdown(fileno(self->server), SHUT_RDWR); // reaches the server even if other children inherited its end
    return !child || dmnn_wait_process(child, "the SystemC server", NULL, error);
}

static bool report_lost_server(systemc_client *self, dmnn_error *error) {
    return wait_for_server(self, error) && DMNN_FAIL(error, "the SystemC server exited before it replied");
}

static bool send_all(systemc_client *self, const void *bytes, size_t size, dmnn_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent = send(fileno(self->server), (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return report_lost_server(self, error);
        done += sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

static bool receive_all(systemc_client *self, void *bytes, size_t size, dmnn_error *error) {
    return fread(bytes, 1, size, self->server) == size || report_lost_server(self, error);
}

static bool replay_clock(systemc_client *self, dmnn_error *error) {
    dmnn_axi_master *bus = &self->replay->bus;
    dmnn_axi_pins server_pins;
    if (!receive_all(self, &server_pins, sizeof server_pins, error))
        return false;
    bus->pins = server_pins;
    if (!dmnn_axi_master_clock(bus)) {
        *error = self->replay->reason;
        return false;
    }
    return dmnn_axi_outputs_equal(&server_pins, &bus->pins) ||
           DMNN_FAIL_HARDWARE(error, "clock %" PRIu64 ": the RTL's outputs in SystemC differ from those of the replay",
                              bus->clocks);
}

static bool receive_reply(systemc_client *self, dmnn_error *error) {
    while (getc(self->server) == DMNN_SERVER_PINS)
        if (!replay_clock(self, error))
            return false;
    dmnn_server_reply reply;
    if (!receive_all(self, &reply, sizeof reply, error))
        return false;
    self->engine.clocks = reply.monitor.statistics.total;
    if (self->monitor) {
        reply.monitor.log = self->monitor->log;
        *self->monitor = reply.monitor;
    }
    if (!reply.ok)
        *error = reply.error;
    return reply.ok;
}

static bool run_batch(dmnn_engine *engine, const dmnn_batch *batch, dmnn_error *error) {
    systemc_client *self = (systemc_client *)engine;
    if (batch->hidden && !(self->replay && self->replay->probe))
        return DMNN_FAIL(error, "hidden counts do not reach the bus; they need a probed model");
    const double start_time = dmnn_get_monotonic_seconds();
    const size_t column_size = batch->patterns * sizeof(uint16_t);
    if (self->replay) {
        self->replay->batch = batch;
        self->replay->iterations = 0;
    }
    const bool ok = send_all(self, &batch->patterns, sizeof batch->patterns, error) &&
                    send_all(self, batch->inputs, column_size * self->shape.size[0], error) &&
                    receive_reply(self, error) &&
                    receive_all(self, batch->counts, column_size * dmnn_outputs(&self->shape), error);
    engine->seconds += dmnn_get_monotonic_seconds() - start_time;
    return ok;
}

static void close_engine(dmnn_engine *engine) {
    systemc_client *self = (systemc_client *)engine;
    dmnn_error already_reported;
    wait_for_server(self, &already_reported);
    if (self->server)
        fclose(self->server);
    if (self->replay)
        dmnn_engine_close(&self->replay->engine);
    free(self);
}

static bool start_server(systemc_client *self, dmnn_error *error) {
    dmnn_string_buffer program;
    if (!dmnn_get_share_path("../../libexec/dmnn/systemc", &program, error))
        return false;
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return DMNN_FAIL(error, "cannot reach the SystemC server: %s", strerror(errno));
    const int inherited = dup(sockets[1]);
    const dmnn_string_buffer number = dmnn_string_format("%d", inherited);
    const bool ok =
        ((self->server = fdopen(sockets[0], "r")) || report_lost_server(self, error)) &&
        dmnn_spawn_process((const char *[]){program.text, number.text, NULL}, NULL, NULL, &self->child, error);
    close(inherited);
    close(sockets[1]);
    return ok;
}

static bool send_setup(systemc_client *self, const dmnn_rtl_options *options, bool tlm, dmnn_error *error) {
    if (options->probed || options->observe) {
        dmnn_rtl_options local = *options;
        local.monitor = NULL;
        if (!(self->replay = dmnn_rtl_new(&self->shape, &local, error)))
            return false;
    }
    const dmnn_monitor *monitor = options->monitor;
    const dmnn_server_setup setup = {.shape = self->shape,
                                     .tlm = tlm,
                                     .poll = options->poll,
                                     .traced = self->replay,
                                     .seed = options->seed,
                                     .latency = options->latency,
                                     .directory =
                                         dmnn_string_format("%s", options->directory ? options->directory : ""),
                                     .log = monitor && monitor->log ? dup(fileno(monitor->log)) : -1,
                                     .mhz = monitor ? monitor->mhz : 0};
    const bool ok = start_server(self, error);
    if (setup.log >= 0)
        close(setup.log);
    return ok && send_all(self, &setup, sizeof setup, error) && receive_reply(self, error);
}

static bool send_image(systemc_client *self, const dmnn_image *image, dmnn_error *error) {
    const double start_time = dmnn_get_monotonic_seconds();
    const bool ok =
        send_all(self, image->codes, dmnn_shape_get_synapse_count(&self->shape) * sizeof *image->codes, error) &&
        send_all(self, image->seeds, dmnn_shape_get_seed_count(&self->shape) * sizeof *image->seeds, error) &&
        receive_reply(self, error);
    self->engine.seconds = dmnn_get_monotonic_seconds() - start_time;
    return ok;
}

static dmnn_engine *open_client(const dmnn_image *image, const dmnn_rtl_options *options, bool tlm, dmnn_error *error) {
    if (options->depth || options->frozen_image) {
        dmnn_error_set(error, "the SystemC and TLM coprocessors have the default DEPTH and loadable weights");
        return NULL;
    }
    systemc_client *self = dmnn_calloc(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self =
        (systemc_client){{.run = run_batch, .close = close_engine}, .shape = image->shape, .monitor = options->monitor};
    if (send_setup(self, options, tlm, error) && send_image(self, image, error))
        return &self->engine;
    close_engine(&self->engine);
    return NULL;
}

dmnn_engine *dmnn_systemc_open(const dmnn_image *image, const void *options, dmnn_error *error) {
    return open_client(image, options, false, error);
}

dmnn_engine *dmnn_tlm_open(const dmnn_image *image, const void *options, dmnn_error *error) {
    const dmnn_rtl_options *bus = options;
    if (!bus->directory && !bus->probed && !bus->observe)
        return open_client(image, bus, true, error);
    dmnn_error_set(error, "the TLM target has no Verilog to replace or to observe");
    return NULL;
}
