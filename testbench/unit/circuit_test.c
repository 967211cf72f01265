// The sources and neurons other than Kim's, against independent definitions.
#include <gsl/gsl_qrng.h>

#include "model/engine/engine.h"
#include "model/eval/evaluate.h"
#include "model/network/random_network.h"
#include "model/spec/hardware_options.h"
#include "model/spec/random_source.h"
#include "model/spec/seed_assignment.h"
#include "testbench/support/unit.h"

static dmnn_error error;

TEST(every_source_visits_each_number_once_per_window) {
    for (uint32_t source = 0; source < DMNN_SOURCE_COUNT; source++)
        for (uint32_t bits = DMNN_MIN_BITS; bits <= DMNN_MAX_BITS; bits++) {
            dmnn_source_table *table = dmnn_source_table_new(&(dmnn_shape){bits, false, 1, {8, 1}, source}, &error);
            assert_ok(table);
            for (const dmnn_source_cycle *cycle = table->slots; cycle < table->slots + DMNN_SLOT_COUNT; cycle++)
                for (uint32_t number = 1; number <= dmnn_get_window_length(bits); number++)
                    assert_int_equal(cycle->numbers[cycle->number_phases[number]], number);
            free(table);
        }
}

// GSL skips the point 0 too, but goes in Gray code order.
TEST(sobol_points_equal_those_of_gsl) {
    for (uint32_t bits = DMNN_MIN_BITS; bits <= DMNN_MAX_BITS; bits++) {
        dmnn_source_table *table =
            dmnn_source_table_new(&(dmnn_shape){bits, false, 1, {1, 1}, DMNN_SOURCE_SOBOL}, &error);
        assert_ok(table);
        const dmnn_source_cycle *input = &table->slots[dmnn_get_body_slot(0, 0)],
                                *weight = &table->slots[dmnn_get_synapse_slot(1, 0)];
        gsl_qrng *generator = gsl_qrng_alloc(gsl_qrng_sobol, 2);
        for (uint32_t i = 1; i <= dmnn_get_window_length(bits); i++) {
            double point[2];
            gsl_qrng_get(generator, point);
            assert_near(input->numbers[input->seed_phases[i ^ i >> 1]], ldexp(point[0], (int)bits - 1), 0);
            assert_near(weight->numbers[weight->seed_phases[i ^ i >> 1]], ldexp(point[1], (int)bits - 1), 0);
        }
        gsl_qrng_free(generator);
        free(table);
    }
}

TEST(single_lfsr_taps_stages_2_3_4_and_8) {
    dmnn_source_table *table =
        dmnn_source_table_new(&(dmnn_shape){9, false, 1, {8, 1}, DMNN_SOURCE_SINGLE_LFSR}, &error);
    assert_ok(table);
    for (const dmnn_source_cycle *cycle = table->slots; cycle < table->slots + DMNN_SLOT_COUNT; cycle++)
        for (const uint16_t *x = cycle->numbers; x < cycle->numbers + 255; x++)
            assert_int_equal(x[1], (*x << 1 & 255) | ((*x >> 1 ^ *x >> 2 ^ *x >> 3 ^ *x >> 7) & 1));
    free(table);
}

// With inputs of 0 or P a product has exactly 0 or |code| pulses, so the count follows from the contract's formula.
TEST(sum_neuron_floors_offsets_and_clamps) {
    dmnn_random random = dmnn_random_stream(1, 0);
    uint32_t low_count = 0, high_count = 0;
    for (uint32_t round = 0; round < 300; round++) {
        dmnn_shape shape = {6, round % 2, 1, {5, 1}, round % DMNN_SOURCE_COUNT, DMNN_NEURON_SUM};
        shape.scale[1] =
            (dmnn_layer_scale){round % 50 ? dmnn_random_below(&random, 4) : 15, dmnn_random_below(&random, 32)};
        dmnn_image *image = dmnn_image_new(&shape, &error);
        assert_ok(image);
        dmnn_assign_random_seeds(&shape, &random, image->seeds);
        uint16_t inputs[5], count;
        double sum = 0;
        for (uint32_t i = 0; i <= 5; i++) {
            image->codes[i] = (int16_t)((int)dmnn_random_below(&random, 63) - 31);
            const bool high = i == 5 || (inputs[i] = (uint16_t)(31 * dmnn_random_below(&random, 2)));
            sum += high * image->codes[i];
        }
        const double unclamped = floor(ldexp(sum, -(int)shape.scale[1].shift)) + shape.scale[1].offset;
        low_count += unclamped < 0;
        high_count += unclamped > 31;
        dmnn_engine *engine = dmnn_reference_open(image, &error);
        dmnn_moments moments;
        assert_ok(engine && engine->run(engine, &(dmnn_batch){1, inputs, &count}, &error) &&
                  dmnn_output_moments(image, inputs, &moments, &error));
        assert_near(count, fmin(fmax(unclamped, 0), 31), 0);
        assert_near(moments.mean, count, 1e-6);
        dmnn_engine_close(engine);
        dmnn_image_free(image);
    }
    assert_true(low_count > 20 && high_count > 20);
}

TEST(offset_follows_the_register_length) {
    const dmnn_shape shape = {7, false, 1, {1, 1}, .neuron = DMNN_NEURON_SUM, .scale[1] = {2, 32}};
    assert_int_equal(dmnn_shape_with_bits(&shape, 4).scale[1].offset, 4);   // 32 x 7 / 63 = 3.56
    assert_int_equal(dmnn_shape_with_bits(&shape, 9).scale[1].offset, 130); // 32 x 255 / 63 = 129.5
    assert_refused(dmnn_shape_check(&(dmnn_shape){7, false, 1, {1, 1}, .scale[1] = {1, 0}}, &error),
                   "only sum neurons");
    assert_refused(
        dmnn_shape_check(&(dmnn_shape){7, false, 1, {1, 1}, 0, DMNN_NEURON_SUM, .scale[1] = {0, 64}}, &error),
        "offset 64 is outside 0 to 63");
}

// Of an untrained layer of 25 inputs at n = 9 with default seeds, against its expected values, in percent of P.
static double measure_rms_error(dmnn_source_kind source) {
    enum { INPUTS = 25, NEURONS = 32, PATTERNS = 50, PERIOD = 255 };
    const dmnn_shape shape = {9, false, 1, {INPUTS, NEURONS}, source, DMNN_NEURON_SUM, .scale[1] = {0, 128}};
    const dmnn_layer layer = dmnn_shape_get_layer(&shape, 1);
    dmnn_random random = dmnn_random_stream(2, 0);
    dmnn_image *image = dmnn_image_new(&shape, &error);
    uint16_t *inputs = dmnn_create_random_patterns(&shape, PATTERNS, &random, &error), counts[PATTERNS * NEURONS];
    assert_ok(image && inputs && dmnn_seeds_spread(&shape, 0, image->seeds, &error));
    for (size_t i = 0; i < dmnn_shape_get_synapse_count(&shape); i++)
        image->codes[i] = (int16_t)((int)dmnn_random_below(&random, 129) - 64);
    dmnn_engine *engine = dmnn_fast_open(image, &error);
    assert_ok(engine && engine->run(engine, &(dmnn_batch){PATTERNS, inputs, counts}, &error));
    double squares = 0;
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(counts); i++) {
        const int16_t *codes = image->codes + i % NEURONS * layer.fan_in;
        const uint16_t *pattern = inputs + i / NEURONS * INPUTS;
        double expected = layer.scale.offset + (double)codes[INPUTS];
        for (size_t column = 0; column < INPUTS; column++)
            expected += codes[column] * (double)pattern[column] / PERIOD;
        squares += pow(counts[i] - fmin(fmax(expected, 0), PERIOD), 2);
    }
    dmnn_engine_close(engine);
    dmnn_image_free(image);
    free(inputs);
    return 100 * sqrt(squares / (PATTERNS * NEURONS)) / PERIOD;
}

TEST(sobol_halves_the_error_of_a_sum_layer) {
    const double lfsr = measure_rms_error(DMNN_SOURCE_LFSR), sobol = measure_rms_error(DMNN_SOURCE_SOBOL);
    print_message("RMS error: %.2f%% with LFSRs, %.2f%% with Sobol sources\n", lfsr, sobol);
    assert_true(sobol > 0 && sobol <= lfsr / 2);
}

TEST(default_options_are_left_out_of_the_verilog_parameters) {
    dmnn_shape shape = {9, true, 2, {2, 3, 1}};
    dmnn_verilog_parameter parameters[DMNN_MAX_VERILOG_PARAMETERS];
    assert_int_equal(dmnn_list_verilog_parameters(&shape, parameters), 4);
    assert_string_equal(parameters[3].value, "48'h000100030002");
    assert_int_equal(dmnn_encode_option_fields(&shape, 0x004), 0x89);
    const dmnn_hardware_option *source = &dmnn_hardware_options[DMNN_OPTION_SOURCE];
    assert_refused(dmnn_option_parse_value(source, "halton", &shape, &error),
                   "must be \"lfsr\", \"single-lfsr\" or \"sobol\"");
    assert_ok(dmnn_option_parse_value(source, "sobol", &shape, &error));
    assert_int_equal(dmnn_list_verilog_parameters(&shape, parameters), 5);
    assert_string_equal(parameters[2].name, "SOURCE");
    assert_int_equal(dmnn_encode_option_fields(&shape, 0x004), 0xc9);
    assert_int_equal(dmnn_encode_option_fields(&shape, 0x024), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_source_visits_each_number_once_per_window),
        cmocka_unit_test(sobol_points_equal_those_of_gsl),
        cmocka_unit_test(single_lfsr_taps_stages_2_3_4_and_8),
        cmocka_unit_test(sum_neuron_floors_offsets_and_clamps),
        cmocka_unit_test(offset_follows_the_register_length),
        cmocka_unit_test(sobol_halves_the_error_of_a_sum_layer),
        cmocka_unit_test(default_options_are_left_out_of_the_verilog_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
