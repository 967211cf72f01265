#include "sim/axi/transaction_log.h"

#include <inttypes.h>

#include "sim/driver/register_map.h"

void dmnn_write_log_header(FILE *log) {
    fputs("     clock             ns  access  address  register    data        response\n", log);
}

void dmnn_write_log_line(FILE *log, const dmnn_shape *shape, double mhz, const dmnn_axi_transaction *transaction,
                         dmnn_protocol_violation violation) {
    fprintf(log, "%10" PRIu64 " %14.1f  %-6s  0x%03x    %-10s  0x%08x  %s%s%s\n", transaction->clock,
            (double)transaction->clock * 1000 / mhz, transaction->write ? "write" : "read", transaction->address,
            dmnn_get_register_name(shape, transaction->address), transaction->value,
            transaction->refused ? "SLVERR" : "OKAY", violation ? "  " : "", dmnn_get_violation_name(violation));
}
