// The Verilated coprocessor as a pin-level module, with the monitor on its bus.
#ifndef DMNN_SYSTEMC_PIN_COPROCESSOR_H
#define DMNN_SYSTEMC_PIN_COPROCESSOR_H

#include <functional>
#include <memory>

#include "sim/systemc/pins.h"

namespace dmnn {

struct rtl_source {
    const char *directory = nullptr; // an edited copy of rtl/
    uint32_t seed = 0;               // of the registers' values at power-up
};

class pin_coprocessor : public sc_core::sc_module, public slave_ports {
public:
    sc_core::sc_in<bool> aclk{"aclk"};
    sc_core::sc_out<bool> irq{"irq"};
    dmnn_monitor monitor{};
    std::function<void(const dmnn_axi_pins &)> on_clock; // optional: sees the pins before each rising edge

    SC_HAS_PROCESS(pin_coprocessor);

    // Builds the shape if the cache lacks it. `period` serves only the times in the monitor's log.
    pin_coprocessor(const sc_core::sc_module_name &name, const dmnn_shape &shape, const sc_core::sc_time &period,
                    const rtl_source &source = {})
        : sc_module(name) {
        dmnn_error error{};
        const dmnn_model_options build{source.directory};
        shim = dmnn_shape_check(&shape, &error) ? dmnn_verilate(&shape, &build, &error) : nullptr;
        if (shim && !(model = {shim->create(source.seed), shim->destroy}))
            dmnn_error_set(&error, "out of memory for the Verilated model");
        require(model != nullptr, error);
        monitor = create_monitor(shape, period);
        SC_METHOD(tick);
        sensitive << aclk.pos();
        dont_initialize();
    }

private:
    void tick() {
        dmnn_axi_pins pins{};
        for_each_host_pin(sample, *this, pins);
        pins.awaddr &= 0xfff, pins.araddr &= 0xfff, pins.wstrb &= 0xf; // Verilator allows no bits above a port's width
        if (!shim->clock(model.get(), &pins))
            SC_REPORT_ERROR(hardware_report_type,
                            (std::string("the simulation stopped: ") + shim->get_error(model.get())).c_str());
        if (pins.aresetn && monitor.decoder.edge_count > 0 && !dmnn_axi_outputs_equal(&pins, &driven))
            SC_REPORT_ERROR(hardware_report_type,
                            "an output of the RTL changed between rising edges; SystemC needs them registered");
        if (on_clock)
            on_clock(pins);
        dmnn_axi_transaction completed[2];
        for (uint32_t i = 0, count = dmnn_monitor_decode(&monitor, &pins, completed); i < count; i++)
            record_transaction(monitor, completed[i], *this);
        shim->read_outputs(model.get(), &pins);
        for_each_coprocessor_pin(drive, *this, pins, driven);
        drive(irq, pins.irq, driven.irq);
    }

    const dmnn_shim *shim = nullptr;
    std::unique_ptr<dmnn_verilated_model, void (*)(dmnn_verilated_model *)> model{nullptr, nullptr};
    dmnn_axi_pins driven{};
};

} // namespace dmnn

#endif
