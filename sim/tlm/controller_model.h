// The controller and the memory levels of either core, without the data.
// It is cycle-accurate, but skips the clocks in which only the network works.
#ifndef DMNN_TLM_CONTROLLER_MODEL_H
#define DMNN_TLM_CONTROLLER_MODEL_H

#include "sim/driver/folded_core.h"

#define DMNN_NEVER UINT64_MAX

// The parallel core's. The names are those of dmnn_controller.v.
typedef struct {
    uint32_t layers, window, unstored;
    uint64_t in_layer;
    uint64_t window_end; // the window's last clock
    bool new_iter, capture;
} dmnn_pipeline_state;

// The folded core's. Of the states of dmnn_sequencer.v, these depend on the host or are visible to it.
typedef enum {
    DMNN_AWAIT_BATCH,
    DMNN_AWAIT_PATTERN_WORD,
    DMNN_AWAIT_RESULT_READ,
    DMNN_STORE_RESULT
} dmnn_sequencer_step;
typedef struct {
    uint32_t values_per_word, input_count;
    uint64_t hidden_clocks, last_layer_clocks; // before and from the last layer's WAIT
    dmnn_sequencer_step step;
    uint64_t step_clock; // the states before `step` last until this edge
} dmnn_sequencer_state;

// The state after rising edge `clock`.
typedef struct {
    uint64_t clock;
    uint32_t in_words, out_words;               // of a pattern and of a result
    uint32_t pattern_capacity, result_capacity; // in words
    uint32_t patterns, results;                 // words in memory
    uint32_t waiting, fetched, irq_enable;
    bool folded, loaded, irq;
    dmnn_pipeline_state pipeline;
    dmnn_sequencer_state sequencer;
} dmnn_controller_model;

// The state after a reset. `depth` is the parallel core's DEPTH.
dmnn_controller_model dmnn_controller_model_init(uint64_t clock, const dmnn_shape *shape, uint32_t depth);
// Sets `loaded`, at the end of the download of a network of this shape.
void dmnn_controller_model_set_loaded(dmnn_controller_model *controller, const dmnn_shape *shape);
// Advances to `clock` without a host access. An earlier clock changes nothing.
void dmnn_controller_model_advance(dmnn_controller_model *controller, uint64_t clock);
uint32_t dmnn_controller_model_get_status(const dmnn_controller_model *controller);
// The first clock, from the present one, after which irq stays high if the host does nothing; or DMNN_NEVER.
uint64_t dmnn_controller_model_get_next_irq(const dmnn_controller_model *controller);

#endif
