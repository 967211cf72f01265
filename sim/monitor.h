// A passive bus monitor: passes each transaction to the protocol checker, the statistics and the log.
#ifndef DMNN_MONITOR_H
#define DMNN_MONITOR_H

#include <stdio.h>

#include "sim/axi/bus_statistics.h"

typedef struct {
    FILE *log;  // gets a line per transaction, unchecked; or NULL
    double mhz; // for the log's times
    dmnn_bus_statistics statistics;
    uint64_t violation_count;
    dmnn_protocol_violation last_violation;
    uint64_t last_violation_clock;

    // Private.
    dmnn_shape shape;
    dmnn_protocol_state state;
    dmnn_axi_decoder decoder;
} dmnn_monitor;

// Clears all but `log` and `mhz`, and expects a coprocessor of this shape at power-up.
void dmnn_monitor_start(dmnn_monitor *monitor, const dmnn_shape *shape);
dmnn_protocol_violation dmnn_monitor_record_transaction(dmnn_monitor *monitor, const dmnn_axi_transaction *transaction);
// dmnn_axi_decode, which also follows aresetn. Pass the completed transactions to dmnn_monitor_record_transaction.
uint32_t dmnn_monitor_decode(dmnn_monitor *monitor, const dmnn_axi_pins *pins, dmnn_axi_transaction completed[2]);

#endif
