// A network as the host holds it: unquantised weights, and what turns a user's data into its inputs.
#ifndef DMNN_NETWORK_NETWORK_H
#define DMNN_NETWORK_NETWORK_H

#include "model/network/schema.h"
#include "model/spec/image.h"
#include "model/stages.h"
#include "model/util/string.h"

enum {
    DMNN_MAX_STAGES = 16,
    DMNN_MAX_ENTRIES = 1 << 22, // in the look-up tables of one stage
};

typedef struct {
    dmnn_shape shape;
    double *weights;     // one per synapse, in [-1, 1]
    uint16_t *seeds;     // for shape.bits, as in seed_assignment.h; NULL selects the default seeds
    bool *implanted;     // per unit, or NULL for none: neurons whose weights neither training nor pruning changes
    char **classes;      // a name per output, or NULL
    bool sigmoid;        // the thesis's baseline: logistic neurons and unbounded weights, which no hardware runs
    bool exact;          // weights and seeds were designed together, for this length and for inputs of 0 or 1
    dmnn_schema *schema; // or NULL
    uint32_t stage_count;
    dmnn_stage stages[DMNN_MAX_STAGES];
    void *stage_memory[DMNN_MAX_STAGES]; // owns each stage's arrays
} dmnn_net;

// A network of zero weights.
dmnn_net *dmnn_net_new(const dmnn_shape *shape, dmnn_error *error);
dmnn_net *dmnn_net_copy(const dmnn_net *net, dmnn_error *error);
// Zero weights and no seeds in another shape, with as many inputs as `net`, and its activation, stages and columns.
// Classes and targets are kept too, if there are as many outputs.
dmnn_net *dmnn_net_new_with_shape(const dmnn_net *net, const dmnn_shape *shape, dmnn_error *error);
// The same in the shape of `net`, with a copy of `stage` after its stages; size[0] becomes what that stage gives.
dmnn_net *dmnn_net_with_stage(const dmnn_net *net, const dmnn_stage *stage, dmnn_error *error);
// The same, keeping only `count` of the inputs. The data keep all their columns.
dmnn_net *dmnn_net_with_inputs(const dmnn_net *net, const uint32_t *kept, uint32_t count, dmnn_error *error);
void dmnn_net_free(dmnn_net *net);

// At the network's own register length its stored seeds apply; at another, or if it has none, dmnn_seeds_spread's.
dmnn_image *dmnn_image_compile(const dmnn_net *net, uint32_t bits, dmnn_error *error);

// Checks the rules of docs/files.md: weights, seeds, stage widths, names and the schema.
bool dmnn_net_validate(const dmnn_net *net, dmnn_error *error);
// Both validate the network.
dmnn_net *dmnn_net_read(const char *path, dmnn_error *error);
bool dmnn_net_write(const dmnn_net *net, const char *path, dmnn_error *error);
// The same in memory. `name` prefixes a message. The text is for free().
dmnn_net *dmnn_net_parse(const char *text, size_t length, const char *name, dmnn_error *error);
char *dmnn_net_format(const dmnn_net *net, dmnn_error *error);

// Marks a neuron as part of an implant.
bool dmnn_net_mark_implanted(dmnn_net *net, uint32_t layer, uint32_t neuron, dmnn_error *error);
static inline bool dmnn_net_is_implanted(const dmnn_net *net, uint32_t layer, uint32_t neuron) {
    return net->implanted && net->implanted[dmnn_shape_get_unit_offset(&net->shape, layer) + neuron];
}

// A neuron's weights, bias last.
static inline double *dmnn_net_get_neuron_weights(const dmnn_net *net, uint32_t layer, uint32_t neuron) {
    return net->weights + dmnn_shape_get_synapse_offset(&net->shape, layer) +
           (size_t)neuron * dmnn_shape_get_fan_in(&net->shape, layer);
}

// The width of a row of data, before the stages.
static inline uint32_t dmnn_net_get_raw_input_count(const dmnn_net *net) {
    return net->stage_count ? net->stages[0].inputs : net->shape.size[0];
}

// Without this, the data must lie in [0, 1].
static inline bool dmnn_net_has_scale_stage(const dmnn_net *net) {
    return net->stage_count && net->stages[0].kind == DMNN_STAGE_SCALE;
}

typedef struct {
    double low, high;
} dmnn_range;

// The range of a raw input that the network maps to [0, 1]: its scale stage's, or else [0, 1] itself.
static inline dmnn_range dmnn_net_get_input_range(const dmnn_net *net, uint32_t input) {
    dmnn_range range = {0, 1};
    if (dmnn_net_has_scale_stage(net)) {
        range.low = net->stages[0].numbers[input];
        range.high = net->stages[0].numbers[net->stages[0].inputs + input];
    }
    return range;
}

// Allows a millionth of the range at each end, which is far below one code.
static inline bool dmnn_range_contains(dmnn_range range, double value) {
    const double tolerance = 1e-6 * (range.high - range.low);
    return value >= range.low - tolerance && value <= range.high + tolerance;
}

// The network must have a scale stage.
void dmnn_net_set_input_range(dmnn_net *net, uint32_t input, dmnn_range range);

// How many earlier rows a result depends on.
size_t dmnn_net_get_history_length(const dmnn_net *net);

static inline dmnn_target dmnn_net_get_target(const dmnn_net *net, uint32_t output) {
    return dmnn_schema_get_target(net->schema, output);
}

typedef struct {
    char text[256]; // smaller than a dmnn_string_buffer, because there may be one for each of 65,535 outputs
} dmnn_output_name;
// The output's class, the name of its target column, or "out0".
dmnn_output_name dmnn_net_get_output_name(const dmnn_net *net, uint32_t output);

// A stage kind's name in network files and encoding specs, and a one-line description of a stage.
const char *dmnn_stage_get_kind_name(dmnn_stage_kind kind);
dmnn_string_buffer dmnn_describe_stage(const dmnn_stage *stage);

#endif
