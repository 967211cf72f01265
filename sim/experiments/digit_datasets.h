// The pattern sets of the two digit problems.
#ifndef DMNN_EXPERIMENTS_DIGIT_DATASETS_H
#define DMNN_EXPERIMENTS_DIGIT_DATASETS_H

#include "sim/experiments/experiment.h"

#define DIGITS_FIVE "digits5"
#define DIGITS_TEN "digits10_standin"

// The last two are the thesis's test files (B.3.4 and B.3.6), which also hold the sets before them.
typedef enum { DIGITS_IDEAL, DIGITS_10, DIGITS_20, DIGITS_UP_TO_10, DIGITS_UP_TO_20, DIGITS_SET_COUNT } digits_set;
const char *digits_get_set_name(digits_set set);

// `sets` must hold NULLs.
bool digits_read(const char *font, dmnn_data *sets[static DIGITS_SET_COUNT], dmnn_error *error);
void digits_release(dmnn_data *sets[static DIGITS_SET_COUNT]);

#endif
