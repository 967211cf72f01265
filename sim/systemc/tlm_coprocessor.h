// The loosely timed coprocessor. It never waits: it adds the RTL's clocks to the delay.
#ifndef DMNN_SYSTEMC_TLM_COPROCESSOR_H
#define DMNN_SYSTEMC_TLM_COPROCESSOR_H

#include <memory>

#include "sim/systemc/target.h"

namespace dmnn {

class tlm_coprocessor : public target {
public:
    SC_HAS_PROCESS(tlm_coprocessor);

    tlm_coprocessor(const sc_core::sc_module_name &name, const dmnn_shape &network_shape,
                    const sc_core::sc_time &clock_period)
        : target(name, network_shape), period(clock_period),
          tlm_model(dmnn_tlm_model_new(&shape, &error), dmnn_tlm_model_free) {
        require(tlm_model != nullptr, error);
        bus_monitor = create_monitor(shape, period);
        SC_METHOD(drive_irq);
        sensitive << changed;
    }

    dmnn_monitor &monitor() override {
        return bus_monitor;
    }

    void prefetch(const uint16_t *inputs, size_t pattern_count) override {
        require(dmnn_tlm_model_prefetch(tlm_model.get(), inputs, pattern_count, &error), error);
    }

private:
    void access(dmnn_axi_transaction &word, sc_core::sc_time &delay) override {
        const sc_core::sc_time &now = sc_core::sc_time_stamp();
        word.clock = (now + delay).value() / period.value();
        require(dmnn_tlm_model_access(tlm_model.get(), &word, &error), error);
        delay = clocks_to_time(word.clock, period) - now;
        changed.notify(sc_core::SC_ZERO_TIME);
        record_transaction(bus_monitor, word, *this);
    }

    bool peek(uint32_t address, uint32_t &value) override {
        advance_to_now();
        return dmnn_tlm_model_peek(tlm_model.get(), address, &value);
    }

    const dmnn_controller_model &advance_to_now() {
        dmnn_controller_model *controller = dmnn_tlm_model_get_controller(tlm_model.get());
        dmnn_controller_model_advance(controller, sc_core::sc_time_stamp().value() / period.value());
        return *controller;
    }

    // irq rises on the RTL's clock. It falls as soon as an access clears it, even one that is ahead of the kernel's
    // time.
    void drive_irq() {
        const dmnn_controller_model &controller = advance_to_now();
        const uint64_t rise = dmnn_controller_model_get_next_irq(&controller);
        const sc_core::sc_time &now = sc_core::sc_time_stamp();
        const bool high = rise == controller.clock && (irq.read() || clocks_to_time(rise, period) <= now);
        irq.write(high);
        if (!high && rise != DMNN_NEVER)
            changed.notify(clocks_to_time(rise, period) - now);
    }

    const sc_core::sc_time period;
    dmnn_error error{};
    std::unique_ptr<dmnn_tlm_model, void (*)(dmnn_tlm_model *)> tlm_model;
    dmnn_monitor bus_monitor{};
    sc_core::sc_event changed;
};

} // namespace dmnn

#endif
