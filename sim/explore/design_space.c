#include "sim/explore/design_space.h"

#include <glib.h>

_Static_assert(DMNN_OPTION_BITS == 0, "the register length must vary fastest");

static bool parse_bit_range(const char *text, uint32_t *value_set, dmnn_error *error) {
    g_auto(GStrv) bounds = g_strsplit(text, "-", 2);
    guint64 min, max;
    if (!*text || !g_ascii_string_to_unsigned(bounds[0], 10, DMNN_MIN_BITS, DMNN_MAX_BITS, &min, NULL) ||
        !g_ascii_string_to_unsigned(bounds[1] ? bounds[1] : bounds[0], 10, min, DMNN_MAX_BITS, &max, NULL))
        return DMNN_FAIL(error, "expected lengths from %d to %d, such as 4-7,9", DMNN_MIN_BITS, DMNN_MAX_BITS);
    *value_set |= (2U << max) - (1U << min);
    return true;
}

static bool parse_choice(const dmnn_hardware_option *option, const char *name, uint32_t *value_set, dmnn_error *error) {
    dmnn_shape shape = {0};
    if (!dmnn_option_parse_value(option, name, &shape, error))
        return false;
    *value_set |= 1U << dmnn_option_get_value(option, &shape);
    return true;
}

bool dmnn_parse_value_set(const dmnn_hardware_option *option, const char *text, uint32_t *value_set,
                          dmnn_error *error) {
    g_auto(GStrv) items = g_strsplit(text, ",", 0);
    *value_set = 0;
    for (char **item = items; *item; item++)
        if (!(option->choices ? parse_choice(option, *item, value_set, error)
                              : parse_bit_range(*item, value_set, error)))
            return false;
    return *value_set || DMNN_FAIL(error, "the list is empty");
}

size_t dmnn_design_space_get_size(const dmnn_design_space *space) {
    size_t size = space->topology_count;
    for (size_t option = 0; option < DMNN_OPTION_COUNT; option++)
        size *= (size_t)__builtin_popcount(space->value_sets[option]);
    return size;
}

dmnn_shape dmnn_design_space_get_shape(const dmnn_design_space *space, size_t index) {
    dmnn_shape hardware = {0};
    for (size_t option = 0; option < DMNN_OPTION_COUNT; option++) {
        uint32_t value_set = space->value_sets[option];
        const size_t value_count = (size_t)__builtin_popcount(value_set);
        for (size_t skipped = 0; skipped < index % value_count; skipped++)
            value_set &= value_set - 1;
        dmnn_option_set_value(&dmnn_hardware_options[option], &hardware, (uint32_t)__builtin_ctz(value_set));
        index /= value_count;
    }
    dmnn_shape shape = space->topologies[index];
    dmnn_copy_hardware_options(&shape, &hardware);
    return shape;
}
