#include "sim/export/integer_fit.h"

#include "model/util/macros.h"

enum { MIN_STEPS = 4000, MAX_REQUESTED_STEPS = 100000, MAX_DECIMALS = 22 }; // 10^22 is the last exact power of ten

// The derivation of one input of layer 1 from one raw input.
typedef struct {
    uint32_t column, age;
    uint32_t outputs[DMNN_MAX_STAGES]; // its index among each stage's outputs
} input_path;

// Consecutive samples with one code.
typedef struct {
    int32_t first, last;
    uint16_t code;
} code_run;

// Fails for a look-up table that several inputs address.
static bool trace_input(const dmnn_net *net, uint32_t index, input_path *path) {
    path->age = 0;
    for (uint32_t i = net->stage_count; i-- > 0;) {
        const dmnn_stage *stage = &net->stages[i];
        path->outputs[i] = index;
        if (stage->kind == DMNN_STAGE_LUT && index >= stage->inputs && stage->arity > 1)
            return false;
        path->age += stage->kind == DMNN_STAGE_DELAY ? index / stage->inputs : 0;
        if (stage->kind == DMNN_STAGE_SELECT)
            index = stage->indices[index];
        else if (stage->kind == DMNN_STAGE_LUT && index >= stage->inputs)
            index = stage->indices[index - stage->inputs];
        else
            index = stage->kind == DMNN_STAGE_THRESHOLD ? index / stage->size : index % stage->inputs;
    }
    path->column = index;
    return true;
}

// Output `index` of a stage, whose relevant input is x: the same arithmetic as in stages.c.
static double apply_stage(const dmnn_stage *stage, uint32_t index, double x) {
    if (stage->kind == DMNN_STAGE_SCALE)
        return dmnn_scale_value(x, stage->numbers[index], stage->numbers[stage->inputs + index]);
    if (stage->kind == DMNN_STAGE_THRESHOLD)
        return dmnn_scale_value(x * stage->size - index % stage->size, 0, 1);
    if (stage->kind == DMNN_STAGE_SQUARE && index >= stage->inputs)
        return (2 * x - 1) * (2 * x - 1);
    if (stage->kind == DMNN_STAGE_LUT && index >= stage->inputs)
        return stage
            ->numbers[(index - stage->inputs) * stage->size + DMNN_MIN((uint32_t)(x * stage->size), stage->size - 1)];
    return x;
}

// There are at least two samples per code on the steepest ramp, so that a segment's slope fits in 32 bits.
int dmnn_get_sample_decimals(const dmnn_net *net, uint32_t column) {
    double steps = 2.0 * dmnn_get_window_length(net->shape.bits);
    for (const dmnn_stage *stage = net->stages; stage < net->stages + net->stage_count; stage++)
        steps *= stage->kind == DMNN_STAGE_THRESHOLD ? stage->size : stage->kind == DMNN_STAGE_SQUARE ? 4 : 1;
    const dmnn_range range = dmnn_net_get_input_range(net, column);
    const double requested =
        ceil(log10(fmin(fmax(steps, MIN_STEPS), MAX_REQUESTED_STEPS)) - log10(range.high - range.low));
    const double representable = floor(log10(2e9) - log10(fmax(fabs(range.low), fabs(range.high))));
    return (int)fmin(requested, representable);
}

const char *dmnn_check_integer_form(const dmnn_net *net) {
    for (uint32_t i = 0; i < net->shape.size[0]; i++) {
        input_path path;
        if (!trace_input(net, i, &path))
            return "several inputs address one look-up table";
        const int decimals = dmnn_get_sample_decimals(net, path.column);
        const dmnn_range range = dmnn_net_get_input_range(net, path.column);
        if (abs(decimals) > MAX_DECIMALS || (range.high - range.low) * pow(10, decimals) < 100)
            return "32-bit samples cannot resolve the range of a column";
    }
    return NULL;
}

// Lists the stages' codes from just below the column's range to just above it, beyond which they saturate.
static GArray *list_code_runs(const dmnn_net *net, const input_path *path, uint32_t bits) {
    const int decimals = dmnn_get_sample_decimals(net, path->column);
    const dmnn_range range = dmnn_net_get_input_range(net, path->column);
    const double power = pow(10, abs(decimals));
    const int32_t last = (int32_t)ceil(range.high * pow(10, decimals)) + 1;
    GArray *runs = g_array_new(false, false, sizeof(code_run));
    code_run *run = NULL;
    for (int32_t sample = (int32_t)floor(range.low * pow(10, decimals)) - 1; sample <= last; sample++) {
        double x = decimals < 0 ? sample * power : sample / power; // rounded once, as parsing the decimal number is
        x = dmnn_net_has_scale_stage(net) ? x : dmnn_scale_value(x, 0, 1);
        for (uint32_t i = 0; i < net->stage_count; i++)
            x = apply_stage(&net->stages[i], path->outputs[i], x);
        const code_run next = {sample, sample, dmnn_input_code(x, bits)};
        if (!run || run->code != next.code) {
            g_array_append_val(runs, next);
            run = &g_array_index(runs, code_run, runs->len - 1);
        }
        run->last = sample;
    }
    return runs;
}

// Finds a line through all the runs by bisection on its slope. For a given slope each end of a run bounds the intercept
// from both sides; if the bounds cross, the order of the two samples that set them tells which way to move.
static bool fit_segment(const code_run *runs, size_t count, dmnn_segment *segment) {
    for (int64_t low = INT32_MIN, high = INT32_MAX; low <= high;) {
        const int64_t slope = low + (high - low) / 2;
        int64_t min_intercept = INT64_MIN, max_intercept = INT64_MAX, min_offset = 0, max_offset = 0;
        for (size_t i = 0; i < 2 * count; i++) {
            const int64_t offset = (int64_t)(i % 2 ? runs[i / 2].last : runs[i / 2].first) - runs->first;
            const int64_t intercept = ((int64_t)runs[i / 2].code << 32) - slope * offset;
            if (intercept > min_intercept) {
                min_intercept = intercept;
                min_offset = offset;
            }
            if (intercept + UINT32_MAX < max_intercept) {
                max_intercept = intercept + UINT32_MAX;
                max_offset = offset;
            }
        }
        if (min_intercept <= max_intercept) {
            *segment = (dmnn_segment){runs->first, (int32_t)slope, (uint64_t)(min_intercept - slope * runs->first)};
            return true;
        }
        if (min_offset > max_offset)
            low = slope + 1;
        else
            high = slope - 1;
    }
    return false;
}

// Fits as many runs as one segment can, by exponential search, and returns their number.
static size_t fit_longest_segment(const code_run *runs, size_t count, dmnn_segment *segment) {
    *segment = (dmnn_segment){runs->first, 0, (uint64_t)runs->code << 32};
    size_t fitted_count = 1, step = 1;
    for (bool is_growing = true; step; step = is_growing ? 2 * step : step / 2)
        if (fitted_count + step <= count && fit_segment(runs, fitted_count + step, segment))
            fitted_count += step;
        else
            is_growing = false;
    return fitted_count;
}

bool dmnn_fit_integer_input(const dmnn_net *net, uint32_t index, uint32_t bits, dmnn_integer_input *input,
                            GArray *segments) {
    input_path path;
    if (!trace_input(net, index, &path))
        return false;
    g_autoptr(GArray) run_array = list_code_runs(net, &path, bits);
    code_run *runs = &g_array_index(run_array, code_run, 0), *last_run = runs + run_array->len - 1;
    const int32_t first_sample = runs->first, last_sample = last_run->last;
    runs->first = runs->last; // clamping covers the rest of the first and the last run
    last_run->last = last_run->first;
    g_array_set_size(segments, 0);
    for (size_t i = 0; i < run_array->len;) {
        dmnn_segment segment;
        i += fit_longest_segment(runs + i, run_array->len - i, &segment);
        g_array_append_val(segments, segment);
    }
    *input = (dmnn_integer_input){.sample_index = path.age * dmnn_net_get_raw_input_count(net) + path.column,
                                  .min = runs->first,
                                  .max = last_run->last,
                                  .segment_count = segments->len,
                                  .segments = &g_array_index(segments, dmnn_segment, 0)};
    const code_run *run = runs;
    for (int32_t sample = first_sample; sample <= last_sample; sample++) {
        run += run < last_run && sample > run->last;
        if (dmnn_encode_sample(input, sample) != run->code)
            return false;
    }
    return true;
}
