// The base protocol at the sockets of both coprocessors. The tests run in one SystemC thread, in order.
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <tlm_utils/simple_initiator_socket.h>
#include <vector>

#include "sim/systemc/rtl_coprocessor.h"
#include "sim/systemc/tlm_coprocessor.h"

extern "C" {
#include "model/util/random.h"
#include "testbench/support/unit.h"
}

namespace {

using namespace sc_core;
using namespace tlm;
using bytes = std::vector<unsigned char>;

const dmnn_shape shape = {5, false, 2, {9, 3, 9}};

struct request {
    tlm_command command;
    uint64_t address;
    bytes data;
    uint32_t width = 4;
    bytes enables = {};
};

bytes encode_word(uint32_t value) {
    bytes result(4);
    memcpy(result.data(), &value, 4);
    return result;
}

// One coprocessor and a socket that leads to it.
template <class Model> struct socket_harness : sc_module {
    const sc_time period{10, SC_NS};
    Model model{"model", shape, period};
    tlm_utils::simple_initiator_socket<socket_harness> socket{"socket"};
    sc_signal<bool> irq{"irq"};
    tlm_generic_payload payload;

    explicit socket_harness(const sc_module_name &name) : sc_module(name) {
        socket(model.socket);
        model.irq(irq);
    }

    tlm_generic_payload &prepare(request &sent) {
        payload.set_command(sent.command);
        payload.set_address(sent.address);
        payload.set_data_ptr(sent.data.data());
        payload.set_data_length(static_cast<unsigned>(sent.data.size()));
        payload.set_streaming_width(sent.width);
        payload.set_byte_enable_ptr(sent.enables.empty() ? nullptr : sent.enables.data());
        payload.set_byte_enable_length(static_cast<unsigned>(sent.enables.size()));
        payload.set_response_status(TLM_INCOMPLETE_RESPONSE);
        return payload;
    }

    bytes debug(request sent) {
        sent.data.resize(socket->transport_dbg(prepare(sent)));
        return sent.data;
    }
};

struct model_pair {
    socket_harness<dmnn::tlm_coprocessor> tlm_side{"tlm"};
    socket_harness<dmnn::rtl_coprocessor> rtl_side{"rtl"};
    bytes response_data;

    // The TLM target goes first, because it takes no time. The RTL must end at the annotated time.
    tlm_response_status send(const request &sent, const sc_time &delay = SC_ZERO_TIME) {
        request first = sent, second = sent;
        sc_time annotated = delay, remaining_delay = delay;
        const uint64_t start_time = sc_time_stamp().value();
        tlm_side.socket->b_transport(tlm_side.prepare(first), annotated);
        assert_int_equal(sc_time_stamp().value(), start_time);
        rtl_side.socket->b_transport(rtl_side.prepare(second), remaining_delay);
        wait(remaining_delay);
        assert_int_equal(sc_time_stamp().value(), start_time + annotated.value());
        assert_int_equal(tlm_side.payload.get_response_status(), rtl_side.payload.get_response_status());
        assert_true(first.data == second.data);
        response_data = first.data;
        return tlm_side.payload.get_response_status();
    }

    tlm_response_status write(uint64_t address, uint32_t value) {
        return send({TLM_WRITE_COMMAND, address, encode_word(value)});
    }

    void reload() {
        assert_int_equal(write(DMNN_REG_RESET, 0), TLM_OK_RESPONSE);
        bytes image(4 * dmnn_get_load_word_count(&shape));
        for (size_t i = 0; i < image.size(); i++)
            image[i] = static_cast<unsigned char>(i * i / 3 | (i % 4 == 2));
        assert_int_equal(send({TLM_WRITE_COMMAND, DMNN_REG_LOAD, image}), TLM_OK_RESPONSE);
    }
};

#define SOCKET_TEST(name) void name(model_pair &pair)
template <void (*test)(model_pair &)> void run_on_pair(void **state) {
    test(*static_cast<model_pair *>(*state));
}

SOCKET_TEST(test_each_fault_has_its_response_status) {
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_ID, encode_word(0)}), TLM_OK_RESPONSE);
    assert_true(pair.response_data == (bytes{'N', 'N', 'M', 'D'}));
    for (const uint64_t address : {UINT64_C(0x100), UINT64_C(0x11), UINT64_C(0x1010), UINT64_MAX - 3})
        assert_int_equal(pair.write(address, 0), TLM_ADDRESS_ERROR_RESPONSE);
    assert_int_equal(pair.write(DMNN_REG_ID, 0), TLM_COMMAND_ERROR_RESPONSE);
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_LOAD, encode_word(0)}), TLM_COMMAND_ERROR_RESPONSE);
    assert_int_equal(pair.write(DMNN_REG_START, 1), TLM_GENERIC_ERROR_RESPONSE);
    assert_int_equal(pair.send({TLM_IGNORE_COMMAND, DMNN_REG_START, encode_word(1)}), TLM_OK_RESPONSE);
    for (const uint32_t width : {0U, 2U, 6U})
        assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_ID, bytes(8), width}), TLM_BURST_ERROR_RESPONSE);
    tlm_dmi direct;
    assert_false(pair.tlm_side.socket->get_direct_mem_ptr(pair.tlm_side.payload, direct));
}

SOCKET_TEST(test_violation_is_a_named_warning) {
    pair.reload();
    const int before = sc_report_handler::get_count("dmnn/empty-result");
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_RESULT, encode_word(0)}), TLM_GENERIC_ERROR_RESPONSE);
    assert_int_equal(sc_report_handler::get_count("dmnn/empty-result"), before + 2);
    assert_int_equal(pair.tlm_side.model.monitor().last_violation_clock,
                     sc_time_stamp().value() / pair.tlm_side.period.value());
    assert_int_equal(pair.rtl_side.model.monitor().last_violation_clock,
                     pair.tlm_side.model.monitor().last_violation_clock);
}

SOCKET_TEST(test_byte_enables_mask_read_and_reject_write) {
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_ID, {1, 2, 3, 4}, 4, {0, 0xff}}), TLM_OK_RESPONSE);
    assert_true(pair.response_data == (bytes{1, 'N', 3, 'D'}));
    assert_int_equal(pair.send({TLM_WRITE_COMMAND, DMNN_REG_IRQ_ENABLE, encode_word(4), 4, {0xff}}), TLM_OK_RESPONSE);
    assert_int_equal(pair.send({TLM_WRITE_COMMAND, DMNN_REG_IRQ_ENABLE, encode_word(1), 4, {0xff, 0}}),
                     TLM_BYTE_ENABLE_ERROR_RESPONSE);
    assert_int_equal(pair.send({TLM_WRITE_COMMAND, DMNN_REG_IRQ_ENABLE, {1}, 1}), TLM_BYTE_ENABLE_ERROR_RESPONSE);
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_IRQ_ENABLE, {0}, 1}), TLM_OK_RESPONSE);
    assert_true(pair.response_data == bytes{4});
}

SOCKET_TEST(test_read_with_all_bytes_disabled_keeps_result) {
    pair.reload();
    pair.send({TLM_WRITE_COMMAND, DMNN_REG_PATTERN, bytes(8, 0x9c)});
    pair.write(DMNN_REG_START, 1);
    wait(100 * pair.tlm_side.period);
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_RESULT, bytes(8, 7), 4, {TLM_BYTE_DISABLED}}),
                     TLM_OK_RESPONSE);
    assert_true(pair.response_data == bytes(8, 7));
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_RESULT, bytes(8)}), TLM_OK_RESPONSE);
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_RESULT, bytes(4)}), TLM_GENERIC_ERROR_RESPONSE);
}

SOCKET_TEST(test_ignore_command_needs_no_data) {
    assert_int_equal(pair.send({TLM_IGNORE_COMMAND, DMNN_REG_RESULT, {}, 0}), TLM_OK_RESPONSE);
    assert_int_equal(pair.send({TLM_IGNORE_COMMAND, dmnn::target::window, {}, 0}), TLM_ADDRESS_ERROR_RESPONSE);
}

SOCKET_TEST(test_streaming_width_wraps_address) {
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_SIZE, bytes(12), 12}), TLM_OK_RESPONSE);
    assert_true(pair.response_data == (bytes{9, 0, 0, 0, 3, 0, 0, 0, 9, 0, 0, 0}));
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_SIZE + 4, bytes(12), 8}), TLM_OK_RESPONSE);
    assert_true(pair.response_data == (bytes{3, 0, 0, 0, 9, 0, 0, 0, 3, 0, 0, 0}));
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_SIZE + 4, bytes(12), 12}), TLM_ADDRESS_ERROR_RESPONSE);
}

SOCKET_TEST(test_debug_transport_has_no_delay_or_side_effect) {
    pair.reload();
    assert_int_equal(pair.send({TLM_WRITE_COMMAND, DMNN_REG_PATTERN, bytes(8, 0x9c)}), TLM_OK_RESPONSE);
    assert_int_equal(pair.write(DMNN_REG_START, 1), TLM_OK_RESPONSE);
    wait(100 * pair.tlm_side.period);
    const uint64_t start_time = sc_time_stamp().value();
    assert_true(pair.tlm_side.debug({TLM_READ_COMMAND, 2, bytes(64)}) ==
                (bytes{'M', 'D', 5, 2, 4, 0, 0xf, 0, 0, 0, 0, 0, 0, 0}));
    assert_true(pair.rtl_side.debug({TLM_READ_COMMAND, 2, bytes(64)}) == (bytes{'M', 'D', 5, 2, 4, 0}));
    assert_true(pair.tlm_side.debug({TLM_READ_COMMAND, DMNN_REG_RESULT, encode_word(0)}).empty());
    assert_true(pair.tlm_side.debug({TLM_WRITE_COMMAND, DMNN_REG_IRQ_ENABLE, encode_word(1)}).empty());
    assert_int_equal(sc_time_stamp().value(), start_time);
    assert_int_equal(pair.send({TLM_READ_COMMAND, DMNN_REG_RESULT, bytes(8)}), TLM_OK_RESPONSE);
}

SOCKET_TEST(test_interrupts_rise_simultaneously) {
    pair.reload();
    pair.write(DMNN_REG_IRQ_ENABLE, 1U << DMNN_STATUS_RESULT);
    pair.write(DMNN_REG_START, 1);
    pair.send({TLM_WRITE_COMMAND, DMNN_REG_PATTERN, bytes(8, 0x37)});
    assert_false(pair.tlm_side.irq.read() || pair.rtl_side.irq.read());
    wait(100 * pair.tlm_side.period, pair.tlm_side.irq.posedge_event() | pair.rtl_side.irq.posedge_event());
    wait(sc_get_time_resolution());
    assert_true(pair.tlm_side.irq.read() && pair.rtl_side.irq.read());
    pair.send({TLM_READ_COMMAND, DMNN_REG_RESULT, bytes(8)});
    wait(SC_ZERO_TIME);
    assert_false(pair.tlm_side.irq.read() || pair.rtl_side.irq.read());
}

SOCKET_TEST(test_random_payloads_match_in_response_and_time) {
    dmnn_random random = dmnn_random_stream(1, 0);
    const auto draw_below = [&random](uint32_t bound) { return dmnn_random_below(&random, bound); };
    uint32_t results = 0;
    for (uint32_t i = 0; i < 6000; i++) {
        const uint32_t likely_addresses[] = {DMNN_REG_PATTERN, DMNN_REG_RESULT, DMNN_REG_STATUS, DMNN_REG_START,
                                             4 * draw_below(10)};
        const uint32_t address =
            draw_below(30) ? likely_addresses[draw_below(draw_below(4) ? 3 : 5)] : draw_below(0x1100);
        const bool reads = address == DMNN_REG_RESULT || address == DMNN_REG_STATUS;
        request sent = {reads == (draw_below(20) > 0) ? TLM_READ_COMMAND : TLM_WRITE_COMMAND, address,
                        bytes(draw_below(10) ? 4 + 4 * draw_below(2) : 1 + draw_below(12)),
                        draw_below(10) ? 4 : draw_below(13)};
        for (unsigned char &byte : sent.data)
            byte = static_cast<unsigned char>(draw_below(256));
        if (address == DMNN_REG_START)
            sent.data = encode_word(draw_below(12));
        for (uint32_t count = draw_below(10) ? 0 : 1 + draw_below(5); count; count--)
            sent.enables.push_back(draw_below(3) ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED);
        if (i % 300 == 0)
            pair.reload();
        const sc_time delay(draw_below(2) * 2.5 * draw_below(60), SC_NS);
        results += pair.send(sent, delay) == TLM_OK_RESPONSE && address == DMNN_REG_RESULT;
    }
    assert_true(results > 300);
}

} // namespace

int sc_main(int, char **) {
    sc_report_handler::set_actions(SC_WARNING, SC_DO_NOTHING);
    model_pair pair;
    int failed = 1;
#define CASE(name) \
    { #name, run_on_pair < name>, nullptr, nullptr, &pair }
    const CMUnitTest tests[] = {CASE(test_each_fault_has_its_response_status),
                                CASE(test_violation_is_a_named_warning),
                                CASE(test_byte_enables_mask_read_and_reject_write),
                                CASE(test_read_with_all_bytes_disabled_keeps_result),
                                CASE(test_ignore_command_needs_no_data),
                                CASE(test_streaming_width_wraps_address),
                                CASE(test_debug_transport_has_no_delay_or_side_effect),
                                CASE(test_interrupts_rise_simultaneously),
                                CASE(test_random_payloads_match_in_response_and_time)};
    sc_spawn([&] {
        failed = cmocka_run_group_tests(tests, nullptr, nullptr);
        sc_stop();
    });
    sc_start();
    return failed;
}
