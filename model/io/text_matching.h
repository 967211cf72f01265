// Compares names and categories loosely, and classifies column names. Call these within dmnn_enter_c_locale.
#ifndef DMNN_IO_TEXT_MATCHING_H
#define DMNN_IO_TEXT_MATCHING_H

#include <stdbool.h>

#include "model/util/string.h"

// Whether `list`, whose entries are separated by '|', has `text`, in any ASCII case.
bool dmnn_list_contains(const char *list, const char *text);
// Converts to lower case. Fails unless `text` is valid UTF-8 of fewer than 1,000 characters.
bool dmnn_fold_case(const char *text, dmnn_string_buffer *folded);
// A column name in lower case, without spaces, underscores or a leading '#'.
dmnn_string_buffer dmnn_normalize_name(const char *name);

// What a column's name suggests about its role.
typedef enum {
    DMNN_NAME_NEUTRAL,
    DMNN_NAME_CLASS,       // exactly "class" or "label"
    DMNN_NAME_TARGET,      // exactly "target": a class or a value
    DMNN_NAME_CATEGORY,    // such as "species" or "fault_type"
    DMNN_NAME_IDENTIFIER,  // such as "sample_id" or "PassengerId"
    DMNN_NAME_ROW_NUMBER,  // such as "index" or "No."; may also be a measurement
    DMNN_NAME_MEASUREMENT, // such as "year" or "petal_width"
} dmnn_name_kind;

dmnn_name_kind dmnn_classify_name(const char *name);

static inline bool dmnn_is_output_name(const char *name) {
    const dmnn_name_kind kind = dmnn_classify_name(name);
    return kind == DMNN_NAME_CLASS || kind == DMNN_NAME_TARGET;
}

#endif
