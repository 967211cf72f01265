// The output files of a trace: the dump, its GTKWave view and a picture.
#ifndef DMNN_WAVE_TRACE_FILES_H
#define DMNN_WAVE_TRACE_FILES_H

#include "model/util/atomic_file.h"
#include "sim/os/scratch_directory.h"
#include "sim/wave/gtkwave_launcher.h"
#include "sim/wave/trace.h"

// A file whose path is empty is not written.
typedef struct {
    dmnn_string_buffer trace, view, png;
    bool fst;
} wave_files;

// These two fail if a file cannot be written, is one of `input_paths`, or would replace a file of another kind or an
// edited view; or if a tool is missing. The `path` of a trace ends in .fst or .vcd.
bool wave_files_init(wave_files *files, const char *path, const char *const *input_paths, size_t input_count,
                     dmnn_error *error);
bool wave_files_set_png(wave_files *files, const char *path, const char *const *input_paths, size_t input_count,
                        dmnn_error *error);
// The first of STEM.fst, STEM-2.fst, ... that replaces no file. A VCD if GTKWave's converter is not installed.
wave_files wave_find_unused_files(const char *stem);

bool wave_save_trace(const wave_trace *trace, const wave_files *files, dmnn_error *error);
// For a trace that was written elsewhere: saves WAVE_SCRATCH_VCD of `directory` as `files->trace`.
bool wave_save_scratch_vcd(const dmnn_scratch_directory *directory, const wave_files *files, dmnn_error *error);
// Opens `files->view` and writes its header.
bool wave_open_view_file(dmnn_atomic_file *output, const wave_files *files, size_t window_height, dmnn_error *error);

// Names the picture, and gives the shell command that opens the trace.
void wave_print_files(const wave_files *files, FILE *stream);

#endif
