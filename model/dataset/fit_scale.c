#include "model/dataset/fit_scale.h"

#include <stdlib.h>

#include "model/dataset/fit_range.h"
#include "model/network/stage_list.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"

enum { MIN_PIXEL_COUNT = 16 };

static dmnn_range find_byte_range(const dmnn_data *data) {
    uint8_t min = UINT8_MAX, max = 0;
    const size_t count = data->rows * data->inputs;
    for (size_t i = 0; i < count && max - min < UINT8_MAX; i++) {
        min = DMNN_MIN(min, data->bytes[i]);
        max = DMNN_MAX(max, data->bytes[i]);
    }
    return min < max ? (dmnn_range){min / 255.0, max / 255.0} : (dmnn_range){0, 1};
}

static bool is_indicator(const dmnn_data *data, uint32_t input) {
    for (size_t row = 0; row < data->rows; row++)
        if (dmnn_data_input(data, row, input) != 0 && dmnn_data_input(data, row, input) != 1)
            return false;
    return true;
}

// A table holds images if it has many numeric columns, of which half have the table's minimum and a quarter come
// within a tenth of its maximum. `lows` and `highs` are scratch space, and `*range` receives the table's extremes.
static bool detect_image(const dmnn_data *data, double *lows, double *highs, dmnn_range *range) {
    const bool declared = data->image_shape.channels;
    if (!declared && (data->inputs < MIN_PIXEL_COUNT || data->origins || data->literal))
        return false;
    for (size_t row = 0; row < data->rows; row++)
        for (uint32_t i = 0; i < data->inputs; i++) {
            const double value = data->values[row * data->inputs + i];
            lows[i] = row ? DMNN_MIN(lows[i], value) : value;
            highs[i] = row ? DMNN_MAX(highs[i], value) : value;
        }
    range->low = dmnn_find_extremes(&(dmnn_column_view){lows, data->inputs, .stride = 1}).low;
    range->high = dmnn_find_extremes(&(dmnn_column_view){highs, data->inputs, .stride = 1}).high;
    if (declared)
        return dmnn_is_valid_range(range->low, range->high);
    uint32_t low_count = 0, high_count = 0, binary_count = 0;
    for (uint32_t i = 0; i < data->inputs; i++) {
        low_count += lows[i] == range->low;
        high_count += range->high - highs[i] <= 0.1 * (range->high - range->low);
        binary_count += lows[i] == 0 && highs[i] == 1 && is_indicator(data, i);
    }
    // Indicator columns beside other ones are no pixels; an image has at most a few such pixels, at its border.
    return dmnn_is_valid_range(range->low, range->high) && 2 * low_count >= data->inputs &&
           4 * high_count >= data->inputs && 20 * binary_count <= data->inputs;
}

// A value halfway between two codes rounds up, but its floating-point error, which depends on the column's unit, can
// make it round down. Shifting the range by a billionth then gives the same codes in every unit.
static dmnn_range break_ties(const dmnn_column_view *column, dmnn_range range, uint32_t bits) {
    const double shift = 1e-9 * (range.high - range.low);
    const dmnn_range shifted = {range.low - shift, range.high - shift};
    for (size_t i = 0; !column->literal && i < column->count; i++) {
        const double value = column->values[i * column->stride];
        if (dmnn_input_code(dmnn_scale_value(value, range.low, range.high), bits) !=
            dmnn_input_code(dmnn_scale_value(value, shifted.low, shifted.high), bits))
            return shifted;
    }
    return range;
}

static bool fit_input_range(const dmnn_data *data, uint32_t input, uint32_t bits, dmnn_range *range,
                            dmnn_error *error) {
    const uint32_t index = data->origins ? data->origins[input].column : input;
    *range = (dmnn_range){0, 1};
    if (data->origins && data->schema->columns[index].category_count)
        return true;
    const dmnn_column_view column = {.values = data->values + index,
                                     .count = data->rows,
                                     .stride = dmnn_data_get_row_width(data),
                                     .labels = data->labels,
                                     .class_count = data->outputs,
                                     .literal = data->literal,
                                     .trim_class_tails = data->trim_class_tails};
    if (!dmnn_fit_range(&column, range, error))
        return false;
    *range = break_ties(&column, *range, bits);
    return true;
}

bool dmnn_fit_scale_stage(dmnn_net *net, const dmnn_data *data, dmnn_error *error) {
    dmnn_range range = data->bytes ? find_byte_range(data) : (dmnn_range){0, 1};
    if (data->bytes && range.low == 0 && range.high == 1)
        return true;
    double *lows = dmnn_calloc(data->inputs, 2 * sizeof *lows, error);
    if (!lows)
        return false;
    double *highs = lows + data->inputs;
    const bool is_image = data->bytes || detect_image(data, lows, highs, &range);
    bool ok = true;
    for (uint32_t i = 0; ok && i < data->inputs; i++) {
        ok = is_image || fit_input_range(data, i, net->shape.bits, &range, error);
        lows[i] = range.low;
        highs[i] = range.high;
    }
    const dmnn_stage scale = {.kind = DMNN_STAGE_SCALE, .inputs = data->inputs, .numbers = lows};
    ok = ok && dmnn_net_append_stage(net, &scale, error);
    free(lows);
    return ok;
}
