#include "model/train/thesis/rules.h"

#include <stdlib.h>
#include <string.h>

#include "model/train/thesis/backprop.h"
#include "model/util/alloc.h"
#include "model/util/random.h"

// Section 4.4.3's phi, beta and "few percent", for which it gives no values.
static const double RATE_GROWTH = 1.05, RATE_REDUCTION = 0.7, ERROR_ALLOWANCE = 1.04;
static const double DIVERGED_WEIGHT = 2;

typedef struct {
    const dmnn_thesis_options *options;
    dmnn_thesis_backprop pass;
    dmnn_f64x4 *weights, *descent;
    dmnn_f64x4 *trainable; // 1 or 0
    dmnn_f64x4 *change;    // Malik's register per pattern, summed over the patterns, which is all that the update needs
    dmnn_f64x4 *checkpoint; // weights and descent before the step that the adaptive rule may undo
} trainer_state;

const char *dmnn_thesis_get_rule_name(dmnn_thesis_rule rule) {
    static const char *const names[] = {"kim", "malik", "adaptive", "samad", "fuzzy", "sigmoid"};
    return names[rule];
}

dmnn_thesis_options dmnn_thesis_get_defaults(dmnn_thesis_rule rule) {
    const bool kim = rule == DMNN_THESIS_KIM;
    return (dmnn_thesis_options){.rule = rule,
                                 .rate = 0.2,
                                 .momentum = 0.5,
                                 .tolerance = kim ? 1e-4 : 1e-5,
                                 .iterations = 30000,
                                 .attempts = kim ? 1 : 10,
                                 .spread = 0.5,
                                 .off = 0.45,
                                 .on = 0.55,
                                 .seed = 1};
}

// Equations 4.57 to 4.59.
DMNN_WITH_AVX2 static void apply_step(const trainer_state *trainer, double rate, double momentum) {
    const double tiny = 1e-200; // flushes a decaying change to 0 before it is subnormal, and slow
    for (size_t i = 0; i < trainer->pass.weight_blocks; i++) {
        trainer->change[i] =
            rate * trainer->descent[i] * trainer->trainable[i] + momentum * trainer->change[i] + tiny - tiny;
        trainer->weights[i] += trainer->change[i];
    }
    double *weights = (double *)trainer->weights;
    for (size_t i = 0; trainer->options->l1_decay > 0 && i < trainer->pass.weight_blocks * DMNN_F64_LANES; i++)
        weights[i] -= copysign(trainer->options->l1_decay, weights[i]) * ((const double *)trainer->trainable)[i];
}

// log2 plus a constant, linear between the powers of two: the same on every CPU.
static double approximate_log2(double x) {
    int exponent;
    const double fraction = frexp(x, &exponent);
    return exponent + 2 * fraction;
}

static double get_membership(double x, int set) {
    return fmax(0, 1 - fabs(x - set));
}

double dmnn_get_fuzzy_factor(double error, double time) {
    enum { VERY_SMALL = 1, SMALL, LARGE, VERY_LARGE };
    static const int rules[3][4] = {{SMALL, LARGE, VERY_LARGE, VERY_LARGE},
                                    {VERY_SMALL, SMALL, LARGE, VERY_LARGE},
                                    {VERY_SMALL, SMALL, LARGE, LARGE}};
    double level = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            level += get_membership(2 * time, row) * get_membership(3 * fmin(error, 1), column) * rules[row][column];
    return level / 2.5;
}

// A weight this far outside [-1, 1] has diverged (5.5.1.2). The weights are checked every 64 iterations, for speed.
static bool has_diverged(const trainer_state *trainer, double error, uint32_t iteration) {
    const bool checks_weights = trainer->options->rule != DMNN_THESIS_SIGMOID && iteration % 64 == 0;
    for (size_t i = 0; checks_weights && i < trainer->pass.weight_blocks * DMNN_F64_LANES; i++)
        if (fabs(((const double *)trainer->weights)[i]) > DIVERGED_WEIGHT)
            return true;
    return !isfinite(error);
}

static void run_iterations(const trainer_state *trainer, dmnn_thesis_result *result) {
    const dmnn_thesis_options *options = trainer->options;
    const size_t checkpoint_size = 2 * trainer->pass.weight_blocks * sizeof *trainer->weights;
    const double base_momentum = options->rule == DMNN_THESIS_KIM ? 0 : options->momentum; // Kim's is inside the pass
    double rate = options->rate, momentum = base_momentum,
           error = trainer->pass.compute_gradient(&trainer->pass, trainer->weights, trainer->descent);
    const double log_tolerance = approximate_log2(options->tolerance),
                 log_range = approximate_log2(error) - log_tolerance;
    uint32_t iteration = 0;
    for (; iteration < options->iterations && error > options->tolerance && !has_diverged(trainer, error, iteration);
         iteration++) {
        const double previous_error = error;
        if (options->rule == DMNN_THESIS_FUZZY)
            rate = options->rate * dmnn_get_fuzzy_factor((approximate_log2(error) - log_tolerance) / log_range,
                                                         (double)iteration / options->iterations);
        if (options->rule == DMNN_THESIS_ADAPTIVE)
            memcpy(trainer->checkpoint, trainer->weights, checkpoint_size);
        apply_step(trainer, rate, momentum);
        error = trainer->pass.compute_gradient(&trainer->pass, trainer->weights, trainer->descent);
        if (options->rule == DMNN_THESIS_ADAPTIVE && error < previous_error) {
            rate *= RATE_GROWTH;
            momentum = base_momentum;
        } else if (options->rule == DMNN_THESIS_ADAPTIVE && !(error <= previous_error * ERROR_ALLOWANCE)) {
            memcpy(trainer->weights, trainer->checkpoint, checkpoint_size);
            error = previous_error;
            rate *= RATE_REDUCTION;
            momentum = 0;
        }
    }
    result->iterations = iteration;
    result->error = error;
}

static bool is_trainable(const trainer_state *trainer, size_t synapse) {
    return !trainer->options->mask || trainer->options->mask[synapse];
}

// Steps 2 to 7 of section 5.2.2.
static void run_attempt(const trainer_state *trainer, dmnn_net *net, dmnn_thesis_result *result) {
    const size_t synapse_count = dmnn_shape_get_synapse_count(&net->shape);
    double *weights = (double *)trainer->weights;
    dmnn_random random = dmnn_random_stream(trainer->options->seed, result->attempts++);
    memset(trainer->weights, 0, 4 * trainer->pass.weight_blocks * sizeof *trainer->weights);
    for (size_t s = 0; s < synapse_count; s++) {
        const size_t index = dmnn_thesis_get_weight_index(&trainer->pass, &net->shape, s);
        const bool randomised = is_trainable(trainer, s) && !trainer->options->resume;
        weights[index] = randomised ? trainer->options->spread * dmnn_random_unit(&random) : net->weights[s];
        ((double *)trainer->trainable)[index] = is_trainable(trainer, s);
    }
    run_iterations(trainer, result);
    bool valid = isfinite(result->error);
    for (size_t s = 0; s < synapse_count; s++) {
        if (is_trainable(trainer, s))
            net->weights[s] = weights[dmnn_thesis_get_weight_index(&trainer->pass, &net->shape, s)];
        valid &= net->sigmoid || fabs(net->weights[s]) <= 1;
    }
    result->outcome = !valid                                         ? DMNN_THESIS_INVALID
                      : result->error <= trainer->options->tolerance ? DMNN_THESIS_CONVERGED
                                                                     : DMNN_THESIS_STALLED;
}

bool dmnn_thesis_train(dmnn_net *net, const dmnn_data *data, const dmnn_thesis_options *options,
                       dmnn_thesis_result *result, dmnn_error *error) {
    trainer_state trainer = {.options = options};
    const bool ok = dmnn_thesis_backprop_init(&trainer.pass, net, data, options, error) &&
                    (trainer.weights = dmnn_calloc(6 * trainer.pass.weight_blocks, sizeof *trainer.weights, error));
    if (ok) {
        trainer.descent = trainer.weights + trainer.pass.weight_blocks;
        trainer.trainable = trainer.descent + trainer.pass.weight_blocks;
        trainer.change = trainer.trainable + trainer.pass.weight_blocks;
        trainer.checkpoint = trainer.change + trainer.pass.weight_blocks;
        net->sigmoid = options->rule == DMNN_THESIS_SIGMOID;
        *result = (dmnn_thesis_result){0};
        do
            run_attempt(&trainer, net, result);
        while (result->outcome == DMNN_THESIS_INVALID && result->attempts < options->attempts);
    }
    free(trainer.weights);
    dmnn_thesis_backprop_release(&trainer.pass);
    return ok;
}
