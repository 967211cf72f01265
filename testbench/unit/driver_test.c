// The driver and the AXI master against a mock slave, and the register encodings.
#include "model/util/macros.h"
#include "registers.h"
#include "sim/axi/master.h"
#include "sim/driver/image_loader.h"
#include "sim/driver/register_map.h"
#include "testbench/support/unit.h"

static const dmnn_shape shape = {.bits = 9, .layers = 2, .size = {2, 2, 1}};

// A coprocessor whose STATUS never changes.
typedef struct {
    dmnn_shape shape;
    uint32_t status, irq_enable;
    uint32_t refused_address; // 0 for none
} mock_slave;

static dmnn_outcome read_mock(void *context, uint32_t address, uint32_t *value) {
    const mock_slave *slave = context;
    if (!dmnn_read_constant_register(&slave->shape, address, value))
        *value = slave->status;
    return address && address == slave->refused_address ? DMNN_REFUSED : DMNN_OKAY;
}

static dmnn_outcome write_mock(void *context, uint32_t address, uint32_t value) {
    mock_slave *slave = context;
    if (address == DMNN_REG_IRQ_ENABLE)
        slave->irq_enable = value;
    return address == slave->refused_address ? DMNN_REFUSED : DMNN_OKAY;
}

static dmnn_outcome wait_for_mock(void *context, uint32_t clocks) {
    (void)context, (void)clocks;
    return DMNN_TIMEOUT;
}

static bool load_and_run(mock_slave *slave, const dmnn_shape *network_shape, dmnn_error *error) {
    dmnn_driver driver = {.port = {read_mock, write_mock, wait_for_mock, slave}};
    dmnn_image *image = dmnn_image_new(network_shape, error);
    uint16_t inputs[2] = {0}, counts[1];
    const bool ok =
        dmnn_host_load(&driver, image, error) && dmnn_host_run(&driver, &(dmnn_batch){1, inputs, counts, NULL}, error);
    dmnn_image_free(image);
    return ok;
}

TEST(test_failed_run_disables_interrupt) {
    const uint32_t loaded = 1U << DMNN_STATUS_LOADED,
                   ready = loaded | 1U << DMNN_STATUS_ROOM | 1U << DMNN_STATUS_RESULT;
    const struct {
        uint32_t status, refused_address;
        const char *message;
    } cases[] = {{loaded, 0, "timeout: the driver was waiting for the interrupt"},
                 {ready, DMNN_REG_PATTERN, "a write to PATTERN with SLVERR"},
                 {ready, DMNN_REG_RESULT, "a read of RESULT with SLVERR"}};
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++) {
        dmnn_error error;
        mock_slave slave = {shape, cases[i].status, 0, cases[i].refused_address};
        assert_refused(load_and_run(&slave, &shape, &error), cases[i].message);
        assert_int_equal(error.code, DMNN_ERROR_HARDWARE);
        assert_int_equal(slave.irq_enable, 0);
    }
}

TEST(test_identification_reports_expected_and_read_values) {
    dmnn_error error;
    mock_slave slave = {.shape = shape};
    dmnn_shape network_shape = shape;
    network_shape.bits = 8;
    assert_refused(load_and_run(&slave, &network_shape, &error), "CONFIG (0x004): expected 0x0208, read 0x0209");
    network_shape = shape;
    network_shape.neuron = DMNN_NEURON_SUM;
    assert_refused(load_and_run(&slave, &network_shape, &error), "CONFIG (0x004): expected 0x0249, read 0x0209");
    slave.shape.source = DMNN_SOURCE_SOBOL;
    assert_refused(load_and_run(&slave, &network_shape, &error), "CIRCUIT (0x024): expected 0x0010, read 0x0002");
    slave.shape = shape;
    slave.shape.size[1] = 3;
    assert_refused(load_and_run(&slave, &shape, &error), "SIZE (0x204): expected 0x0002, read 0x0003");
}

TEST(test_sign_magnitude_round_trips) {
    assert_int_equal(dmnn_encode_sign_magnitude(-5, 9), 0x105);
    for (uint32_t bits = DMNN_MIN_BITS; bits <= DMNN_MAX_BITS; bits++)
        for (int max = (int)dmnn_get_window_length(bits), code = -max; code <= max; code++)
            assert_int_equal(dmnn_decode_sign_magnitude(dmnn_encode_sign_magnitude((int16_t)code, bits), bits), code);
}

// A slave that accepts no request, and checks the master's side of the protocol against the previous edge.
static bool check_master_pins(void *context, dmnn_axi_pins *pins) {
    dmnn_axi_pins *previous = context;
    if (!pins->aresetn || !previous->aresetn)
        assert_false(pins->awvalid || pins->wvalid || pins->arvalid);
    if (pins->aresetn && previous->awvalid)
        assert_true(pins->awvalid && pins->awaddr == previous->awaddr && pins->wdata == previous->wdata);
    *previous = *pins;
    return true;
}

TEST(test_master_delays_valid_after_reset_and_holds_pending_request) {
    dmnn_axi_pins previous = {0};
    dmnn_axi_master master = {.clock = check_master_pins, .context = &previous};
    const dmnn_port port = dmnn_axi_master_get_port(&master);
    uint32_t value;
    assert_true(dmnn_axi_master_reset(&master));
    assert_int_equal(port.write(&master, DMNN_REG_START, 1), DMNN_TIMEOUT);
    assert_int_equal(port.write(&master, DMNN_REG_IRQ_ENABLE, 0), DMNN_TIMEOUT);
    assert_true(previous.awvalid);
    assert_true(dmnn_axi_master_reset(&master));
    assert_int_equal(port.read(&master, DMNN_REG_ID, &value), DMNN_TIMEOUT);
    assert_true(previous.arvalid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_failed_run_disables_interrupt),
        cmocka_unit_test(test_identification_reports_expected_and_read_values),
        cmocka_unit_test(test_sign_magnitude_round_trips),
        cmocka_unit_test(test_master_delays_valid_after_reset_and_holds_pending_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
