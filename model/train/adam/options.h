// The options of dmnn_train (model/train/train.h).
#ifndef DMNN_TRAIN_ADAM_OPTIONS_H
#define DMNN_TRAIN_ADAM_OPTIONS_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "model/engine/engine.h"
#include "model/util/progress.h"

// Fine-tuning runs at most this many patterns on a caller's engine, and evaluates the training rows up to three times.
enum { DMNN_MAX_ENGINE_TUNING_PATTERNS = 40000 };

// The settings that a training used.
typedef struct {
    uint32_t epochs;
    double regularisation;
    bool validated; // cross-validation chose them
} dmnn_train_settings;

// Receives the mean loss per pattern over the last `epochs` passes, a fraction or more, of a stage such as "training".
typedef void dmnn_loss_observer(void *context, const char *stage, double epochs, double loss);

// Zero is the default of every field.
typedef struct {
    uint64_t seed;
    uint32_t epochs;  // passes over the data; 0 chooses them
    double noise;     // the fraction of the inputs flipped, x to 1 - x, resampled for every mini-batch
    const bool *mask; // per synapse: only these are trained, and the rest keep their values; NULL for the default mask
    bool resume;      // start from the network's trainable weights instead of random ones; the seeds are reset
    double l1_decay;  // moves every trainable weight towards 0 by this fraction of a step; seeds are not tuned
    // From 0 to 1: the probability that an input is replaced by its value in a random row, with L2 weight decay in
    // proportion. If this, `epochs` and `skip_validation` are all 0, dmnn_train chooses the first two by
    // cross-validation.
    double regularisation;
    bool skip_validation;
    bool choose_topology; // replace the network's hidden layers with ones that suit the data
    // NULL, or the circuit to fine-tune against in place of the fast engine. It must give hidden counts.
    dmnn_engine_factory *open_engine;
    const void *engine_context;
    dmnn_train_settings *used_settings; // NULL, or set by dmnn_train
    const dmnn_progress *progress;      // or NULL; called on the caller's thread
    // NULL, or a flag that a signal handler may set. Training then ends early, with the best network so far.
    const volatile sig_atomic_t *cancel_flag;
    // NULL, or called up to 100 times in each descent, restarts included and validation excluded.
    dmnn_loss_observer *observe_loss;
    void *observer_context;
} dmnn_train_options;

static inline bool dmnn_train_is_cancelled(const dmnn_train_options *options) {
    return options->cancel_flag && *options->cancel_flag;
}

#endif
