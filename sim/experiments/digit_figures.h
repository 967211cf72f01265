// The digit patterns as pictures, for the report.
#ifndef DMNN_EXPERIMENTS_DIGIT_FIGURES_H
#define DMNN_EXPERIMENTS_DIGIT_FIGURES_H

#include "model/util/error.h"

// An HTML section per font, for g_free().
char *digits_render_html(dmnn_error *error);

#endif
