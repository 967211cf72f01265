// The C library as the SystemC modules see it. The modules are header-only, so they are compiled with the platform's
// own flags.
#ifndef DMNN_SYSTEMC_LIBRARY_H
#define DMNN_SYSTEMC_LIBRARY_H

#include <cmath>
#include <string>
#include <systemc>

extern "C" {
#include "model/dataset/encode.h"
#include "model/dataset/fit_preprocessing.h"
#include "model/io/dataset_reader.h"
#include "registers.h"
#include "sim/axi/master.h"
#include "sim/driver/image_loader.h"
#include "sim/driver/register_map.h"
#include "sim/tlm/coprocessor_model.h"
#include "sim/verilator/model_builder.h"
}

namespace dmnn {

// The report type of a coprocessor that hangs, stops or responds wrongly. Other errors have the type "dmnn".
inline constexpr char hardware_report_type[] = "dmnn/hardware";

// A failure of the library becomes a SystemC error, which by default throws.
inline void require(bool ok, const dmnn_error &error) {
    if (!ok)
        SC_REPORT_ERROR(error.code == DMNN_ERROR_HARDWARE ? hardware_report_type : "dmnn", error.message);
}

// Rising edge k comes at k periods.
inline sc_core::sc_time clocks_to_time(uint64_t clocks, const sc_core::sc_time &period) {
    return sc_core::sc_time::from_value(clocks * period.value());
}

inline dmnn_monitor create_monitor(const dmnn_shape &shape, const sc_core::sc_time &period) {
    dmnn_monitor monitor{};
    monitor.mhz = 1e-6 / period.to_seconds();
    dmnn_monitor_start(&monitor, &shape);
    return monitor;
}

// A protocol violation becomes a warning of the type "dmnn/RULE".
inline void record_transaction(dmnn_monitor &monitor, const dmnn_axi_transaction &transaction,
                               const sc_core::sc_object &coprocessor) {
    const dmnn_protocol_violation violation = dmnn_monitor_record_transaction(&monitor, &transaction);
    if (violation == DMNN_LEGAL)
        return;
    const std::string type = std::string("dmnn/") + dmnn_get_violation_name(violation);
    const std::string text = std::string(coprocessor.name()) + " at clock " + std::to_string(transaction.clock);
    SC_REPORT_WARNING(type.c_str(), text.c_str());
}

} // namespace dmnn

#endif
