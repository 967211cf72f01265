#include "model/util/string_set.h"

#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"

// The slot that holds `string`, or the empty slot at which its probe sequence ends. The hash is FNV-1a.
static uint32_t *find_slot(const dmnn_string_set *set, const char *string) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *byte = string; *byte; byte++)
        hash = (hash ^ (unsigned char)*byte) * UINT64_C(0x100000001b3);
    for (hash ^= hash >> 32;; hash++) {
        uint32_t *slot = &set->slots[hash & (set->slot_count - 1)];
        if (!*slot || strcmp(set->strings[*slot - 1], string) == 0)
            return slot;
    }
}

uint32_t dmnn_string_set_find(const dmnn_string_set *set, const char *string) {
    return set->count ? *find_slot(set, string) - 1 : DMNN_NOT_FOUND;
}

// Keeps the load factor at or below one half.
static bool double_capacity(dmnn_string_set *set, dmnn_error *error) {
    const uint32_t slot_count = set->slot_count ? 2 * set->slot_count : 16;
    size_t capacity = set->count;
    if (!dmnn_grow_array(&set->strings, &capacity, slot_count / 2, sizeof *set->strings, error))
        return false;
    uint32_t *slots = dmnn_calloc(slot_count, sizeof *slots, error);
    if (!slots)
        return false;
    free(set->slots);
    set->slots = slots;
    set->slot_count = slot_count;
    for (uint32_t i = 0; i < set->count; i++)
        *find_slot(set, set->strings[i]) = i + 1;
    return true;
}

bool dmnn_string_set_add(dmnn_string_set *set, const char *string, uint32_t *index, dmnn_error *error) {
    if (2 * set->count == set->slot_count && !double_capacity(set, error))
        return false;
    uint32_t *slot = find_slot(set, string);
    if (!*slot) {
        if (!(set->strings[set->count] = dmnn_strdup(string, error)))
            return false;
        *slot = ++set->count;
    }
    *index = *slot - 1;
    return true;
}

void dmnn_string_set_release(dmnn_string_set *set) {
    if (!set)
        return;
    for (uint32_t i = 0; i < set->count; i++)
        free(set->strings[i]);
    free(set->strings);
    free(set->slots);
    *set = (dmnn_string_set){0};
}
