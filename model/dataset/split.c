#include "model/dataset/split.h"

#include <stdlib.h>

#include "model/dataset/fit_schema.h"
#include "model/util/alloc.h"
#include "model/util/random.h"

typedef enum { TRAINING_ROW, TEST_ROW, UNUSED_ROW } row_part;

static uint32_t get_label(const dmnn_data *data, size_t row) {
    return data->labels ? data->labels[row] : 0;
}

static uint32_t get_class_count(const dmnn_data *data) {
    return data->labels ? data->outputs : 1;
}

// A random permutation of the rows, followed by each class's row count.
static uint32_t *shuffle_and_count(const dmnn_data *data, uint64_t seed, dmnn_error *error) {
    uint32_t *order = dmnn_calloc(data->rows + get_class_count(data), sizeof *order, error);
    if (!order)
        return NULL;
    for (size_t row = 0; row < data->rows; row++)
        order[data->rows + get_label(data, row)]++;
    dmnn_random random = dmnn_random_stream(seed, 0);
    dmnn_random_fill_permutation(&random, order, (uint32_t)data->rows);
    return order;
}

// Each class's rounding error carries over to the next class.
static bool draw_holdout(const dmnn_data *data, dmnn_holdout holdout, row_part *parts, dmnn_error *error) {
    uint32_t *order = shuffle_and_count(data, holdout.seed, error);
    if (!order)
        return false;
    uint32_t *quotas = order + data->rows;
    double carry = 0;
    for (uint32_t k = 0; k < get_class_count(data); k++) {
        carry += holdout.fraction * quotas[k];
        quotas[k] = (uint32_t)fmax(0, fmin(fmin(round(carry), ceil(holdout.fraction * quotas[k])), quotas[k] - 1.0));
        carry -= quotas[k];
    }
    for (size_t i = 0; i < data->rows; i++) {
        uint32_t *quota = &quotas[get_label(data, order[i])];
        if (*quota) {
            parts[order[i]] = TEST_ROW;
            --*quota;
        }
    }
    free(order);
    return true;
}

// Numbers the shuffled rows class by class; a row's number modulo `fold_count` is its fold.
static bool draw_fold(const dmnn_data *data, uint32_t fold_count, uint32_t fold_index, uint64_t seed, row_part *parts,
                      dmnn_error *error) {
    uint32_t *order = shuffle_and_count(data, seed, error);
    if (!order)
        return false;
    uint32_t *class_ends = order + data->rows;
    for (uint32_t k = 1; k < get_class_count(data); k++)
        class_ends[k] += class_ends[k - 1];
    for (size_t i = 0; i < data->rows; i++)
        if (--class_ends[get_label(data, order[i])] % fold_count == fold_index)
            parts[order[i]] = TEST_ROW;
    free(order);
    return true;
}

static dmnn_data *select_part(const dmnn_data *data, const row_part *parts, row_part part, dmnn_error *error) {
    uint32_t *rows = dmnn_calloc(data->rows, sizeof *rows, error);
    if (!rows)
        return NULL;
    size_t count = 0;
    for (uint32_t row = 0; row < data->rows; row++)
        if (parts[row] == part)
            rows[count++] = row;
    if (!count)
        dmnn_error_set(error, "that holdout leaves none of the %zu patterns to %s on", data->rows,
                       part == TEST_ROW ? "test" : "train");
    dmnn_data *subset = count ? dmnn_data_select(data, rows, count, error) : NULL;
    free(rows);
    return subset;
}

static bool split_rows(const dmnn_data *data, const row_part *parts, bool series, dmnn_data **training,
                       dmnn_data **test, dmnn_error *error) {
    bool ok = (*training = select_part(data, parts, TRAINING_ROW, error)) &&
              (*test = select_part(data, parts, TEST_ROW, error)) &&
              (!data->schema_is_fitted || dmnn_data_fit_schema(*training, *test, error));
    if (ok && series) {
        (*test)->out_of_order = (*training)->out_of_order;
        ok = ((*test)->history = dmnn_data_select(*training, NULL, (*training)->rows, error));
    }
    if (!ok) {
        dmnn_data_free(*training);
        dmnn_data_free(*test);
        *training = *test = NULL;
    }
    return ok;
}

bool dmnn_data_split(const dmnn_data *data, dmnn_holdout holdout, dmnn_data **training, dmnn_data **test,
                     dmnn_error *error) {
    *training = *test = NULL;
    if (!(holdout.fraction > 0 && holdout.fraction < 1))
        return DMNN_FAIL(error, "a holdout of %g; it is a fraction between 0 and 1", holdout.fraction);
    row_part *parts = dmnn_calloc(data->rows, sizeof *parts, error);
    for (size_t i = 0; parts && holdout.series && i < (size_t)lround(holdout.fraction * (double)data->rows); i++)
        parts[data->rows - 1 - i] = TEST_ROW;
    const bool ok = parts && (holdout.series || draw_holdout(data, holdout, parts, error)) &&
                    split_rows(data, parts, holdout.series, training, test, error);
    free(parts);
    return ok;
}

bool dmnn_data_split_fold(const dmnn_data *data, uint32_t fold_count, uint32_t fold_index, uint64_t seed, bool series,
                          dmnn_data **training, dmnn_data **test, dmnn_error *error) {
    *training = *test = NULL;
    const size_t block_count = (size_t)fold_count + series;
    if (fold_count < 2 || block_count > data->rows || fold_index >= fold_count)
        return DMNN_FAIL(error, "fold %u of %u: %zu patterns allow 2 to %zu folds", fold_index + 1, fold_count,
                         data->rows, data->rows - series);
    row_part *parts = dmnn_calloc(data->rows, sizeof *parts, error);
    for (size_t row = 0; parts && series && row < data->rows; row++) {
        const size_t block = row * block_count / data->rows;
        parts[row] = block <= fold_index ? TRAINING_ROW : block == fold_index + 1 ? TEST_ROW : UNUSED_ROW;
    }
    const bool ok = parts && (series || draw_fold(data, fold_count, fold_index, seed, parts, error)) &&
                    split_rows(data, parts, series, training, test, error);
    free(parts);
    return ok;
}
