// Names follow the paper: F0's output is u0, F1's nodes are w, x, v, u, p and q, F2's are y, and the weights are z.
#include "model/classifiers/art2.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"

// The paper gives no values. These are the customary ones, and keep c d / (1 - d) <= 1 as the theory requires.
static const double A = 10, B = 10, C = 0.1, D = 0.9;
// F1 has settled when a cycle moves u by less than this.
static const double CONVERGENCE_TOLERANCE = 1e-6;
enum { MAX_F1_CYCLES = 100 };
// So that rounding decides no comparison that is an equality in exact arithmetic.
static const double EPSILON = 1e-12;

typedef struct {
    const dmnn_art2_options *options;
    uint32_t inputs, committed;
    double *u0, *u, *p, *v;       // one block, owned by u0
    double *y;                    // per node; RESET once it is rejected
    double *bottom_up, *top_down; // nodes x inputs
} art2_network;

static const double RESET = -1;

// Most of the time goes here. Several running sums let the compiler use vectors, in an order that is the same on every
// machine.
static inline double compute_dot_product(const double *a, const double *b, size_t count) {
    double sums[8] = {0}, sum = 0;
    size_t i = 0;
    for (; i + 8 <= count; i += 8)
        for (size_t k = 0; k < 8; k++)
            sums[k] += a[i + k] * b[i + k];
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum + (((sums[0] + sums[2]) + (sums[4] + sums[6])) + ((sums[1] + sums[3]) + (sums[5] + sums[7])));
}

static void normalise_vector(double *vector, uint32_t count) {
    const double scale = 1 / sqrt(compute_dot_product(vector, vector, count));
    for (uint32_t i = 0; i < count; i++)
        vector[i] *= scale;
}

// The signal function f.
static double apply_threshold(const art2_network *net, double x) {
    return x >= net->options->threshold - EPSILON ? x : 0;
}

// F0 at equilibrium: normalised, pruned and normalised again.
static void run_f0(art2_network *net, const dmnn_data *data, size_t row) {
    double largest = 0;
    for (size_t i = 0; i < net->inputs; i++) {
        net->u0[i] = dmnn_data_input(data, row, (uint32_t)i);
        largest = DMNN_MAX(largest, net->u0[i]);
    }
    for (size_t i = 0; i < net->inputs; i++)
        net->u0[i] /= largest; // no square can now overflow
    normalise_vector(net->u0, net->inputs);
    for (size_t i = 0; i < net->inputs; i++)
        net->u0[i] = apply_threshold(net, net->u0[i]);
    normalise_vector(net->u0, net->inputs);
}

// One iteration of F1's loops, from u and p to the next u. Returns the square of u's movement.
static double cycle_f1(art2_network *net) {
    double *w = net->v;
    for (size_t i = 0; i < net->inputs; i++)
        w[i] = net->u0[i] + A * net->u[i];
    const double to_x = 1 / sqrt(compute_dot_product(w, w, net->inputs)),
                 to_q = 1 / sqrt(compute_dot_product(net->p, net->p, net->inputs));
    for (size_t i = 0; i < net->inputs; i++)
        net->v[i] = apply_threshold(net, w[i] * to_x) + B * apply_threshold(net, net->p[i] * to_q);
    normalise_vector(net->v, net->inputs);
    const double cosine = compute_dot_product(net->u, net->v, net->inputs);
    memcpy(net->u, net->v, net->inputs * sizeof *net->u);
    return 2 - 2 * cosine;
}

// Adds a node's top-down weights to u to make p, and returns the orienting subsystem's |r|, where
// r = (u0 + c p) / (|u0| + |c p|) and |u0| = 1.
static double compute_match(art2_network *net, uint32_t node, const double *u) {
    const double *z = net->top_down + (size_t)node * net->inputs;
    for (size_t i = 0; i < net->inputs; i++)
        net->p[i] = u[i] + D * z[i];
    const double cp = C * sqrt(compute_dot_product(net->p, net->p, net->inputs));
    return sqrt(1 + 2 * C * compute_dot_product(net->u0, net->p, net->inputs) + cp * cp) / (1 + cp);
}

static bool is_reset(const art2_network *net, double r) {
    return r < net->options->vigilance - EPSILON;
}

// Mixes a node's top-down weights into F1 until F1 settles, or the match falls below the vigilance and resets it.
static bool run_resonance(art2_network *net, dmnn_art2_step *step) {
    memcpy(net->u, net->u0, net->inputs * sizeof *net->u);
    for (uint32_t cycle = 0; cycle < MAX_F1_CYCLES; cycle++) {
        step->match = compute_match(net, step->category, net->u);
        if (is_reset(net, step->match))
            return false;
        if (cycle_f1(net) < CONVERGENCE_TOLERANCE * CONVERGENCE_TOLERANCE)
            break;
    }
    return true;
}

// dz/dt = d (1 - d) (u / (1 - d) - z). Slow learning solves this over one presentation, with u held. Fast learning
// takes the joint equilibrium of z and F1, where u is the input on those features that survive the resonance.
static void update_weights(art2_network *net, uint32_t node) {
    if (net->options->fast) {
        for (size_t i = 0; i < net->inputs; i++)
            net->u[i] = net->u[i] > 0 ? net->u0[i] : 0;
        normalise_vector(net->u, net->inputs);
    }
    const double rate = net->options->fast ? 1 : net->options->rate;
    double *up = net->bottom_up + (size_t)node * net->inputs, *down = net->top_down + (size_t)node * net->inputs;
    for (size_t i = 0; i < net->inputs; i++) {
        up[i] += rate * (net->u[i] / (1 - D) - up[i]);
        down[i] += rate * (net->u[i] / (1 - D) - down[i]);
    }
    net->committed += node == net->committed;
}

// F2's winner; of equals, the oldest.
static uint32_t choose_winner(const double *y, uint32_t nodes) {
    uint32_t winner = 0;
    for (uint32_t j = 1; j < nodes; j++)
        if (y[j] > y[winner] + EPSILON)
            winner = j;
    return winner;
}

// Uncommitted nodes are all alike, so the first stands for the rest.
static int32_t search_categories(art2_network *net, dmnn_art2_step step) {
    const uint32_t nodes = DMNN_MIN(net->committed + 1, net->options->categories);
    for (uint32_t j = 0; j < nodes; j++)
        net->y[j] = compute_dot_product(net->u0, net->bottom_up + (size_t)j * net->inputs, net->inputs);
    for (uint32_t tried = 0;; tried++) {
        step.category = choose_winner(net->y, nodes);
        if (net->y[step.category] == RESET)
            return DMNN_ART2_NONE;
        step.fresh = step.category == net->committed;
        step.choice = net->y[step.category];
        step.resonates = run_resonance(net, &step);
        if (net->options->trace)
            net->options->trace(&step, net->options->context);
        if (step.resonates) {
            update_weights(net, step.category);
            return (int32_t)step.category;
        }
        net->y[step.category] = RESET;
        // The order of the resets matters only to a trace. Resetting together the nodes that would fail at once
        // keeps a long search linear in the nodes.
        for (uint32_t j = 0; !tried && !net->options->trace && j < nodes; j++)
            if (is_reset(net, compute_match(net, j, net->u0)))
                net->y[j] = RESET;
    }
}

static void run_pass(art2_network *net, const dmnn_data *data, dmnn_art2_result *result) {
    result->passes++;
    result->moved = 0;
    for (size_t row = 0; row < data->rows; row++) {
        run_f0(net, data, row);
        const int32_t category = search_categories(net, (dmnn_art2_step){.pass = result->passes, .row = row});
        result->moved += result->passes == 1 || category != result->category[row];
        result->category[row] = category;
    }
}

static void count_members(dmnn_art2_result *result, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        if (result->category[row] == DMNN_ART2_NONE)
            result->rejected++;
        else
            result->used += result->members[result->category[row]]++ == 0;
}

static bool check_row(const dmnn_data *data, size_t row, dmnn_error *error) {
    bool zero = true;
    for (uint32_t i = 0; i < data->inputs; i++) {
        const double input = dmnn_data_input(data, row, i);
        if (!(input >= 0))
            return DMNN_FAIL(error, "input %u is %g; ART2 takes no negative inputs, so shift that column", i, input);
        zero &= input == 0;
    }
    return !zero || DMNN_FAIL(error, "every input is 0; ART2 compares directions, and a zero vector has none");
}

static bool check_rows(const dmnn_data *data, const char *source, dmnn_error *error) {
    for (size_t row = 0; row < data->rows; row++)
        if (!check_row(data, row, error))
            return data->lines ? DMNN_FAIL_WITH_PREFIX(error, "%s:%u", source, data->lines[row])
                               : DMNN_FAIL_WITH_PREFIX(error, "%s: pattern %zu", source, row);
    return true;
}

static bool check_options(const dmnn_art2_options *options, uint32_t inputs, dmnn_error *error) {
    if (!(options->vigilance > 0 && options->vigilance <= 1))
        return DMNN_FAIL(error, "vigilance %g is outside (0, 1]", options->vigilance);
    if (!options->fast && !(options->rate > 0 && options->rate <= 1))
        return DMNN_FAIL(error, "rate %g is outside (0, 1]", options->rate);
    if (!(options->threshold >= 0 && options->threshold <= 1 / sqrt(inputs)))
        return DMNN_FAIL(error,
                         "threshold %g could erase an entire pattern; with %u inputs the maximum is 1/sqrt(%u) = %g",
                         options->threshold, inputs, inputs, 1 / sqrt(inputs));
    if ((size_t)options->categories * inputs > DMNN_ART2_MAX_WEIGHTS)
        return DMNN_FAIL(error, "%u categories of %u inputs exceed the limit of %d weights", options->categories,
                         inputs, DMNN_ART2_MAX_WEIGHTS);
    return true;
}

dmnn_art2_result *dmnn_art2_cluster(const dmnn_data *data, const dmnn_art2_options *options, dmnn_error *error) {
    const size_t inputs = data->inputs, weights = options->categories * inputs;
    dmnn_art2_result *result = check_options(options, data->inputs, error) &&
                                       check_rows(data, options->source ? options->source : "data", error)
                                   ? dmnn_calloc(1, sizeof *result, error)
                                   : NULL;
    if (!result)
        return NULL;
    result->category = dmnn_calloc(data->rows, sizeof *result->category, error);
    result->prototypes = dmnn_calloc(weights, sizeof *result->prototypes, error);
    result->members = dmnn_calloc(options->categories, sizeof *result->members, error);
    double *block = dmnn_calloc(4 * inputs + weights + options->categories, sizeof *block, error);
    const bool ok = result->category && result->prototypes && result->members && block;
    if (ok) {
        art2_network net = {.options = options,
                            .inputs = data->inputs,
                            .u0 = block,
                            .u = block + inputs,
                            .p = block + 2 * inputs,
                            .v = block + 3 * inputs,
                            .bottom_up = block + 4 * inputs,
                            .y = block + 4 * inputs + weights,
                            .top_down = result->prototypes};
        for (size_t i = 0; i < weights; i++)
            net.bottom_up[i] = options->initial / ((1 - D) * sqrt(data->inputs));
        do
            run_pass(&net, data, result);
        while (result->moved && result->passes < options->passes);
        result->committed = net.committed;
        count_members(result, data->rows);
        for (size_t node = 0; node < net.committed; node++)
            normalise_vector(result->prototypes + node * inputs, data->inputs);
    }
    free(block);
    if (ok)
        return result;
    dmnn_art2_free(result);
    return NULL;
}

void dmnn_art2_free(dmnn_art2_result *result) {
    if (!result)
        return;
    free(result->category);
    free(result->members);
    free(result->prototypes);
    free(result);
}
