#include "sim/monitor.h"

#include "sim/axi/transaction_log.h"

void dmnn_monitor_start(dmnn_monitor *monitor, const dmnn_shape *shape) {
    *monitor = (dmnn_monitor){.log = monitor->log, .mhz = monitor->mhz, .shape = *shape};
}

dmnn_protocol_violation dmnn_monitor_record_transaction(dmnn_monitor *monitor,
                                                        const dmnn_axi_transaction *transaction) {
    const dmnn_protocol_violation violation = dmnn_check_transaction(&monitor->state, &monitor->shape, transaction);
    if (monitor->log && monitor->statistics.reads + monitor->statistics.writes == 0)
        dmnn_write_log_header(monitor->log);
    if (monitor->log)
        dmnn_write_log_line(monitor->log, &monitor->shape, monitor->mhz, transaction, violation);
    dmnn_bus_statistics_add(&monitor->statistics, &monitor->shape, transaction, violation ? NULL : &monitor->state);
    if (violation) {
        monitor->violation_count++;
        monitor->last_violation = violation;
        monitor->last_violation_clock = transaction->clock;
    }
    return violation;
}

uint32_t dmnn_monitor_decode(dmnn_monitor *monitor, const dmnn_axi_pins *pins, dmnn_axi_transaction completed[2]) {
    if (!pins->aresetn)
        monitor->state = (dmnn_protocol_state){0};
    return dmnn_axi_decode(&monitor->decoder, pins, completed);
}
