#include "sim/experiments/digit_datasets.h"

#include "model/util/macros.h"
#include "model/util/string.h"

const char *digits_get_set_name(digits_set set) {
    static const char *const names[] = {"ideal", "10% noise", "20% noise", "ideal + 10%", "ideal + 10% + 20%"};
    return names[set];
}

static dmnn_data *concatenate(const dmnn_data *first, const dmnn_data *second, dmnn_error *error) {
    if (first->inputs != second->inputs || first->outputs != second->outputs) {
        dmnn_error_set(error, "the digit files in weights/ differ in pixels or classes");
        return NULL;
    }
    dmnn_data *combined = dmnn_data_new(first->rows + second->rows, first->inputs, first->outputs, true, error);
    for (size_t row = 0; combined && row < combined->rows; row++) {
        const dmnn_data *source = row < first->rows ? first : second;
        const size_t source_row = row < first->rows ? row : row - first->rows;
        combined->labels[row] = source->labels[source_row];
        for (uint32_t i = 0; i < combined->inputs; i++)
            combined->values[row * combined->inputs + i] = dmnn_data_input(source, source_row, i);
    }
    return combined;
}

bool digits_read(const char *font, dmnn_data *sets[static DIGITS_SET_COUNT], dmnn_error *error) {
    static const char *const files[] = {"ideal", "noise10", "noise20"};
    bool ok = true;
    for (size_t set = 0; ok && set < DMNN_ARRAY_SIZE(files); set++)
        ok = (sets[set] = experiment_read_data(dmnn_string_format("%s_%s.csv", font, files[set]).text, 0, error));
    ok = ok && (sets[DIGITS_UP_TO_10] = concatenate(sets[DIGITS_IDEAL], sets[DIGITS_10], error)) &&
         (sets[DIGITS_UP_TO_20] = concatenate(sets[DIGITS_UP_TO_10], sets[DIGITS_20], error));
    if (!ok)
        digits_release(sets);
    return ok;
}

void digits_release(dmnn_data *sets[static DIGITS_SET_COUNT]) {
    for (size_t set = 0; set < DIGITS_SET_COUNT; set++)
        g_clear_pointer(&sets[set], dmnn_data_free);
}
