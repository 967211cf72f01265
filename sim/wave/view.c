#include "sim/wave/view.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/util/file_buffer.h"
#include "model/util/macros.h"
#include "model/util/string.h"
#include "sim/os/filesystem.h"

static const struct {
    const char *name;
    wave_scope scope;
} subjects[] = {[WAVE_SUBJECT_CONTROLLER] = {"controller", WAVE_CONTROLLER},
                [WAVE_SUBJECT_BUS] = {"bus", WAVE_BUS},
                [WAVE_SUBJECT_NEURON] = {"neuron", WAVE_UNIT},
                [WAVE_SUBJECT_SYNAPSES] = {"synapses", WAVE_SYNAPSE},
                [WAVE_SUBJECT_LAYERS] = {"layers", WAVE_UNIT},
                [WAVE_SUBJECT_COLUMNS] = {"columns", WAVE_SYNAPSE}};

bool wave_view_has_subject(const wave_view *view, wave_subject subject) {
    for (uint32_t i = 0; i < view->entry_count; i++)
        if (view->entries[i].subject == subject)
            return true;
    return false;
}

bool wave_view_shows_neuron(const wave_view *view) {
    return wave_view_has_subject(view, WAVE_SUBJECT_NEURON) || wave_view_has_subject(view, WAVE_SUBJECT_SYNAPSES) ||
           wave_view_has_subject(view, WAVE_SUBJECT_COLUMNS);
}

// Duplicate signals are rejected, so the entries cannot overflow.
static bool add_entry(wave_view *view, wave_subject subject, char *name, dmnn_error *error) {
    char *tildes = name + strcspn(name, "~");
    const size_t height = strspn(tildes, "~");
    if (!tildes[height])
        *tildes = '\0';
    uint32_t signal = 0;
    while (wave_signals[signal].name &&
           (strcasecmp(wave_signals[signal].name, name) != 0 || wave_signals[signal].scope != subjects[subject].scope))
        signal++;
    if (!wave_signals[signal].name)
        return DMNN_FAIL(error, "%s has no signal %s", subjects[subject].name, name);
    bool is_duplicate = signal == WAVE_ACLK || signal == DMNN_NEW_ITER || signal == WAVE_CAPTURE ||
                        signal == DMNN_NET_ENABLE; // in every view
    for (uint32_t i = 0; i < view->entry_count; i++)
        is_duplicate |= view->entries[i].signal == signal;
    if (is_duplicate)
        return DMNN_FAIL(error, "%s is in the view already", name);
    view->entries[view->entry_count].subject = subject;
    view->entries[view->entry_count].signal = signal;
    view->entries[view->entry_count++].height = (uint32_t)height;
    return true;
}

static bool add_line(wave_view *view, char *line, dmnn_error *error) {
    static const char delimiters[] = " \t\r:,";
    line[strcspn(line, "#")] = '\0';
    char *name = strtok_r(line, delimiters, &line);
    if (!name)
        return true;
    wave_subject subject = 0;
    while (strcasecmp(subjects[subject].name, name) != 0)
        if (++subject == DMNN_ARRAY_SIZE(subjects))
            return DMNN_FAIL(error, "%s: a line starts with controller, bus, neuron, synapses, layers or columns",
                             name);
    while ((name = strtok_r(NULL, delimiters, &line)))
        if (!add_entry(view, subject, name, error))
            return false;
    return true;
}

bool wave_view_read(const char *name, wave_view *view, dmnn_error *error) {
    dmnn_string_buffer path = dmnn_string_format("%s", name), directory;
    if (fnmatch("*.view", name, FNM_CASEFOLD) != 0) {
        if (!dmnn_get_share_path("waves", &directory, error))
            return false;
        path = dmnn_string_format("%s/%s.view", directory.text, name);
        if (access(path.text, F_OK) != 0)
            return DMNN_FAIL(
                error, "--view %s: choose neuron, pipeline, bus, tile, schedule, another view in %s, or a .view file",
                name, directory.text);
    }
    *view = (wave_view){0};
    dmnn_file_buffer file;
    if (!dmnn_file_buffer_read(&file, path.text, error))
        return false;
    char *rest = file.bytes;
    bool ok = true;
    for (uint32_t line = 1; ok && rest; line++)
        ok = add_line(view, strsep(&rest, "\n"), error) || DMNN_FAIL_WITH_PREFIX(error, "%s:%u", path.text, line);
    free(file.bytes);
    if (ok && wave_view_has_subject(view, WAVE_SUBJECT_NEURON) && wave_view_has_subject(view, WAVE_SUBJECT_LAYERS))
        return DMNN_FAIL(error, "%s: a view shows either one neuron or the layers", path.text);
    return ok && (view->entry_count || DMNN_FAIL(error, "%s: the view names no signal", path.text));
}
