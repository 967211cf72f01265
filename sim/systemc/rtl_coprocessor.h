// The RTL behind the socket of tlm_coprocessor: a clock, a transactor and the pin-level module, joined by signals.
// Its b_transport waits, and its clock never stops.
#ifndef DMNN_SYSTEMC_RTL_COPROCESSOR_H
#define DMNN_SYSTEMC_RTL_COPROCESSOR_H

#include "sim/systemc/pin_coprocessor.h"
#include "sim/systemc/target.h"
#include "sim/systemc/transactor.h"

namespace dmnn {

// Rising edges alone, which is all that the design uses: one timed event a clock, where an sc_clock costs the kernel
// two and two updates. The level never changes.
class clock_generator : public sc_core::sc_module {
public:
    struct : sc_core::sc_signal<bool> {
        sc_core::sc_event rising;
        const sc_core::sc_event &posedge_event() const override {
            return rising;
        }
    } edge;

    SC_HAS_PROCESS(clock_generator);

    clock_generator(const sc_core::sc_module_name &name, const sc_core::sc_time &clock_period)
        : sc_module(name), period(clock_period) {
        SC_METHOD(tick);
        sensitive << edge.rising;
    }

private:
    // The first call is at initialization. It delays edge 0 by a delta cycle, so that threads are waiting for it.
    void tick() {
        edge.rising.notify(started ? period : sc_core::SC_ZERO_TIME);
        started = true;
    }

    const sc_core::sc_time period;
    bool started = false;
};

class rtl_coprocessor : public target {
public:
    clock_generator clock;
    pin_signals signals;
    transactor master{"master"};
    pin_coprocessor core;

    rtl_coprocessor(const sc_core::sc_module_name &name, const dmnn_shape &network_shape,
                    const sc_core::sc_time &period, const rtl_source &source = {})
        : target(name, network_shape), clock("clock", period), core("core", shape, period, source) {
        master.aclk(clock.edge);
        core.aclk(clock.edge);
        core.irq(irq);
        connect(master, signals);
        connect(core, signals);
    }

    dmnn_monitor &monitor() override {
        return core.monitor;
    }

private:
    void access(dmnn_axi_transaction &word, sc_core::sc_time &delay) override {
        master.access(word, delay);
        delay = sc_core::SC_ZERO_TIME;
    }

    // Reading any other register would advance the clock.
    bool peek(uint32_t address, uint32_t &value) override {
        return dmnn_read_constant_register(&shape, address, &value);
    }
};

} // namespace dmnn

#endif
