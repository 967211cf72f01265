// The network clock by clock, element by element, to be read beside section 3.3 of the thesis.
#ifndef DMNN_ENGINE_REFERENCE_REFERENCE_H
#define DMNN_ENGINE_REFERENCE_REFERENCE_H

#include "model/engine/engine.h"
#include "model/spec/random_source.h"

// Random pulse generator, with the register that it compares against.
typedef struct {
    const uint16_t *numbers; // what its source gives on each clock of a window
    uint16_t state, value;
    bool pulse;
} dmnn_generator;

typedef struct {
    dmnn_generator weight;
    bool negative, product;
} dmnn_synapse;

// A neuron body. An input body uses only `buffer`; an output neuron only its value.
typedef struct {
    uint32_t excitatory, inhibitory; // product pulses on this clock
    bool fire;                       // this clock changes the accumulator
    int32_t accumulator;
    uint16_t count; // what new_iter would move to the buffer
    dmnn_generator buffer;
} dmnn_body;

// Between calls, every wire agrees with the registers.
typedef struct {
    dmnn_shape shape;
    dmnn_synapse *synapses;
    dmnn_body *units;
    size_t unit_count;
    dmnn_source_table *sources;
    uint32_t window_clock; // enabled clocks so far, modulo P
    dmnn_layer layers[DMNN_MAX_LAYERS];
} dmnn_reference;

// The network as it is after a download. It must be dense: see dmnn_image_extract_layer.
dmnn_reference *dmnn_reference_new(const dmnn_image *image, dmnn_error *error);
void dmnn_reference_free(dmnn_reference *network);
// One clock with net_enable high.
void dmnn_reference_step(dmnn_reference *network);
// One clock with new_iter high: counts move to buffers, and `pattern` to the input bodies.
void dmnn_reference_new_iter(dmnn_reference *network, const uint16_t *pattern);
// After a batch's new_iter number `iteration`, from 0, layer l's buffers hold pattern iteration - l. Stores them.
void dmnn_reference_collect(const dmnn_reference *network, const dmnn_batch *batch, size_t iteration);

#endif
