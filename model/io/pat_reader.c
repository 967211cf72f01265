#include "model/io/pat_reader.h"

#include <stdlib.h>

#include "model/io/cnf_reader.h"
#include "model/io/wrapped_rows.h"
#include "model/util/alloc.h"

bool dmnn_is_pat_file(const char *path) {
    return dmnn_has_extension(path, ".pat") || dmnn_has_extension(path, ".tgt");
}

// A row has a value per neuron of the .cnf. Hidden neurons hold 0 and the bias 1, which reveals a misaligned row.
static bool check_padding(const dmnn_cell_table *table, const dmnn_wiring *wiring, bool *has_targets,
                          dmnn_error *error) {
    const uint32_t last = wiring->net->shape.layers;
    for (size_t row = 0; row < table->rows; row++)
        for (uint32_t i = 0; i < wiring->neurons; i++) {
            const double cell = dmnn_table_get_cell(table, row, i);
            const bool bias = i + 1 == wiring->neurons, hidden = wiring->layer[i] > 0 && wiring->layer[i] < last;
            *has_targets |= wiring->layer[i] == last && cell != 0;
            if ((bias || hidden) && cell != bias)
                return DMNN_FAIL(error, "%s:%u: value %u of this pattern must be %s; is a value missing?", table->path,
                                 table->lines[row], i + 1, bias ? "1, for the bias" : "0, for a hidden neuron");
        }
    return true;
}

// Keeps the inputs and then the outputs of each row.
static bool remove_padding(dmnn_cell_table *table, const dmnn_wiring *wiring, bool has_targets, dmnn_error *error) {
    const dmnn_shape *shape = &wiring->net->shape;
    double *kept = dmnn_calloc(table->rows, wiring->neurons * sizeof *kept, error), *next = kept;
    if (!kept)
        return false;
    for (size_t row = 0; row < table->rows; row++)
        for (uint32_t layer = 0; layer <= (has_targets ? shape->layers : 0); layer += shape->layers)
            for (uint32_t i = 0; i + 1 < wiring->neurons; i++)
                if (wiring->layer[i] == layer)
                    *next++ = dmnn_table_get_cell(table, row, i);
    free(table->cells);
    table->cells = kept;
    table->target_count = has_targets ? dmnn_outputs(shape) : 0;
    table->columns = shape->size[0] + table->target_count;
    return true;
}

bool dmnn_read_pat_file(const dmnn_file_buffer *file, dmnn_cell_table *table, dmnn_net **net, dmnn_error *error) {
    const int stem_length = (int)strlen(file->path) - 3;
    const dmnn_string_buffer path =
        dmnn_string_format("%.*s%s", stem_length, file->path, file->path[stem_length + 2] == 'T' ? "CNF" : "cnf");
    dmnn_wiring wiring;
    if (!dmnn_wiring_read(path.text, &wiring, error))
        return DMNN_FAIL_WITH_PREFIX(error, "%s needs its .cnf", file->path);
    table->columns = wiring.neurons;
    bool has_targets = dmnn_has_extension(file->path, ".pat");
    const bool ok = dmnn_read_wrapped_rows(file, false, table, error) &&
                    check_padding(table, &wiring, &has_targets, error) &&
                    remove_padding(table, &wiring, has_targets, error);
    if (ok) {
        *net = wiring.net;
        wiring.net = NULL;
    }
    dmnn_wiring_release(&wiring);
    return ok;
}
