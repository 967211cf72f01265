#include "model/train/adam/sgd_loop.h"

#include <stdlib.h>

#include "model/train/adam/loss.h"
#include "model/train/adam/optimizer.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { NOISE_OFFSET_COUNT = 1024, CHECKPOINT_INTERVAL = 256, MAX_LOSS_REPORTS = 100 };

static const float WARM_UP_FRACTION = 0.05F; // of the steps
static const float L2_DECAY = 0.4F;          // times the rate and the regularisation

typedef struct {
    dmnn_train_context *training;
    const dmnn_sgd_schedule *schedule;
    dmnn_backprop_state *backprop;
    dmnn_minibatch *minibatch;
    dmnn_loss_settings loss_settings;
    float *noise_samples; // for add_pulse_noise, which starts at a random offset
    float losses[DMNN_MAX_MINIBATCH_SIZE];
    double unreported_loss;
    size_t unreported_count; // of patterns
} sgd_state;

static void run_chunk(sgd_state *state, uint32_t first, uint32_t count, dmnn_random random) {
    dmnn_backprop_state *backprop = state->backprop;
    const uint32_t last = backprop->shape.layers;
    dmnn_minibatch_load_activations(state->minibatch, 0, backprop, 0, first, count);
    for (uint32_t layer = 1; layer <= last; layer++) {
        dmnn_backprop_forward(backprop, layer, first, count);
        if (state->schedule->bit_true)
            dmnn_minibatch_load_activations(state->minibatch, 0, backprop, layer, first, count);
        else
            for (uint32_t pattern = first; pattern < first + count; pattern++)
                backprop->kernels->add_pulse_noise(
                    backprop, layer, pattern, state->noise_samples + dmnn_random_below(&random, NOISE_OFFSET_COUNT));
    }
    for (uint32_t pattern = first; pattern < first + count; pattern++) {
        const size_t row = dmnn_backprop_get_row_offset(backprop, last, pattern);
        state->losses[pattern] =
            dmnn_compute_loss(state->training->data, state->minibatch->rows[pattern], state->loss_settings,
                              backprop->values[last] + row, backprop->gradients[last] + row);
    }
    dmnn_backprop_backward(backprop, first, count);
}

// Returns the mini-batch's loss before the step.
static double take_step(sgd_state *state, float rate) {
    const uint32_t count = state->schedule->batch_size;
    const uint64_t seed = dmnn_random_next(&state->training->random);
#pragma omp parallel for schedule(dynamic) if (dmnn_backprop_is_threaded(state->backprop))
    for (uint32_t first = 0; first < count; first += DMNN_CHUNK_SIZE)
        run_chunk(state, first, DMNN_MIN(count - first, (uint32_t)DMNN_CHUNK_SIZE), dmnn_random_stream(seed, first));
    if (state->training->options->l1_decay > 0)
        dmnn_apply_l1_decay(state->backprop, rate * (float)state->training->options->l1_decay);
    if (state->training->options->regularisation > 0)
        dmnn_apply_l2_decay(state->backprop, rate * L2_DECAY * (float)state->training->options->regularisation);
    dmnn_adam_update_weights(state->backprop, count, rate);
    double loss = 0;
    for (uint32_t pattern = 0; pattern < count; pattern++)
        loss += state->losses[pattern];
    return loss;
}

static void report_loss(sgd_state *state, size_t step, double loss) {
    const dmnn_train_options *options = state->training->options;
    const dmnn_sgd_schedule *schedule = state->schedule;
    state->unreported_loss += loss;
    state->unreported_count += schedule->batch_size;
    if (!options->observe_loss ||
        step * MAX_LOSS_REPORTS / schedule->step_count == (step - 1) * MAX_LOSS_REPORTS / schedule->step_count)
        return;
    const double count = (double)state->unreported_count;
    options->observe_loss(options->observer_context, schedule->stage, count / (double)state->training->row_count,
                          state->unreported_loss / count);
    state->unreported_loss = 0;
    state->unreported_count = 0;
}

// The rate has a linear warm-up and a linear decay to 0. Until the last step, the network holds the weights from the
// end of the CHECKPOINT_INTERVAL with the least loss or, if the engine runs them, the latest.
static bool follow_schedule(sgd_state *state, dmnn_error *error) {
    dmnn_train_context *training = state->training;
    const dmnn_sgd_schedule *schedule = state->schedule;
    double loss = 0, min_loss = INFINITY;
    for (size_t step = 1; step <= schedule->step_count; step++) {
        const float fraction = (float)step / (float)(schedule->step_count + 1);
        dmnn_train_report_progress(training, schedule->stage, fraction);
        if (dmnn_train_is_cancelled(training->options)) {
            if (step <= CHECKPOINT_INTERVAL)
                dmnn_backprop_store_weights(state->backprop, training->net->weights);
            break;
        }
        dmnn_minibatch_sample(state->minibatch, training);
        if (schedule->bit_true && !dmnn_minibatch_run_engine(state->minibatch, training, error))
            return false;
        const double step_loss = take_step(state, schedule->rate * fminf(fraction / WARM_UP_FRACTION, 1 - fraction));
        report_loss(state, step, step_loss);
        loss += step_loss;
        const bool ends_interval = step % CHECKPOINT_INTERVAL == 0;
        if (schedule->bit_true || step == schedule->step_count || (ends_interval && loss < min_loss))
            dmnn_backprop_store_weights(state->backprop, training->net->weights);
        if (ends_interval) {
            min_loss = fmin(min_loss, loss);
            loss = 0;
        }
    }
    return true;
}

bool dmnn_run_sgd(dmnn_train_context *training, const dmnn_sgd_schedule *schedule, dmnn_error *error) {
    const dmnn_shape *shape = &training->net->shape;
    const size_t sample_count = NOISE_OFFSET_COUNT + dmnn_shape_get_hidden_count(shape) + dmnn_outputs(shape);
    sgd_state state = {.training = training,
                       .schedule = schedule,
                       .loss_settings = dmnn_get_loss_settings(shape, training->options->regularisation),
                       .backprop = dmnn_backprop_new(shape, schedule->batch_size, error),
                       .minibatch = dmnn_minibatch_new(shape, schedule->batch_size, error),
                       .noise_samples = dmnn_calloc(sample_count, sizeof *state.noise_samples, error)};
    bool ok = state.backprop && state.minibatch && state.noise_samples;
    if (ok) {
        const double amplitude = sqrt(3.0 / dmnn_get_window_length(shape->bits)) / 2;
        for (size_t i = 0; i < sample_count; i++)
            state.noise_samples[i] = (float)(amplitude * (2 * dmnn_random_unit(&training->random) - 1));
        dmnn_backprop_load_weights(state.backprop, training->net->weights, schedule->mask);
        ok = follow_schedule(&state, error);
    }
    dmnn_backprop_free(state.backprop);
    free(state.minibatch);
    free(state.noise_samples);
    return ok;
}
