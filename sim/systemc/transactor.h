// Converts calls to pin activity: the bus master of the `rtl` engine, clocked by SystemC.
#ifndef DMNN_SYSTEMC_TRANSACTOR_H
#define DMNN_SYSTEMC_TRANSACTOR_H

#include "sim/systemc/pins.h"

namespace dmnn {

class transactor : public sc_core::sc_module, public master_ports {
public:
    sc_core::sc_in<bool> aclk{"aclk"};

    SC_HAS_PROCESS(transactor);

    explicit transactor(const sc_core::sc_module_name &name) : sc_module(name) {
        bus.clock = clock;
        bus.context = this;
        SC_THREAD(reset);
    }

    // Call from a thread; concurrent calls are serialized. Waits for `delay`, then for the response.
    void access(dmnn_axi_transaction &word, const sc_core::sc_time &delay) {
        // An edge at the time of the call may still be pending in this time step. The access must start after it.
        if (delay != sc_core::SC_ZERO_TIME || sc_core::sc_time_stamp() != last_edge)
            sc_core::wait(delay + sc_core::sc_get_time_resolution());
        bus_mutex.lock();
        const dmnn_outcome outcome = word.write ? dmnn_axi_master_write(&bus, word.address, word.value, word.strobes)
                                                : dmnn_axi_master_get_port(&bus).read(&bus, word.address, &word.value);
        bus_mutex.unlock();
        if (outcome == DMNN_TIMEOUT)
            SC_REPORT_ERROR(hardware_report_type, "timeout: the coprocessor gave no response on the bus");
        word.refused = outcome != DMNN_OKAY;
    }

private:
    void reset() {
        bus_mutex.lock();
        dmnn_axi_master_reset(&bus);
        for_each_host_pin(drive, *this, bus.pins, driven);
        bus_mutex.unlock();
    }

    static bool clock(void *context, dmnn_axi_pins *pins) {
        transactor &self = *static_cast<transactor *>(context);
        for_each_host_pin(drive, self, *pins, self.driven);
        sc_core::wait(self.aclk.posedge_event());
        for_each_coprocessor_pin(sample, self, *pins);
        self.last_edge = sc_core::sc_time_stamp();
        return true;
    }

    dmnn_axi_master bus{};
    dmnn_axi_pins driven{};
    sc_core::sc_mutex bus_mutex;
    sc_core::sc_time last_edge = sc_core::sc_max_time();
};

} // namespace dmnn

#endif
