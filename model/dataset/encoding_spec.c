#include "model/dataset/encoding_spec.h"

#include <stdlib.h>
#include <string.h>

#include "model/network/stage_list.h"
#include "model/util/macros.h"

// Consumes `delimiter` and the integer after it.
static bool parse_argument(const char **text, char delimiter, uint32_t *number) {
    const size_t digits = **text == delimiter ? strspn(*text + 1, "0123456789") : 0;
    if (digits < 1 || digits > 9)
        return false;
    *number = (uint32_t)strtoul(*text + 1, NULL, 10);
    *text += 1 + digits;
    return true;
}

bool dmnn_parse_stage_spec(const char **spec, dmnn_stage *stage, uint32_t *from, dmnn_error *error) {
    char name[16] = "";
    const size_t length = strcspn(*spec, ":,");
    memcpy(name, *spec, DMNN_MIN(length, sizeof name - 1));
    *spec += length;
    bool ok = dmnn_stage_parse_kind(name, &stage->kind, error) && stage->kind != DMNN_STAGE_SCALE &&
              stage->kind != DMNN_STAGE_SELECT &&
              (stage->kind == DMNN_STAGE_SQUARE || parse_argument(spec, ':', &stage->size));
    while (ok && stage->kind == DMNN_STAGE_LUT && stage->arity < DMNN_MAX_LUT_ARITY &&
           parse_argument(spec, stage->arity ? '+' : ':', &from[stage->arity]))
        if (from[stage->arity++] >= stage->inputs)
            return DMNN_FAIL(error, "there is no input %u; they are 0 to %u", from[stage->arity - 1],
                             stage->inputs - 1);
    return (ok && (**spec == ',' || !**spec)) ||
           DMNN_FAIL(error, "expected square, threshold:UNITS, delay:STEPS, lut:LEVELS or lut:LEVELS:INPUT+INPUT...");
}
