#include "sim/axi/transaction.h"

uint32_t dmnn_axi_decode(dmnn_axi_decoder *decoder, const dmnn_axi_pins *pins, dmnn_axi_transaction completed[2]) {
    dmnn_axi_transaction *write = &decoder->write, *read = &decoder->read;
    uint32_t count = 0;
    write->clock = read->clock = decoder->edge_count++;
    write->write = true;
    if (!pins->aresetn)
        return 0;
    if (pins->bvalid && pins->bready) {
        write->refused = pins->bresp;
        completed[count++] = *write;
    }
    if (pins->rvalid && pins->rready) {
        read->value = pins->rdata;
        read->refused = pins->rresp;
        completed[count++] = *read;
    }
    if (pins->awvalid && pins->awready)
        write->address = pins->awaddr;
    if (pins->wvalid && pins->wready) {
        write->value = pins->wdata;
        write->strobes = pins->wstrb;
    }
    if (pins->arvalid && pins->arready)
        read->address = pins->araddr;
    return count;
}
