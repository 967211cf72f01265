// The AXI4-Lite pins, as ports or as signals, under the RTL's names.
#ifndef DMNN_SYSTEMC_PINS_H
#define DMNN_SYSTEMC_PINS_H

#include "sim/systemc/library.h"

namespace dmnn {

template <template <class> class FromHost, template <class> class ToHost> struct pin_set {
    FromHost<bool> aresetn{"aresetn"}, awvalid{"awvalid"}, wvalid{"wvalid"}, bready{"bready"}, arvalid{"arvalid"},
        rready{"rready"};
    FromHost<uint32_t> awaddr{"awaddr"}, wdata{"wdata"}, wstrb{"wstrb"}, araddr{"araddr"};
    ToHost<bool> awready{"awready"}, wready{"wready"}, bvalid{"bvalid"}, arready{"arready"}, rvalid{"rvalid"};
    ToHost<uint32_t> bresp{"bresp"}, rdata{"rdata"}, rresp{"rresp"};
};

// Any thread may drive the master's pins.
template <class T> using wire = sc_core::sc_signal<T, sc_core::SC_MANY_WRITERS>;
using pin_signals = pin_set<wire, wire>;
using master_ports = pin_set<sc_core::sc_out, sc_core::sc_in>;
using slave_ports = pin_set<sc_core::sc_in, sc_core::sc_out>;

// These call `visit` with the same pin of each set. A dmnn_axi_pins is a set too.
template <class Visit, class... Sets> void for_each_host_pin(Visit visit, Sets &...sets) {
    visit(sets.aresetn...), visit(sets.awvalid...), visit(sets.wvalid...), visit(sets.bready...);
    visit(sets.arvalid...), visit(sets.rready...), visit(sets.awaddr...), visit(sets.wdata...);
    visit(sets.wstrb...), visit(sets.araddr...);
}

template <class Visit, class... Sets> void for_each_coprocessor_pin(Visit visit, Sets &...sets) {
    visit(sets.awready...), visit(sets.wready...), visit(sets.bvalid...), visit(sets.arready...);
    visit(sets.rvalid...), visit(sets.bresp...), visit(sets.rdata...), visit(sets.rresp...);
}

template <class Ports> void connect(Ports &ports, pin_signals &signals) {
    const auto bind = [](auto &port, auto &signal) { port.bind(signal); };
    for_each_host_pin(bind, ports, signals);
    for_each_coprocessor_pin(bind, ports, signals);
}

inline constexpr auto sample = [](const auto &port, auto &value) {
    value = static_cast<std::decay_t<decltype(value)>>(port.read());
};

// A write costs more than a comparison.
inline constexpr auto drive = [](auto &port, const auto &value, auto &driven) {
    if (value != driven)
        port.write(driven = value);
};

} // namespace dmnn

#endif
