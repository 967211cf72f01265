// A view file of waves/: which signals to show, in which groups. docs/waves.md has the format.
#ifndef DMNN_WAVE_VIEW_H
#define DMNN_WAVE_VIEW_H

#include "sim/wave/signals.h"

typedef enum {
    WAVE_SUBJECT_CONTROLLER,
    WAVE_SUBJECT_BUS,
    WAVE_SUBJECT_NEURON,
    WAVE_SUBJECT_SYNAPSES,
    WAVE_SUBJECT_LAYERS,
    WAVE_SUBJECT_COLUMNS
} wave_subject;

enum { WAVE_MAX_ENTRIES = 96 };

typedef struct {
    uint32_t entry_count;
    struct {
        wave_subject subject; // a group is a run of entries with one subject
        uint32_t signal;
        uint32_t height; // of an analog plot, in rows; 0 for none
    } entries[WAVE_MAX_ENTRIES];
} wave_view;

// `name` is a view of the installed waves/, or a file whose name ends in ".view".
bool wave_view_read(const char *name, wave_view *view, dmnn_error *error);
bool wave_view_has_subject(const wave_view *view, wave_subject subject);
// Whether the view shows one neuron, or the synapses or tile columns of one.
bool wave_view_shows_neuron(const wave_view *view);

#endif
