// The bus scenarios pass on fault-free hardware from any power-up state, and each detects a fault at the pins.
#include "model/util/macros.h"
#include "sim/rtl.h"
#include "sim/verify/bus_sequence.h"
#include "testbench/support/unit.h"

typedef enum {
    NO_FAULT,
    WRONG_ID,
    EARLY_LOADED,
    TRUNCATED_START,
    START_TRUNCATED_TO_8_BITS,
    LATE_IRQ,
    LATE_IRQ_IN_LONG_BATCH,
    PULSED_IRQ,
    BREADY_IGNORED,
    RREADY_IGNORED,
    DATA_CORRUPTED_BEFORE_ADDRESS,
    STROBE_IGNORED,
    ADDRESS_ALIASED,
    ALWAYS_ROOM,
    NEVER_EMPTY,
    PATTERN_CORRUPTED_AFTER_IDLE,
    SECOND_PIN_RESET_IGNORED,
    SECOND_RESET_WRITE_IGNORED,
    IDLE_MASK_IGNORED,
    READ_DROPPED,
    SPURIOUS_BVALID,
    EXOKAY,
    DATA_CORRUPTED_DURING_READ
} fault_kind;

typedef struct {
    dmnn_rtl_engine *rtl;
    fault_kind kind;
    uint32_t event_count;
} fault_injector;

static void inject_input_faults(fault_injector *injector, dmnn_axi_pins *in) {
    const fault_kind kind = injector->kind;
    const bool writes_reset = in->awvalid && in->awaddr == DMNN_REG_RESET;
    in->wdata &= kind == TRUNCATED_START && in->awaddr == DMNN_REG_START && in->wdata & 1 ? 0x7fffffU : UINT32_MAX;
    in->wdata &= kind == START_TRUNCATED_TO_8_BITS && in->awaddr == DMNN_REG_START ? 0xffU : UINT32_MAX;
    in->wdata &= kind == IDLE_MASK_IGNORED && in->awaddr == DMNN_REG_IRQ_ENABLE ? ~(uint32_t)IDLE : UINT32_MAX;
    in->wdata ^=
        (kind == DATA_CORRUPTED_BEFORE_ADDRESS && !in->awvalid) || (kind == DATA_CORRUPTED_DURING_READ && in->arvalid);
    in->bready |= kind == BREADY_IGNORED;
    in->rready |= kind == RREADY_IGNORED;
    in->wstrb |= kind == STROBE_IGNORED ? 4 : 0;
    in->araddr &= kind == ADDRESS_ALIASED ? 0x7ff : 0xfff;
    in->arvalid &= kind != READ_DROPPED;
    injector->event_count +=
        kind == LATE_IRQ_IN_LONG_BATCH && in->awvalid && in->awaddr == DMNN_REG_START && in->wdata > 1;
    if (kind == PATTERN_CORRUPTED_AFTER_IDLE) {
        in->wdata ^= injector->event_count > 100 && in->awaddr == DMNN_REG_PATTERN;
        injector->event_count = in->wvalid ? 0 : injector->event_count + 1;
    }
    if (kind == SECOND_PIN_RESET_IGNORED && !in->aresetn && injector->event_count++)
        in->aresetn = true;
    if (kind == SECOND_RESET_WRITE_IGNORED && writes_reset && injector->event_count++)
        in->awaddr = DMNN_REG_IRQ_ENABLE;
}

static bool run_faulty_clock(void *context, dmnn_axi_pins *pins) {
    fault_injector *injector = context;
    const fault_kind kind = injector->kind;
    dmnn_axi_pins in = *pins;
    const bool was_high = pins->irq;
    inject_input_faults(injector, &in);
    const bool running = injector->rtl->shim->clock(injector->rtl->model, &in);
    memcpy(&pins->rdata, &in.rdata, sizeof in - offsetof(dmnn_axi_pins, rdata));
    pins->rdata ^= kind == WRONG_ID && in.rdata == DMNN_ID_VALUE;
    pins->rdata |= kind == EARLY_LOADED && in.rdata == (IDLE | ROOM) ? LOADED : 0;
    pins->rdata |= kind == ALWAYS_ROOM && in.rdata == (LOADED | IDLE) ? ROOM : 0;
    pins->irq &= !(kind == LATE_IRQ || (kind == LATE_IRQ_IN_LONG_BATCH && injector->event_count)) || was_high ||
                 injector->rtl->bus.clocks % 64 == 0;
    pins->irq &= !(kind == PULSED_IRQ && was_high);
    pins->rresp = kind == NEVER_EMPTY ? 0 : kind == EXOKAY ? 1 : in.rresp;
    pins->bvalid |= kind == SPURIOUS_BVALID;
    return running;
}

static bool run_scenario(const char *name, fault_kind kind, uint32_t seed, dmnn_error *error) {
    const dmnn_shape shape = dmnn_bus_designs[0].shape;
    const dmnn_scenario *scenario = dmnn_scenarios;
    while (strcmp(scenario->name, name) != 0)
        scenario++;
    fault_injector injector = {dmnn_rtl_new(&shape, &(dmnn_rtl_options){.seed = seed, .quick_build = true}, error),
                               kind, 0};
    if (!injector.rtl)
        return false;
    injector.rtl->bus.clock = run_faulty_clock;
    injector.rtl->bus.context = &injector;
    const bool passed = dmnn_scenario_run(scenario, &injector.rtl->bus, &shape, seed, error);
    dmnn_engine_close(&injector.rtl->engine);
    return passed;
}

TEST(test_fault_free_hardware_passes_with_any_seed) {
    dmnn_error error;
    for (uint32_t seed = 0; seed < 10; seed++)
        for (size_t s = 0; s < DMNN_SCENARIO_COUNT; s++)
            if (!run_scenario(dmnn_scenarios[s].name, NO_FAULT, seed, &error))
                fail_msg("%s, seed %u: %s", dmnn_scenarios[s].name, seed, error.message);
}

TEST(test_each_scenario_detects_its_fault) {
    static const struct {
        const char *scenario;
        fault_kind kind;
        const char *message;
    } cases[] = {
        {"registers", WRONG_ID, "ID (0x000) after reset is"},
        {"registers", READ_DROPPED, "timeout: a read got no response"},
        {"registers", SPURIOUS_BVALID, "no write is outstanding"},
        {"registers", EXOKAY, "neither OKAY nor SLVERR"},
        {"download", EARLY_LOADED, "dmnn_loader.v for LOADED"},
        {"batches", TRUNCATED_START, "during a long batch got OKAY"},
        {"pace", LATE_IRQ, "an equal batch directly after it"},
        {"pace", PULSED_IRQ, "does not stay high"},
        {"pace", LATE_IRQ_IN_LONG_BATCH, "more clocks, expected 96"},
        {"stalls", BREADY_IGNORED, "changed before bready"},
        {"stalls", RREADY_IGNORED, "changed before rready"},
        {"order", DATA_CORRUPTED_BEFORE_ADDRESS, "timeout: the driver was waiting"},
        {"illegal", STROBE_IGNORED, "without all four strobes got OKAY"},
        {"illegal", ADDRESS_ALIASED, "an unmapped address (0x800)"},
        {"full", ALWAYS_ROOM, "dmnn_memory.v for ROOM"},
        {"empty", NEVER_EMPTY, "with the memory empty got OKAY"},
        {"trickle", PATTERN_CORRUPTED_AFTER_IDLE, "of RESULT is"},
        {"reset", SECOND_PIN_RESET_IGNORED, "; see dmnn_"},
        {"reload", SECOND_RESET_WRITE_IGNORED, "LOAD with SLVERR"},
        {"interrupt", IDLE_MASK_IGNORED, "IRQ_ENABLE 0x2 is 0, expected 1"},
        {"duplex", DATA_CORRUPTED_DURING_READ, "of RESULT is"},
        {"long_batch", START_TRUNCATED_TO_8_BITS, "timeout"},
    };
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(cases); i++) {
        dmnn_error error = {.message = ""};
        if (run_scenario(cases[i].scenario, cases[i].kind, 1, &error) || !strstr(error.message, cases[i].message))
            fail_msg("%s: expected \"%s\", got \"%s\"", cases[i].scenario, cases[i].message, error.message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_fault_free_hardware_passes_with_any_seed),
                                       cmocka_unit_test(test_each_scenario_detects_its_fault)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
