#include "stages.h"

size_t dmnn_stage_outputs(const dmnn_stage *stage) {
    const size_t inputs = stage->inputs;
    switch (stage->kind) {
    case DMNN_STAGE_SQUARE:
        return 2 * inputs;
    case DMNN_STAGE_LUT:
        return inputs + stage->tables;
    case DMNN_STAGE_DELAY:
        return inputs * stage->size + inputs;
    case DMNN_STAGE_THRESHOLD:
        return inputs * stage->size;
    case DMNN_STAGE_SELECT:
        return stage->size;
    default:
        return inputs;
    }
}

size_t dmnn_stage_numbers(const dmnn_stage *stage) {
    if (stage->kind == DMNN_STAGE_SCALE)
        return 2 * (size_t)stage->inputs;
    size_t entries = stage->tables;
    for (uint32_t i = 0; i < stage->arity; i++)
        entries *= stage->size;
    return entries;
}

size_t dmnn_stage_indices(const dmnn_stage *stage) {
    return stage->kind == DMNN_STAGE_SELECT ? stage->size : (size_t)stage->tables * stage->arity;
}

size_t dmnn_stage_entry(const dmnn_stage *stage, uint32_t table, const double *inputs) {
    size_t entry = table;
    for (uint32_t i = 0; i < stage->arity; i++) {
        const uint32_t level = (uint32_t)(inputs[stage->indices[table * stage->arity + i]] * stage->size);
        entry = entry * stage->size + (level < stage->size ? level : stage->size - 1);
    }
    return entry;
}

// `out` still holds this stage's result for the row before, which is all the history that a delay needs.
static void apply_stage(const dmnn_stage *stage, bool started, const double *in, double *out) {
    const size_t inputs = stage->inputs, outputs = dmnn_stage_outputs(stage);
    switch (stage->kind) {
    case DMNN_STAGE_SCALE:
        for (size_t i = 0; i < inputs; i++)
            out[i] = dmnn_scale_value(in[i], stage->numbers[i], stage->numbers[inputs + i]);
        break;
    case DMNN_STAGE_SQUARE:
        for (size_t i = 0; i < inputs; i++) {
            out[i] = in[i];
            out[inputs + i] = (2 * in[i] - 1) * (2 * in[i] - 1);
        }
        break;
    case DMNN_STAGE_LUT:
        for (size_t i = 0; i < outputs; i++)
            out[i] = i < inputs ? in[i] : stage->numbers[dmnn_stage_entry(stage, (uint32_t)(i - inputs), in)];
        break;
    case DMNN_STAGE_DELAY:
        for (size_t i = 0; i < inputs; i++) {
            for (size_t age = stage->size; age > 0; age--)
                out[age * inputs + i] = started ? out[(age - 1) * inputs + i] : in[i];
            out[i] = in[i];
        }
        break;
    case DMNN_STAGE_THRESHOLD:
        for (size_t i = 0; i < inputs; i++)
            for (uint32_t unit = 0; unit < stage->size; unit++)
                out[i * stage->size + unit] = dmnn_scale_value(in[i] * stage->size - unit, 0, 1);
        break;
    case DMNN_STAGE_SELECT:
        for (size_t i = 0; i < outputs; i++)
            out[i] = in[stage->indices[i]];
        break;
    }
}

size_t dmnn_stream_memory(const dmnn_stage *stages, uint32_t count) {
    size_t doubles = 0;
    for (uint32_t i = 0; i < count; i++)
        doubles += dmnn_stage_outputs(&stages[i]);
    return doubles;
}

const double *dmnn_stream_step(dmnn_stream *stream, const double *row) {
    double *out = stream->memory;
    for (uint32_t i = 0; i < stream->count; i++) {
        apply_stage(&stream->stages[i], stream->started, row, out);
        row = out;
        out += dmnn_stage_outputs(&stream->stages[i]);
    }
    stream->started = true;
    return row;
}
