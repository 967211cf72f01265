// The coprocessor behind a TLM-2.0 socket: the base protocol, for both models.
#ifndef DMNN_SYSTEMC_TARGET_H
#define DMNN_SYSTEMC_TARGET_H

#include <tlm>
#include <tlm_utils/simple_target_socket.h>

#include "sim/systemc/library.h"

namespace dmnn {

// A payload becomes one bus access per four bytes, and ends at the first that is refused.
class target : public sc_core::sc_module {
public:
    static constexpr uint32_t window = 0x1000; // bytes of address space

    tlm_utils::simple_target_socket<target> socket{"socket"};
    sc_core::sc_out<bool> irq{"irq"};

    virtual dmnn_monitor &monitor() = 0;
    // Optional: announces the patterns that the host will send next. It changes only the simulation's speed.
    virtual void prefetch(const uint16_t * /*inputs*/, size_t /*pattern_count*/) {}

protected:
    target(const sc_core::sc_module_name &name, const dmnn_shape &network_shape)
        : sc_module(name), shape(network_shape) {
        socket.register_b_transport(this, &target::b_transport);
        socket.register_transport_dbg(this, &target::transport_dbg);
    }

    // One word, which begins `delay` from now. Sets `refused` and a read's `value`, and takes its time either way.
    virtual void access(dmnn_axi_transaction &word, sc_core::sc_time &delay) = 0;
    virtual bool peek(uint32_t address, uint32_t &value) = 0;

    const dmnn_shape shape;

private:
    void b_transport(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay) {
        const uint32_t length = payload.get_data_length(), width = payload.get_streaming_width();
        tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE;
        if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) // transfers no data, so only its address counts
            status = payload.get_address() < window ? status : tlm::TLM_ADDRESS_ERROR_RESPONSE;
        else if (!length || !width || (width < length && width % 4))
            status = tlm::TLM_BURST_ERROR_RESPONSE;
        else if (payload.get_byte_enable_ptr() && !payload.get_byte_enable_length())
            status = tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
        else
            for (uint64_t offset = 0; offset < length && status == tlm::TLM_OK_RESPONSE; offset += 4)
                status = transport_word(payload, static_cast<uint32_t>(offset), delay);
        payload.set_response_status(status);
    }

    tlm::tlm_response_status transport_word(tlm::tlm_generic_payload &payload, uint32_t offset,
                                            sc_core::sc_time &delay) {
        unsigned char *bytes = payload.get_data_ptr() + offset;
        dmnn_axi_transaction word{};
        word.write = payload.is_write();
        word.strobes = get_strobes(payload, offset);
        if (!word.write &&
            !word.strobes) // AXI has no read strobes, so an access would pop a result that no one receives
            return tlm::TLM_OK_RESPONSE;
        // The bus has 12 address lines. Its last address, which is unmapped, stands for any beyond them.
        const uint64_t base = std::min<uint64_t>(payload.get_address(), window);
        word.address =
            static_cast<uint32_t>(std::min<uint64_t>(base + offset % payload.get_streaming_width(), window - 1));
        for (uint32_t lane = 0; word.write && lane < 4; lane++)
            if (word.strobes >> lane & 1)
                word.value |= uint32_t{bytes[lane]} << 8 * lane;
        access(word, delay);
        if (word.refused)
            return get_error_status(word);
        for (uint32_t lane = 0; !word.write && lane < 4; lane++)
            if (word.strobes >> lane & 1)
                bytes[lane] = static_cast<unsigned char>(word.value >> 8 * lane);
        return tlm::TLM_OK_RESPONSE;
    }

    static uint8_t get_strobes(const tlm::tlm_generic_payload &payload, uint32_t offset) {
        const unsigned char *enables = payload.get_byte_enable_ptr();
        uint32_t mask = 0;
        for (uint32_t lane = 0; lane < 4 && lane < payload.get_data_length() - offset; lane++)
            if (!enables || enables[(offset + lane) % payload.get_byte_enable_length()] == TLM_BYTE_ENABLED)
                mask |= 1U << lane;
        return static_cast<uint8_t>(mask);
    }

    tlm::tlm_response_status get_error_status(const dmnn_axi_transaction &word) const {
        switch (dmnn_check_register_access(&shape, &word)) {
        case DMNN_UNMAPPED_ADDRESS:
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
        case DMNN_WRITE_TO_READ_ONLY:
        case DMNN_READ_OF_WRITE_ONLY:
            return tlm::TLM_COMMAND_ERROR_RESPONSE;
        case DMNN_PARTIAL_WRITE:
            return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
        default:
            return tlm::TLM_GENERIC_ERROR_RESPONSE;
        }
    }

    // Reads bytes up to the first whose read has a side effect. Never writes.
    unsigned transport_dbg(tlm::tlm_generic_payload &payload) {
        unsigned byte_count = 0;
        for (uint64_t address = payload.get_address(); payload.is_read() && byte_count < payload.get_data_length();
             address++) {
            uint32_t value = 0;
            if (address >= window || !peek(static_cast<uint32_t>(address - address % 4), value))
                break;
            payload.get_data_ptr()[byte_count++] = static_cast<unsigned char>(value >> 8 * (address % 4));
        }
        return byte_count;
    }
};

} // namespace dmnn

#endif
