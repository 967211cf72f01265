// The platform behind --engine systemc and --engine tlm: one host and one coprocessor. sim/engines/systemc_client.h has
// its protocol.
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <vector>

#include "sim/systemc/host.h"
#include "sim/systemc/rtl_coprocessor.h"
#include "sim/systemc/tlm_coprocessor.h"

extern "C" {
#include "sim/engines/systemc_client.h"
}

namespace {

class server {
public:
    explicit server(int socket) : in(fdopen(socket, "r")), out(fdopen(socket, "w")) {}

    bool run() {
        if (!in || !out || !receive(&setup, 1))
            return false;
        // Only clocks are reported, so the period is arbitrary; and no other process needs the host to yield.
        const sc_core::sc_time period(10, sc_core::SC_NS);
        tlm::tlm_global_quantum::instance().set(sc_core::sc_time(1, sc_core::SC_SEC));
        dmnn::host host("host", period, [this](dmnn::host &self) { serve(self), sc_core::sc_pause(); });
        sc_core::sc_signal<bool> irq("irq");
        try {
            create_coprocessor(period);
            host.latency = setup.latency;
            host.socket(coprocessor->socket);
            host.irq(irq);
            coprocessor->irq(irq);
            sc_core::sc_start();
        } catch (const sc_core::sc_report &report) {
            dmnn_error_set(&response.error, "%s", report.get_msg());
            if (strcmp(report.get_msg_type(), dmnn::hardware_report_type) == 0)
                response.error.code = DMNN_ERROR_HARDWARE;
            send_reply(false);
        }
        return true;
    }

private:
    void create_coprocessor(const sc_core::sc_time &period) {
        if (setup.tlm) {
            coprocessor = std::make_unique<dmnn::tlm_coprocessor>("tlm", setup.shape, period);
        } else {
            const dmnn::rtl_source source{*setup.directory.text ? setup.directory.text : nullptr, setup.seed};
            auto rtl = std::make_unique<dmnn::rtl_coprocessor>("rtl", setup.shape, period, source);
            if (setup.traced)
                rtl->core.on_clock = [this](const dmnn_axi_pins &pins) { send_pins(pins); };
            coprocessor = std::move(rtl);
        }
        coprocessor->monitor().log = setup.log < 0 ? nullptr : fdopen(setup.log, "w");
        coprocessor->monitor().mhz = setup.mhz;
    }

    // The client's model has had its own reset.
    void send_pins(const dmnn_axi_pins &pins) {
        if (coprocessor->monitor().decoder.edge_count < DMNN_AXI_RESET_CLOCKS)
            return;
        putc(DMNN_SERVER_PINS, out);
        send(&pins, 1);
    }

    void serve(dmnn::host &host) {
        dmnn_driver driver = host.driver(0, setup.poll ? dmnn::host::no_irq : 0);
        std::vector<int16_t> codes(dmnn_shape_get_synapse_count(&setup.shape));
        std::vector<uint16_t> seeds(dmnn_shape_get_seed_count(&setup.shape)), inputs, counts;
        const dmnn_image image = {setup.shape, codes.data(), seeds.data()};
        if (!send_reply(true) || !receive(codes.data(), codes.size()) || !receive(seeds.data(), seeds.size()) ||
            !sync_and_reply(host, dmnn_host_load(&driver, &image, &response.error)))
            return;
        for (size_t patterns = 0; receive(&patterns, 1);) {
            inputs.resize(patterns * driver.inputs);
            counts.resize(patterns * driver.outputs);
            const dmnn_batch batch = {patterns, inputs.data(), counts.data(), nullptr};
            if (!receive(inputs.data(), inputs.size()))
                return;
            coprocessor->prefetch(inputs.data(), patterns);
            if (sync_and_reply(host, dmnn_host_run(&driver, &batch, &response.error)))
                send(counts.data(), counts.size());
        }
    }

    bool sync_and_reply(dmnn::host &host, bool ok) {
        host.sync(); // the monitor may not have run yet at the last edge
        return send_reply(ok);
    }

    bool send_reply(bool ok) {
        if (coprocessor)
            response.monitor = coprocessor->monitor();
        FILE *log = response.monitor.log;
        if (log && (fflush(log) != 0 || ferror(log))) {
            ok = DMNN_FAIL(&response.error, "cannot write the log: %s", strerror(errno));
            response.monitor.statistics = {}; // tells the client to discard the log
        }
        response.ok = ok;
        putc(DMNN_SERVER_REPLY, out);
        send(&response, 1);
        return ok;
    }

    template <class T> void send(const T *items, size_t count) {
        fwrite(items, sizeof *items, count, out);
    }

    template <class T> bool receive(T *items, size_t count) {
        return fflush(out) == 0 && fread(items, sizeof *items, count, in) == count;
    }

    FILE *const in, *const out;
    dmnn_server_setup setup{};
    dmnn_server_reply response{};
    std::unique_ptr<dmnn::target> coprocessor;
};

} // namespace

int sc_main(int argc, char **argv) {
    sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING,
                                            sc_core::SC_DO_NOTHING); // the command reports violations
    if (argc == 2 && server(static_cast<int>(strtol(argv[1], nullptr, 10))).run())
        return 0;
    fputs("This program is started by dmnn; see dmnn run --help\n", stderr);
    return 2;
}

int main(int argc, char **argv) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    return sc_core::sc_elab_and_sim(argc, argv);
}
