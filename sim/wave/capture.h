// The library side of `dmnn wave`: validates the options, applies their defaults, records a trace and saves it.
#ifndef DMNN_WAVE_CAPTURE_H
#define DMNN_WAVE_CAPTURE_H

#include "model/dataset/dataset.h"
#include "model/util/progress.h"
#include "sim/wave/trace_files.h"

typedef struct {
    const char *net_path, *data_path, *labels_path; // for messages, and so that no output replaces them
    const char *view;                               // NULL for the default
    const char *trace_path, *png_path;              // or NULL
    bool open_viewer;                               // the caller will start GTKWave, so a trace file is needed
    bool print_raster;                              // the caller will print the trace as text
    bool all_signals;                               // dump the Verilog's hierarchy instead of a view
    // `run.patterns` is 0 for the view's default. `view`, `net`, `run.image` and `run.inputs` are ignored.
    wave_request request;
} wave_options;

typedef struct {
    wave_options options;
    wave_files files;
    dmnn_image *image;
    uint16_t *inputs;
    wave_trace trace;
} wave_capture;

// Makes every check that needs neither the network nor the data.
bool wave_capture_init(wave_capture *capture, const wave_options *options, dmnn_error *error);
// Records `capture->trace` at register length `bits`, and saves `capture->files`.
bool wave_capture_run(wave_capture *capture, const dmnn_net *net, const dmnn_data *data, uint32_t bits,
                      const dmnn_progress *progress, dmnn_error *error);
void wave_capture_release(wave_capture *capture);

#endif
