#include "model/io/name_index.h"

#include <stdlib.h>

#include "model/util/alloc.h"

static bool add_entry(dmnn_string_set *set, uint32_t *indices, const char *string, uint32_t index, dmnn_error *error) {
    const uint32_t previous_count = set->count;
    uint32_t entry;
    if (!dmnn_string_set_add(set, string, &entry, error))
        return false;
    indices[entry] = entry == previous_count ? index : DMNN_NOT_FOUND;
    return true;
}

bool dmnn_name_index_init(dmnn_name_index *index, char *const *names, uint32_t count, dmnn_key_function *get_key,
                          dmnn_error *error) {
    *index = (dmnn_name_index){.get_key = get_key,
                               .name_indices = dmnn_calloc(count, sizeof *index->name_indices, error),
                               .key_indices = dmnn_calloc(count, sizeof *index->key_indices, error)};
    bool ok = index->name_indices && index->key_indices;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = add_entry(&index->names, index->name_indices, names[i], i, error) &&
             add_entry(&index->keys, index->key_indices, get_key(names[i]).text, i, error);
    if (!ok)
        dmnn_name_index_release(index);
    return ok;
}

uint32_t dmnn_name_index_find(const dmnn_name_index *index, const char *name) {
    if (!name)
        return DMNN_NOT_FOUND;
    uint32_t entry = dmnn_string_set_find(&index->names, name);
    if (entry != DMNN_NOT_FOUND)
        return index->name_indices[entry];
    entry = dmnn_string_set_find(&index->keys, index->get_key(name).text);
    return entry == DMNN_NOT_FOUND ? entry : index->key_indices[entry];
}

void dmnn_name_index_release(dmnn_name_index *index) {
    if (!index)
        return;
    dmnn_string_set_release(&index->names);
    dmnn_string_set_release(&index->keys);
    free(index->name_indices);
    free(index->key_indices);
    *index = (dmnn_name_index){0};
}
