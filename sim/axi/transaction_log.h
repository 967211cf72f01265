// The text format of a transaction log. The caller checks the stream for write errors.
#ifndef DMNN_AXI_TRANSACTION_LOG_H
#define DMNN_AXI_TRANSACTION_LOG_H

#include <stdio.h>

#include "sim/axi/protocol_checker.h"

void dmnn_write_log_header(FILE *log);
// `mhz` converts the transaction's clock to a time.
void dmnn_write_log_line(FILE *log, const dmnn_shape *shape, double mhz, const dmnn_axi_transaction *transaction,
                         dmnn_protocol_violation violation);

#endif
