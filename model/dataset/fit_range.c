#include "model/dataset/fit_range.h"

#include <stdlib.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"

// Distances are measured from the median, in units of the typical distance: the median of those that are not 0.
enum {
    SAMPLE_SIZE = 1024,    // values from which the median and the typical distance are estimated
    LONG_TAIL = 16,        // a shorter tail is never trimmed
    MIN_TRIMMED_TAIL = 8,  // nor is an input's tail trimmed to less
    ISOLATION_RATIO = 8,   // an isolated outlier is this many times as distant as the next value
    MIN_ISOLATION_ROWS = 8 // among fewer values, none is an isolated outlier
};

typedef struct {
    double distance; // from the median
    double value;
    uint32_t label;
} tail_value;

static double get_value(const dmnn_column_view *column, size_t index) {
    return column->values[index * column->stride];
}

dmnn_range dmnn_find_extremes(const dmnn_column_view *column) {
    dmnn_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < column->count; i++) {
        const double value = get_value(column, i);
        range.low = value < range.low ? value : range.low;
        range.high = value > range.high ? value : range.high;
    }
    return range;
}

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// Farthest first. Equal distances go by label, so that the order does not depend on qsort.
static int compare_tail_values(const void *left, const void *right) {
    const tail_value *a = left, *b = right;
    const int order = compare_doubles(&b->distance, &a->distance);
    return order ? order : (a->label > b->label) - (a->label < b->label);
}

// Returns the typical distance, or INFINITY if the sample is constant.
static double estimate_spread(const dmnn_column_view *column, double *median) {
    double sample[SAMPLE_SIZE];
    const size_t sample_size = DMNN_MIN(column->count, SAMPLE_SIZE);
    size_t count = 0, distance_count = 0;
    for (size_t i = 0; i < sample_size; i++) {
        sample[count] = get_value(column, i * column->count / sample_size);
        count += isnan(sample[count]) == 0;
    }
    qsort(sample, count, sizeof *sample, compare_doubles);
    *median = count ? sample[count / 2] : 0;
    for (size_t i = 0; i < count; i++)
        if (sample[i] != *median)
            sample[distance_count++] = fabs(sample[i] - *median);
    qsort(sample, distance_count, sizeof *sample, compare_doubles);
    return distance_count ? sample[(distance_count - 1) / 2] : INFINITY;
}

// How many of the farthest values can share one code without merging classes. Any number can if they have one class or
// one value. Otherwise a tenth of the rows can, unless a class would lose over a quarter of its rows among the others'.
static size_t count_mergeable(const dmnn_column_view *column, const tail_value *tail, size_t tail_count,
                              size_t *class_budgets) {
    for (size_t i = 0; i < column->count; i++)
        class_budgets[column->labels[i]]++;
    bool has_several_classes = false, has_concentrated_class = false;
    for (size_t i = 0; i < tail_count; i++) {
        size_t *budget = &class_budgets[tail[i].label];
        has_several_classes |= tail[i].label != tail[0].label;
        has_concentrated_class |= *budget < 4 && !column->trim_class_tails;
        *budget -= DMNN_MIN(*budget, 4);
        if (has_several_classes && tail[i].value != tail[0].value &&
            (has_concentrated_class || i >= DMNN_MAX(2, column->count / 10)))
            return i;
    }
    return tail_count;
}

// Without classes, only a few values beyond a wide gap are outliers, or any number of one input value, such as -999.
static size_t count_isolated(const dmnn_column_view *column, const tail_value *tail, size_t tail_count, double spread) {
    const size_t max_count = DMNN_MAX(2, column->count / (column->is_target ? 100 : 10));
    size_t count = 0;
    for (size_t i = 0; column->count >= MIN_ISOLATION_ROWS && i < tail_count; i++) {
        if (i >= max_count && (column->is_target || tail[i].value != tail[0].value))
            break;
        if (tail[i].distance > ISOLATION_RATIO * fmax(tail[i + 1].distance, 2 * spread))
            count = i + 1;
    }
    return count;
}

// Moves `*end`, the extreme on the side of the median that `sign` gives, inward if it ends a long tail.
static bool trim_tail(const dmnn_column_view *column, double median, double spread, double sign, double *end,
                      dmnn_error *error) {
    const double extent = sign * (*end - median);
    if (!(extent > LONG_TAIL * spread))
        return true;
    tail_value *tail = dmnn_calloc(column->count + 1, sizeof *tail, error);
    size_t *class_budgets = tail ? dmnn_calloc(column->class_count, sizeof *class_budgets, error) : NULL;
    if (!class_budgets) {
        free(tail);
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < column->count; i++) {
        const double value = get_value(column, i);
        if (sign * (value - median) > 0)
            tail[count++] = (tail_value){sign * (value - median), value, column->labels ? column->labels[i] : 0};
    }
    qsort(tail, count, sizeof *tail, compare_tail_values);
    tail[count].value = median;
    const tail_value *inner = &tail[column->labels ? count_mergeable(column, tail, count, class_budgets)
                                                   : count_isolated(column, tail, count, spread)];
    // The margin keeps the code of saturated inputs apart from those of the others.
    const double distance = fmax(1.5 * inner->distance, (column->labels ? MIN_TRIMMED_TAIL : 1) * spread);
    if (column->is_target)
        *end = inner->value;
    else if (extent > 2 * distance)
        *end = median + sign * distance;
    free(class_budgets);
    free(tail);
    return true;
}

static bool has_only(const dmnn_column_view *column, double first, double second) {
    for (size_t i = 0; i < column->count; i++) {
        const double value = get_value(column, i);
        if (value != first && value != second && !isnan(value))
            return false;
    }
    return true;
}

bool dmnn_fit_range(const dmnn_column_view *column, dmnn_range *range, dmnn_error *error) {
    *range = dmnn_find_extremes(column);
    if (has_only(column, 0, 1) || (column->is_target && has_only(column, 0.45, 0.55)) ||
        (column->literal && range->low >= 0 && range->high <= 1)) {
        *range = (dmnn_range){0, 1};
        return true;
    }
    if (range->low == range->high) { // a constant becomes 1, as the constant 1 does; a literal negative one becomes 0
        *range = column->literal ? (dmnn_range){fmin(range->low, 0), fmax(range->high, 0)}
                                 : (dmnn_range){range->low - fabs(range->low), range->high};
        return true;
    }
    double median;
    const double spread = estimate_spread(column, &median);
    return trim_tail(column, median, spread, -1, &range->low, error) &&
           trim_tail(column, median, spread, 1, &range->high, error);
}
