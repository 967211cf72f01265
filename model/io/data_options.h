// How to read a data file. A zeroed struct detects everything.
#ifndef DMNN_IO_DATA_OPTIONS_H
#define DMNN_IO_DATA_OPTIONS_H

#include "model/util/error.h"

typedef enum { DMNN_HEADER_AUTO, DMNN_HEADER_YES, DMNN_HEADER_NO } dmnn_header_mode;
typedef enum { DMNN_DECIMAL_AUTO, DMNN_DECIMAL_POINT, DMNN_DECIMAL_COMMA } dmnn_decimal_mark;

// The caller's spelling of each option, for the messages that recommend one.
typedef struct {
    const char *labels, *class_column, *targets, *one_hot, *ignore_columns, *header, *decimal, *limit;
} dmnn_data_option_names;

typedef struct {
    const char *labels;       // the label file of an IDX or .npy file
    const char *class_column; // by name, or by number from 1; the default is the last
    uint32_t targets;         // the last `targets` columns are values, not a class
    uint32_t limit;           // keep the first `limit` rows; 0 keeps all
    bool class_optional;      // with no network: the last column is a class only if it is text or is named as one
    bool literal;             // with no network: sets dmnn_data.literal, and applies to the targets too
    uint32_t one_hot;         // the last `one_hot` columns encode the class
    // Names, or numbers from 1, separated by commas. The entry "none" keeps row counters and identifiers as inputs.
    const char *ignore_columns;
    uint32_t header;                     // a dmnn_header_mode
    uint32_t decimal;                    // a dmnn_decimal_mark
    const dmnn_data_option_names *names; // NULL: the names of these fields
} dmnn_data_options;

#endif
