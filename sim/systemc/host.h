// A host: one thread that runs a program against the C driver, through a TLM-2.0 socket and interrupt lines.
// It runs ahead of the kernel's time as far as the global quantum allows.
#ifndef DMNN_SYSTEMC_HOST_H
#define DMNN_SYSTEMC_HOST_H

#include <deque>
#include <functional>
#include <tlm>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/tlm_quantumkeeper.h>

#include "sim/systemc/library.h"

namespace dmnn {

class host : public sc_core::sc_module {
public:
    static constexpr int no_irq = -1;

    tlm_utils::simple_initiator_socket<host> socket{"socket"};
    sc_core::sc_port<sc_core::sc_signal_in_if<bool>, 0, sc_core::SC_ZERO_OR_MORE_BOUND> irq{"irq"};
    uint32_t latency = 0; // idle clocks before each access

    SC_HAS_PROCESS(host);

    host(const sc_core::sc_module_name &name, const sc_core::sc_time &clock_period,
         std::function<void(host &)> host_program)
        : sc_module(name), period(clock_period), program(std::move(host_program)) {
        SC_THREAD(run);
    }

    // A driver for the coprocessor at `base`, whose interrupt is irq[line]. With no_irq it polls.
    dmnn_driver driver(uint64_t base, int line) {
        dmnn_driver result{};
        result.port = {read, write, line == no_irq ? nullptr : wait_for_irq,
                       &devices.emplace_back(device{*this, base, line})};
        return result;
    }

    // Lets the kernel's time catch up with the host's.
    void sync() {
        keeper.sync();
    }

private:
    struct device {
        host &owner;
        uint64_t base;
        int line;
    };

    void run() {
        keeper.reset();
        keeper.inc(period); // edge 1 ends the reset
        program(*this);
    }

    dmnn_outcome transport(tlm::tlm_command command, uint64_t address, uint32_t *word) {
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(reinterpret_cast<unsigned char *>(word));
        payload.set_data_length(sizeof *word);
        payload.set_streaming_width(sizeof *word);
        payload.set_dmi_allowed(false);
        payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
        sc_core::sc_time delay = keeper.get_local_time() + clocks_to_time(latency, period);
        socket->b_transport(payload, delay);
        keeper.set_and_sync(delay);
        return payload.is_response_ok() ? DMNN_OKAY : DMNN_REFUSED;
    }

    static dmnn_outcome read(void *context, uint32_t address, uint32_t *value) {
        const device &target = *static_cast<device *>(context);
        return target.owner.transport(tlm::TLM_READ_COMMAND, target.base + address, value);
    }

    static dmnn_outcome write(void *context, uint32_t address, uint32_t value) {
        const device &target = *static_cast<device *>(context);
        return target.owner.transport(tlm::TLM_WRITE_COMMAND, target.base + address, &value);
    }

    static dmnn_outcome wait_for_irq(void *context, uint32_t clocks) {
        const device &target = *static_cast<device *>(context);
        host &self = target.owner;
        const sc_core::sc_signal_in_if<bool> &line = *self.irq[target.line];
        self.sync();
        if (!line.read())
            sc_core::wait(clocks_to_time(clocks, self.period), line.posedge_event());
        self.keeper.inc(self.period); // a flip-flop sees the line on the next edge
        return line.read() ? DMNN_OKAY : DMNN_TIMEOUT;
    }

    const sc_core::sc_time period;
    const std::function<void(host &)> program;
    std::deque<device> devices;
    tlm::tlm_generic_payload payload;
    tlm_utils::tlm_quantumkeeper keeper;
};

} // namespace dmnn

#endif
