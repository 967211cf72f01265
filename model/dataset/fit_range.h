// Chooses the range of one column that scaling maps to [0, 1]. The choice does not depend on the column's unit or
// offset, except for the columns that stay literal.
#ifndef DMNN_DATASET_FIT_RANGE_H
#define DMNN_DATASET_FIT_RANGE_H

#include "model/network/network.h"

typedef struct {
    const double *values; // `count` of them, `stride` apart; NAN is missing
    size_t count, stride;
    const uint32_t *labels; // each value's class, or NULL
    uint32_t class_count;
    bool is_target;
    bool literal;          // values within [0, 1] get that range
    bool trim_class_tails; // as in dmnn_data
} dmnn_column_view;

// The minimum and maximum; low > high if every value is missing.
dmnn_range dmnn_find_extremes(const dmnn_column_view *column);
// The extremes, less any tail that would compress the other values into a few codes and can saturate without harm.
bool dmnn_fit_range(const dmnn_column_view *column, dmnn_range *range, dmnn_error *error);

#endif
