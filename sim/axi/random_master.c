#include "sim/axi/random_master.h"

#include "model/util/macros.h"

enum { SLVERR = 2 };

typedef struct {
    dmnn_axi_request_list writes, reads;
    size_t handshake_count[DMNN_AXI_CHANNEL_COUNT];
} transfer_state;

static bool draw_channel_active(dmnn_axi_random_master *master, dmnn_axi_channel channel) {
    return dmnn_random_below(&master->random, 100) >= master->stall_percent[channel];
}

// Returns the channel's VALID. Sets `request` to element `next` of `list` if that is high, and else to random bits.
static bool offer_request(dmnn_axi_random_master *master, dmnn_axi_channel channel, dmnn_axi_request_list list,
                          size_t next, dmnn_axi_request *request) {
    const uint64_t random_bits = dmnn_random_next(&master->random);
    const bool valid = next < list.count && draw_channel_active(master, channel);
    *request =
        valid ? list.requests[next]
              : (dmnn_axi_request){random_bits >> 32 & 0xfff, (uint32_t)random_bits, random_bits >> 48 & 0xf, false};
    return valid;
}

static void drive_pins(dmnn_axi_random_master *master, const transfer_state *transfer) {
    dmnn_axi_pins *pins = &master->bus->pins;
    dmnn_axi_request request;
    if (!pins->awvalid) {
        pins->awvalid = offer_request(master, DMNN_AW, transfer->writes, transfer->handshake_count[DMNN_AW], &request);
        pins->awaddr = (uint16_t)request.address;
    }
    if (!pins->wvalid) {
        pins->wvalid = offer_request(master, DMNN_W, transfer->writes, transfer->handshake_count[DMNN_W], &request);
        pins->wdata = request.value;
        pins->wstrb = request.masked_bytes ^ 0xfU;
    }
    if (!pins->arvalid) {
        pins->arvalid = offer_request(master, DMNN_AR, transfer->reads, transfer->handshake_count[DMNN_AR], &request);
        pins->araddr = (uint16_t)request.address;
    }
    pins->bready = draw_channel_active(master, DMNN_B);
    pins->rready = draw_channel_active(master, DMNN_R);
}

static const char *find_slave_violation(const transfer_state *transfer, const dmnn_axi_pins *previous,
                                        const dmnn_axi_pins *current) {
    if (current->bvalid && transfer->handshake_count[DMNN_B] >=
                               DMNN_MIN(transfer->handshake_count[DMNN_AW], transfer->handshake_count[DMNN_W]))
        return "bvalid is high, but no write is outstanding";
    if (current->rvalid && transfer->handshake_count[DMNN_R] >= transfer->handshake_count[DMNN_AR])
        return "rvalid is high, but no read is outstanding";
    if (previous->bvalid && !previous->bready && (!current->bvalid || current->bresp != previous->bresp))
        return "bvalid or bresp changed before bready";
    if (previous->rvalid && !previous->rready &&
        (!current->rvalid || current->rresp != previous->rresp || current->rdata != previous->rdata))
        return "rvalid, rresp or rdata changed before rready";
    if ((current->bvalid && current->bresp & ~SLVERR) || (current->rvalid && current->rresp & ~SLVERR))
        return "bresp or rresp is neither OKAY nor SLVERR";
    return NULL;
}

static void complete_handshake(bool *valid, bool ready, size_t *handshake_count) {
    *handshake_count += *valid && ready;
    *valid &= !ready;
}

static bool has_reached_stop_clock(const dmnn_axi_random_master *master) {
    return master->stop_clock && master->bus->clocks >= master->stop_clock;
}

static bool run_clock(dmnn_axi_random_master *master, transfer_state *transfer) {
    dmnn_axi_pins *pins = &master->bus->pins;
    const dmnn_axi_pins previous = *pins;
    if (master->failed || (master->stops_mid_access && has_reached_stop_clock(master)))
        return false;
    drive_pins(master, transfer);
    const char *violation =
        dmnn_axi_master_clock(master->bus) ? find_slave_violation(transfer, &previous, pins) : "the simulation stopped";
    if (violation) {
        DMNN_RANDOM_MASTER_FAIL(master, "%s; see dmnn_axi_slave.v", violation);
        return false;
    }
    complete_handshake(&pins->awvalid, pins->awready, &transfer->handshake_count[DMNN_AW]);
    complete_handshake(&pins->wvalid, pins->wready, &transfer->handshake_count[DMNN_W]);
    complete_handshake(&pins->arvalid, pins->arready, &transfer->handshake_count[DMNN_AR]);
    if (pins->bvalid && pins->bready && transfer->writes.count)
        transfer->writes.requests[transfer->handshake_count[DMNN_B]++].refused = pins->bresp;
    if (pins->rvalid && pins->rready && transfer->reads.count) {
        dmnn_axi_request *read = &transfer->reads.requests[transfer->handshake_count[DMNN_R]++];
        read->value = pins->rdata;
        read->refused = pins->rresp;
    }
    return true;
}

bool dmnn_random_master_transfer(dmnn_axi_random_master *master, dmnn_axi_request_list writes,
                                 dmnn_axi_request_list reads) {
    transfer_state transfer = {writes, reads, {0}};
    if (has_reached_stop_clock(master))
        return false;
    for (size_t remaining = DMNN_AXI_TIMEOUT_CLOCKS * (writes.count + reads.count);
         transfer.handshake_count[DMNN_B] < writes.count || transfer.handshake_count[DMNN_R] < reads.count;
         remaining--) {
        if (!remaining)
            DMNN_RANDOM_MASTER_FAIL(master, "timeout: a %s got no response; see dmnn_axi_slave.v",
                                    transfer.handshake_count[DMNN_B] < writes.count ? "write" : "read");
        if (!run_clock(master, &transfer))
            return false;
    }
    return !master->failed;
}

bool dmnn_random_master_idle(dmnn_axi_random_master *master, uint32_t clocks) {
    transfer_state empty = {0};
    while (clocks && !has_reached_stop_clock(master) && run_clock(master, &empty))
        clocks--;
    return !clocks && !master->failed;
}

static dmnn_outcome get_outcome(bool completed, const dmnn_axi_request *request) {
    return !completed ? DMNN_TIMEOUT : request->refused ? DMNN_REFUSED : DMNN_OKAY;
}

static dmnn_outcome read_word(void *master, uint32_t address, uint32_t *value) {
    dmnn_axi_request read = {.address = address};
    const bool completed =
        dmnn_random_master_transfer(master, (dmnn_axi_request_list){0}, (dmnn_axi_request_list){&read, 1});
    *value = read.value;
    return get_outcome(completed, &read);
}

static dmnn_outcome write_word(void *master, uint32_t address, uint32_t value) {
    dmnn_axi_request write = {.address = address, .value = value};
    return get_outcome(
        dmnn_random_master_transfer(master, (dmnn_axi_request_list){&write, 1}, (dmnn_axi_request_list){0}), &write);
}

static dmnn_outcome wait_for_irq(void *context, uint32_t clocks) {
    dmnn_axi_random_master *master = context;
    while (clocks-- && dmnn_random_master_idle(master, 1))
        if (master->bus->pins.irq)
            return DMNN_OKAY;
    return DMNN_TIMEOUT;
}

dmnn_port dmnn_random_master_get_port(dmnn_axi_random_master *master) {
    return (dmnn_port){read_word, write_word, wait_for_irq, master};
}
