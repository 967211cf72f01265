#include "sim/wave/tile_signals.h"

#include "model/util/macros.h"

enum { CAPTURE_STATE = 9 }; // of dmnn_sequencer.v

// The first row that matches, and that the kind of neuron has, applies.
static const struct {
    uint32_t signal;
    dmnn_tile_signal probe;
} probes[] = {
    {WAVE_STATE, DMNN_TILE_STATE},
    {WAVE_CAPTURE, DMNN_TILE_STATE},
    {DMNN_NET_ENABLE, DMNN_TILE_NET_ENABLE},
    {WAVE_FIRST_TILE, DMNN_TILE_FIRST_TILE},
    {WAVE_LAST_TILE, DMNN_TILE_LAST_TILE},
    {WAVE_INTAKE_VALID, DMNN_TILE_INTAKE_VALID},
    {WAVE_INTAKE_VALUE, DMNN_TILE_INTAKE_VALUE},
    {WAVE_OUTPUT_VALID, DMNN_TILE_OUTPUT_VALID},
    {WAVE_OUTPUT_VALUE, DMNN_TILE_OUTPUT_VALUE},
    {WAVE_INPUT, DMNN_TILE_BUFFER},
    {WAVE_INPUT_LFSR, DMNN_TILE_BODY_LFSR},
    {DMNN_INPUT_PULSE, DMNN_TILE_INPUT_PULSE},
    {DMNN_SYNAPSE_LFSR, DMNN_TILE_SYNAPSE_LFSR},
    {DMNN_WEIGHT, DMNN_TILE_WEIGHT},
    {DMNN_WEIGHT_PULSE, DMNN_TILE_WEIGHT_PULSE},
    {DMNN_PRODUCT, DMNN_TILE_PRODUCT},
    {DMNN_EXCITE, DMNN_TILE_EXCITE},
    {DMNN_INHIBIT, DMNN_TILE_INHIBIT},
    {DMNN_EXCITATORY, DMNN_TILE_LINES},
    {DMNN_INHIBITORY, DMNN_TILE_LINES},
    {DMNN_FIRE, DMNN_TILE_LINES},
    {DMNN_EXCITATORY, DMNN_TILE_EXCITATORY},
    {DMNN_INHIBITORY, DMNN_TILE_INHIBITORY},
    {WAVE_TILE_EXCITATORY, DMNN_TILE_EXCITATORY},
    {WAVE_TILE_INHIBITORY, DMNN_TILE_INHIBITORY},
    {DMNN_ACCUMULATOR, DMNN_TILE_ACCUMULATOR},
    {DMNN_COUNTER, DMNN_TILE_COUNTER},
};

dmnn_tile_signal wave_get_tile_probe(uint32_t signal, const dmnn_shape *shape) {
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(probes); i++)
        if (probes[i].signal == signal && dmnn_tile_signal_get_instance_count(probes[i].probe, shape))
            return probes[i].probe;
    return DMNN_TILE_SIGNAL_COUNT;
}

// A row in the tile's coordinates shows only what is probed. A neuron's also shows what the host derives.
bool wave_folded_core_has_row(const dmnn_shape *shape, const wave_row *row) {
    const uint32_t signal = row->signal;
    if (signal == WAVE_TILE_EXCITATORY || signal == WAVE_TILE_INHIBITORY)
        return shape->neuron == DMNN_NEURON_OR;
    if (signal >= WAVE_CURRENT_PATTERN && signal <= WAVE_FIRST_COLUMN)
        return signal != WAVE_POSITION || dmnn_shape_is_convolutional(shape);
    if (wave_get_tile_probe(signal, shape) != DMNN_TILE_SIGNAL_COUNT)
        return !row->in_tile || signal != DMNN_FIRE;
    return !row->in_tile && (signal == DMNN_COUNTER || signal == DMNN_BUFFER || wave_is_model_signal(signal));
}

double wave_decode_tile_value(uint32_t signal, const dmnn_shape *shape, uint32_t value) {
    const bool is_or = shape->neuron == DMNN_NEURON_OR;
    if (signal == WAVE_CAPTURE)
        return value == CAPTURE_STATE;
    if (signal == DMNN_FIRE)
        return value == 1;
    if (is_or && (signal == DMNN_EXCITATORY || signal == DMNN_INHIBITORY))
        return value >> (signal == DMNN_INHIBITORY) & 1;
    return wave_decode_value(signal, shape->bits, value);
}

wave_fault wave_convert_tile_mismatch(const dmnn_mismatch *mismatch, const dmnn_shape *shape) {
    wave_fault fault = {mismatch->clock, WAVE_ANY, mismatch->layer, mismatch->index, mismatch->expected};
    const dmnn_tile_signal probe =
        mismatch->tile_signal == DMNN_TILE_BODY_PULSE ? DMNN_TILE_INPUT_PULSE : mismatch->tile_signal;
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(probes) && fault.signal == WAVE_ANY; i++) {
        const uint32_t signal = probes[i].signal;
        if (wave_get_tile_probe(signal, shape) == probe && wave_decode_tile_value(signal, shape, mismatch->expected) !=
                                                               wave_decode_tile_value(signal, shape, mismatch->actual))
            fault.signal = signal;
    }
    if (probe == DMNN_TILE_WEIGHT) // +0 and -0 compare as equal
        fault.signal = DMNN_WEIGHT;
    if (dmnn_tile_signal_get_scope(probe) == DMNN_TILE_SCALAR)
        fault.layer = 0;
    return fault;
}
