#include "sim/tlm/controller_model.h"

#include "model/util/macros.h"
#include "sim/driver/driver.h"

enum { FETCH_CLOCKS = DMNN_FIELD_COUNT + 1 };

static void set_record_sizes(dmnn_controller_model *controller, const dmnn_shape *shape) {
    controller->in_words = dmnn_get_packed_word_count(shape->size[0], shape->bits);
    controller->out_words = dmnn_get_packed_word_count(dmnn_outputs(shape), shape->bits);
}

dmnn_controller_model dmnn_controller_model_init(uint64_t clock, const dmnn_shape *shape, uint32_t depth) {
    dmnn_controller_model controller = {.clock = clock, .folded = dmnn_shape_is_folded(shape)};
    set_record_sizes(&controller, shape);
    if (controller.folded) {
        controller.pattern_capacity =
            shape->core.capacity[DMNN_CAPACITY_INPUTS] / dmnn_get_values_per_word(shape->bits) + 2;
    } else {
        controller.pattern_capacity = controller.in_words * depth;
        controller.result_capacity = controller.out_words * depth;
        controller.pipeline = (dmnn_pipeline_state){shape->layers, dmnn_get_window_length(shape->bits)};
    }
    return controller;
}

void dmnn_controller_model_set_loaded(dmnn_controller_model *controller, const dmnn_shape *shape) {
    controller->loaded = true;
    if (!controller->folded)
        return;
    set_record_sizes(controller, shape);
    dmnn_layer_table table;
    dmnn_encode_layer_table(shape, &table);
    const uint64_t last_layer_clocks =
        dmnn_count_layer_clocks(table.fields[table.descriptor_count - 1], shape->core.capacity, shape->bits) -
        FETCH_CLOCKS;
    const uint64_t layer_clocks =
        dmnn_count_folded_clocks(shape) - dmnn_count_transfer_clocks(shape->size[0], shape->bits);
    controller->sequencer = (dmnn_sequencer_state){.values_per_word = dmnn_get_values_per_word(shape->bits),
                                                   .input_count = shape->size[0],
                                                   .hidden_clocks = layer_clocks - FETCH_CLOCKS - last_layer_clocks,
                                                   .last_layer_clocks = last_layer_clocks};
}

uint32_t dmnn_controller_model_get_status(const dmnn_controller_model *controller) {
    const dmnn_pipeline_state *pipeline = &controller->pipeline;
    const bool busy = controller->waiting || pipeline->in_layer || pipeline->capture || pipeline->unstored;
    const bool has_room = controller->folded
                              ? !controller->patterns
                              : controller->patterns + controller->in_words <= controller->pattern_capacity;
    return (uint32_t)controller->loaded << DMNN_STATUS_LOADED | (uint32_t)!busy << DMNN_STATUS_IDLE |
           (uint32_t)has_room << DMNN_STATUS_ROOM |
           (uint32_t)(controller->results >= controller->out_words) << DMNN_STATUS_RESULT;
}

static bool is_irq_pending(const dmnn_controller_model *controller) {
    return dmnn_controller_model_get_status(controller) & controller->irq_enable;
}

static void start_iteration(dmnn_controller_model *controller) {
    dmnn_pipeline_state *pipeline = &controller->pipeline;
    const uint64_t last_layer = UINT64_C(1) << (pipeline->layers - 1);
    pipeline->capture = pipeline->in_layer & last_layer;
    pipeline->in_layer = (pipeline->in_layer & (last_layer - 1)) << 1 | (controller->waiting > 0);
    controller->waiting -= controller->waiting > 0;
    controller->fetched = 0;
    if (pipeline->in_layer)
        pipeline->window_end = controller->clock + pipeline->window - 1;
}

static void advance_pipeline(dmnn_controller_model *controller, uint64_t limit) {
    dmnn_pipeline_state *pipeline = &controller->pipeline;
    const bool staged = controller->fetched == controller->in_words;
    const bool clk_enable =
        (controller->waiting ? staged : pipeline->in_layer != 0) && !pipeline->capture && !pipeline->unstored;
    const bool fetch = controller->waiting && !staged && controller->patterns;
    const bool store = pipeline->unstored && controller->results < controller->result_capacity;
    const bool new_iter = clk_enable && controller->clock >= pipeline->window_end && !pipeline->new_iter;
    if (!(fetch || store || new_iter || pipeline->new_iter || pipeline->capture)) {
        controller->clock = clk_enable ? DMNN_MIN(pipeline->window_end, limit) : limit;
        return;
    }
    controller->clock++;
    controller->patterns -= fetch;
    controller->fetched += fetch;
    controller->results += store;
    pipeline->unstored = pipeline->capture ? controller->out_words : pipeline->unstored - store;
    pipeline->capture = false;
    if (pipeline->new_iter)
        start_iteration(controller);
    pipeline->new_iter = new_iter;
}

// Takes one clock, and schedules `next_step` for `delay` clocks later.
static void finish_step(dmnn_controller_model *controller, dmnn_sequencer_step next_step, uint64_t delay) {
    controller->sequencer.step = next_step;
    controller->sequencer.step_clock = ++controller->clock + delay;
}

// INTAKE spends a clock on each word and on each of its values.
static void pop_pattern_word(dmnn_controller_model *controller) {
    const dmnn_sequencer_state *sequencer = &controller->sequencer;
    const uint32_t remaining = sequencer->input_count - controller->fetched++ * sequencer->values_per_word;
    controller->patterns--;
    if (remaining > sequencer->values_per_word)
        finish_step(controller, DMNN_AWAIT_PATTERN_WORD, sequencer->values_per_word);
    else
        finish_step(controller, DMNN_AWAIT_RESULT_READ, remaining + sequencer->hidden_clocks);
}

// The host sees none of a result's words until the last is in memory.
static void advance_sequencer(dmnn_controller_model *controller, uint64_t limit) {
    const dmnn_sequencer_state *sequencer = &controller->sequencer;
    if (controller->clock < sequencer->step_clock) {
        controller->clock = DMNN_MIN(sequencer->step_clock, limit);
    } else if (sequencer->step == DMNN_AWAIT_BATCH && controller->waiting) {
        controller->fetched = 0;
        finish_step(controller, DMNN_AWAIT_PATTERN_WORD, FETCH_CLOCKS);
    } else if (sequencer->step == DMNN_AWAIT_PATTERN_WORD && controller->patterns) {
        pop_pattern_word(controller);
    } else if (sequencer->step == DMNN_AWAIT_RESULT_READ && !controller->results) {
        finish_step(controller, DMNN_STORE_RESULT, sequencer->last_layer_clocks); // to the second clock of FINISH
    } else if (sequencer->step == DMNN_STORE_RESULT) {
        controller->results = controller->out_words;
        controller->waiting--;
        finish_step(controller, DMNN_AWAIT_BATCH, 0);
    } else {
        controller->clock = limit;
    }
}

// One clock or, while nothing changes, as many as possible up to `limit`.
static void advance_one_event(dmnn_controller_model *controller, uint64_t limit) {
    controller->irq = is_irq_pending(controller);
    if (controller->folded)
        advance_sequencer(controller, limit);
    else
        advance_pipeline(controller, limit);
}

void dmnn_controller_model_advance(dmnn_controller_model *controller, uint64_t clock) {
    while (controller->clock < clock)
        advance_one_event(controller, clock);
}

// Without a host access, STATUS bits only rise.
uint64_t dmnn_controller_model_get_next_irq(const dmnn_controller_model *controller) {
    if (is_irq_pending(controller))
        return controller->clock + !controller->irq;
    dmnn_controller_model future = *controller;
    while (!is_irq_pending(&future) && future.clock != DMNN_NEVER)
        advance_one_event(&future, DMNN_NEVER);
    return future.clock == DMNN_NEVER ? DMNN_NEVER : future.clock + 1;
}
