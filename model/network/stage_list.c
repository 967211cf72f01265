#include "model/network/stage_list.h"

#include <string.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/string.h"

static const char *const kind_names[] = {
    [DMNN_STAGE_SCALE] = "scale", [DMNN_STAGE_SQUARE] = "square",       [DMNN_STAGE_LUT] = "lut",
    [DMNN_STAGE_DELAY] = "delay", [DMNN_STAGE_THRESHOLD] = "threshold", [DMNN_STAGE_SELECT] = "select",
};

const char *dmnn_stage_get_kind_name(dmnn_stage_kind kind) {
    return kind_names[kind];
}

bool dmnn_stage_parse_kind(const char *name, dmnn_stage_kind *kind, dmnn_error *error) {
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(kind_names); i++)
        if (strcmp(name, kind_names[i]) == 0) {
            *kind = (dmnn_stage_kind)i;
            return true;
        }
    return DMNN_FAIL(error, "'%.40s' is not a kind of stage", name);
}

static dmnn_string_buffer describe_effect(const dmnn_stage *stage) {
    switch (stage->kind) {
    case DMNN_STAGE_SCALE:
        return dmnn_string_format("each input's range to [0, 1]");
    case DMNN_STAGE_SQUARE:
        return dmnn_string_format("adds (2x - 1)^2 of each input");
    case DMNN_STAGE_LUT:
        return dmnn_string_format("adds %u look-up table%s of %zu entries", stage->tables,
                                  stage->tables == 1 ? "" : "s", dmnn_stage_numbers(stage) / stage->tables);
    case DMNN_STAGE_DELAY:
        return dmnn_string_format("adds %u earlier row%s", stage->size, stage->size == 1 ? "" : "s");
    case DMNN_STAGE_THRESHOLD:
        return dmnn_string_format("%u ramp%s per input", stage->size, stage->size == 1 ? "" : "s");
    case DMNN_STAGE_SELECT:
        break;
    }
    return dmnn_string_format("keeps the inputs in use");
}

dmnn_string_buffer dmnn_describe_stage(const dmnn_stage *stage) {
    return dmnn_string_format("%s: %s (%u in, %zu out)", kind_names[stage->kind], describe_effect(stage).text,
                              stage->inputs, dmnn_stage_outputs(stage));
}

size_t dmnn_net_get_history_length(const dmnn_net *net) {
    size_t rows = 0;
    for (uint32_t i = 0; i < net->stage_count; i++)
        rows += net->stages[i].kind == DMNN_STAGE_DELAY ? net->stages[i].size : 0;
    return rows;
}

bool dmnn_stage_check_sizes(const dmnn_stage *stage, dmnn_error *error) {
    const size_t outputs = dmnn_stage_outputs(stage);
    if (stage->inputs < 1 || stage->inputs > DMNN_MAX_LAYER_WIDTH || outputs < 1 || outputs > DMNN_MAX_LAYER_WIDTH)
        return DMNN_FAIL(error, "%s: %u values in and %zu out; a stage takes and gives 1 to %d",
                         kind_names[stage->kind], stage->inputs, outputs, DMNN_MAX_LAYER_WIDTH);
    if (stage->kind == DMNN_STAGE_DELAY && stage->size < 1)
        return DMNN_FAIL(error, "a delay is at least 1 step");
    if (stage->kind != DMNN_STAGE_LUT)
        return true;
    if (stage->size < 2 || stage->tables < 1 || stage->arity < 1)
        return DMNN_FAIL(error, "a look-up stage has at least 2 levels, and a table that an input addresses");
    const double entries = stage->tables * pow(stage->size, stage->arity);
    return entries <= DMNN_MAX_ENTRIES ||
           DMNN_FAIL(error, "look-up tables of %.3g entries; the limit is %d", entries, DMNN_MAX_ENTRIES);
}

static bool check_arrays(const dmnn_stage *stage, dmnn_error *error) {
    for (size_t i = 0; i < dmnn_stage_indices(stage); i++)
        if (stage->indices[i] >= stage->inputs)
            return DMNN_FAIL(error, "there is no input %u; the stage has inputs 0 to %u", stage->indices[i],
                             stage->inputs - 1);
    for (uint32_t i = 0; stage->kind == DMNN_STAGE_SCALE && i < stage->inputs; i++)
        if (!dmnn_is_valid_range(stage->numbers[i], stage->numbers[stage->inputs + i]))
            return DMNN_FAIL(error, "input %u: cannot scale from low %g to high %g", i, stage->numbers[i],
                             stage->numbers[stage->inputs + i]);
    for (size_t i = 0; stage->kind == DMNN_STAGE_LUT && i < dmnn_stage_numbers(stage); i++)
        if (!(stage->numbers[i] >= 0 && stage->numbers[i] <= 1))
            return DMNN_FAIL(error, "table entry %g is outside [0, 1]", stage->numbers[i]);
    return true;
}

bool dmnn_net_append_stage(dmnn_net *net, const dmnn_stage *stage, dmnn_error *error) {
    if (net->stage_count == DMNN_MAX_STAGES)
        return DMNN_FAIL(error, "a network has at most %d stages", DMNN_MAX_STAGES);
    if (!dmnn_stage_check_sizes(stage, error) || !check_arrays(stage, error))
        return false;
    const size_t number_count = dmnn_stage_numbers(stage), index_count = dmnn_stage_indices(stage);
    void *memory = dmnn_calloc(number_count * sizeof(double) + index_count * sizeof(uint32_t), 1, error);
    if (!memory)
        return false;
    net->stage_memory[net->stage_count] = memory;
    dmnn_stage *copy = &net->stages[net->stage_count++];
    *copy = *stage;
    copy->numbers = number_count ? memcpy(memory, stage->numbers, number_count * sizeof(double)) : NULL;
    copy->indices =
        index_count ? memcpy((double *)memory + number_count, stage->indices, index_count * sizeof(uint32_t)) : NULL;
    return true;
}

void dmnn_net_set_input_range(dmnn_net *net, uint32_t input, dmnn_range range) {
    double *numbers = net->stage_memory[0];
    numbers[input] = range.low;
    numbers[net->stages[0].inputs + input] = range.high;
}
