// The `systemc` and `tlm` engines. SystemC elaborates once per process, so each runs in a server process,
// sim/systemc/server.cpp, at the other end of a socket.
#ifndef DMNN_ENGINES_SYSTEMC_CLIENT_H
#define DMNN_ENGINES_SYSTEMC_CLIENT_H

#include "model/util/string.h"
#include "sim/rtl.h"

// Both are dmnn_engine_factory functions, and `options` is a dmnn_rtl_options. With `probed` or `observe`, the pins of
// every SystemC clock are replayed here through a second model, which the observer sees and which must drive the same
// outputs.
dmnn_engine *dmnn_systemc_open(const dmnn_image *image, const void *options, dmnn_error *error);
// Has no pins and no Verilog: only `latency`, `poll` and `monitor` apply.
dmnn_engine *dmnn_tlm_open(const dmnn_image *image, const void *options, dmnn_error *error);

// The server gets three kinds of request, in this order: a dmnn_server_setup; the image's codes and seeds; and any
// number of batches, each a size_t of patterns and their inputs. It answers each with DMNN_SERVER_PINS and a
// dmnn_axi_pins for every clock after the reset, if traced, then DMNN_SERVER_REPLY and a dmnn_server_reply, then a
// successful batch's counts.
enum { DMNN_SERVER_PINS = 'p', DMNN_SERVER_REPLY = 'r' };

typedef struct {
    dmnn_shape shape;
    bool tlm, poll, traced;
    uint32_t seed, latency;
    dmnn_string_buffer directory; // empty for the installed RTL
    int log;                      // an inherited descriptor, or -1
    double mhz;
} dmnn_server_setup;

typedef struct {
    bool ok;
    dmnn_error error;
    dmnn_monitor monitor;
} dmnn_server_reply;

#endif
