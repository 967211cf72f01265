#include "sim/wave/capture.h"

#include <stdlib.h>

#include "model/dataset/encode.h"
#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "sim/wave/hierarchy_dump.h"
#include "sim/wave/layout.h"
#include "sim/wave/recorder.h"

enum { DEFAULT_PIPELINE_PATTERNS = 4 };

static bool select_view(wave_options *options, dmnn_error *error) {
    wave_request *request = &options->request;
    const bool selects_neuron =
        request->layer != WAVE_ANY || request->neuron != WAVE_ANY || request->position != WAVE_ANY;
    if (!options->view)
        options->view = request->run.open_engine && !selects_neuron && !request->synapse_count ? "bus" : "neuron";
    if (!wave_view_read(options->view, &request->view, error))
        return false;
    const bool shows_synapses = wave_view_has_subject(&request->view, WAVE_SUBJECT_SYNAPSES);
    if (selects_neuron && !wave_view_shows_neuron(&request->view))
        return DMNN_FAIL(error,
                         "--view %s shows no single neuron, so it cannot honour --layer or --neuron, nor --position",
                         options->view);
    return !request->synapse_count || shows_synapses ||
           DMNN_FAIL(error, "--view %s shows no synapses, so it cannot honour --synapses", options->view);
}

static bool check_all_signals_options(const wave_options *options, dmnn_error *error) {
    const wave_request *request = &options->request;
    const char *conflict = options->view                   ? "--view"
                           : options->png_path             ? "--png"
                           : options->print_raster         ? "--text"
                           : request->layer != WAVE_ANY    ? "--layer"
                           : request->neuron != WAVE_ANY   ? "--neuron"
                           : request->position != WAVE_ANY ? "--position"
                           : request->synapse_count        ? "--synapses"
                           : request->run.open_engine      ? "--engine systemc"
                                                           : NULL;
    if (conflict)
        return DMNN_FAIL(error, "--all-signals dumps the RTL's entire hierarchy to a file, so it cannot honour %s",
                         conflict);
    return options->trace_path || options->open_viewer ||
           DMNN_FAIL(error, "--all-signals needs a file; give -o FILE.fst, -o FILE.vcd or --open");
}

static bool select_files(wave_files *files, const wave_options *options, dmnn_error *error) {
    const char *const inputs[] = {options->net_path, options->data_path, options->labels_path, options->view};
    if (options->request.visible_clocks && !options->trace_path && !options->png_path && !options->open_viewer)
        return DMNN_FAIL(error, "--zoom is for GTKWave's window; give -o, --png or --open");
    if (options->open_viewer && !options->trace_path)
        *files = wave_find_unused_files("dmnn-wave");
    return (!options->trace_path ||
            wave_files_init(files, options->trace_path, inputs, DMNN_ARRAY_SIZE(inputs), error)) &&
           (!options->png_path ||
            wave_files_set_png(files, options->png_path, inputs, DMNN_ARRAY_SIZE(inputs), error)) &&
           (!options->open_viewer || wave_check_viewer(error));
}

bool wave_capture_init(wave_capture *capture, const wave_options *options, dmnn_error *error) {
    *capture = (wave_capture){.options = *options};
    return (options->all_signals ? check_all_signals_options(options, error) : select_view(&capture->options, error)) &&
           select_files(&capture->files, &capture->options, error);
}

static bool select_patterns(wave_options *options, size_t row_count, dmnn_error *error) {
    wave_run *run = &options->request.run;
    const bool shows_layers = wave_view_has_subject(&options->request.view, WAVE_SUBJECT_LAYERS);
    if (!run->patterns)
        run->patterns = shows_layers ? DMNN_MIN(row_count, (size_t)DEFAULT_PIPELINE_PATTERNS) : 1;
    const size_t last_pattern = run->first_pattern + run->patterns - 1;
    return last_pattern < row_count ||
           DMNN_FAIL(error, "--pattern %zu: %s has patterns 0 to %zu", last_pattern, options->data_path, row_count - 1);
}

static bool check_neuron(const wave_options *options, const dmnn_shape *shape, dmnn_error *error) {
    const wave_request *request = &options->request;
    const uint32_t layer = request->layer == WAVE_ANY ? shape->layers : request->layer;
    if (layer < 1 || layer > shape->layers)
        return DMNN_FAIL(error, "--layer %u: %s has neurons in layers 1 to %u; --view pipeline shows the inputs", layer,
                         options->net_path, shape->layers);
    if (request->neuron != WAVE_ANY && request->neuron >= shape->size[layer])
        return DMNN_FAIL(error, "--neuron %u: layer %u of %s has neurons 0 to %u", request->neuron, layer,
                         options->net_path, shape->size[layer] - 1);
    if (request->position == WAVE_ANY)
        return true;
    const dmnn_layer selected = dmnn_shape_get_layer(shape, layer);
    if (!selected.kernel)
        return DMNN_FAIL(error, "--position: layer %u of %s is not a convolution; select one with --layer", layer,
                         options->net_path);
    return request->position < dmnn_layer_get_position_count(&selected) ||
           DMNN_FAIL(error, "--position %u: layer %u of %s has positions 0 to %zu, in rows of %u", request->position,
                     layer, options->net_path, dmnn_layer_get_position_count(&selected) - 1, selected.output_map.width);
}

static bool check_view_for_core(const wave_options *options, const dmnn_shape *shape, dmnn_error *error) {
    const wave_view *view = &options->request.view;
    const bool is_folded = dmnn_shape_is_folded(shape);
    bool has_rows = false;
    for (uint32_t i = 0; i < view->entry_count; i++) {
        const uint32_t signal = view->entries[i].signal;
        has_rows |=
            wave_core_has_row(shape, &(wave_row){.signal = signal, .layer = wave_signals[signal].scope > WAVE_BUS});
    }
    if (has_rows && !wave_view_has_subject(view, is_folded ? WAVE_SUBJECT_LAYERS : WAVE_SUBJECT_COLUMNS))
        return true;
    return DMNN_FAIL(error, "--view %s does not apply to this network on the %s", options->view,
                     is_folded ? "folded core; see the views schedule and tile"
                               : "parallel core; --tile RxC selects the folded one");
}

static bool prepare_run(wave_capture *capture, const dmnn_net *net, const dmnn_data *data, uint32_t bits,
                        dmnn_error *error) {
    wave_options *options = &capture->options;
    wave_run *run = &options->request.run;
    options->request.net = net;
    if (!dmnn_check_core(&net->shape, error))
        return DMNN_FAIL_WITH_PREFIX(error, "%s", options->net_path);
    if (!select_patterns(options, data->rows, error) || !check_neuron(options, &net->shape, error) ||
        !(options->all_signals || check_view_for_core(options, &net->shape, error)))
        return false;
    if (!(run->image = capture->image = dmnn_image_compile(net, bits, error)))
        return DMNN_FAIL_WITH_PREFIX(error, "%s", options->net_path);
    run->inputs = capture->inputs = dmnn_calloc(run->patterns * run->image->shape.size[0], sizeof *run->inputs, error);
    return run->inputs && dmnn_encode_rows(net, data, run->first_pattern, run->patterns, bits, capture->inputs, error);
}

static bool record_and_save(wave_capture *capture, dmnn_error *error) {
    const wave_request *request = &capture->options.request;
    if (capture->options.all_signals)
        return wave_dump_hierarchy(&capture->trace, request, &capture->files, error);
    return wave_trace_record(&capture->trace, request, error) &&
           wave_save_trace(&capture->trace, &capture->files, error);
}

bool wave_capture_run(wave_capture *capture, const dmnn_net *net, const dmnn_data *data, uint32_t bits,
                      const dmnn_progress *progress, dmnn_error *error) {
    const dmnn_string_buffer stage =
        dmnn_string_format("building and tracing %s", dmnn_shape_to_string(&net->shape).text);
    dmnn_progress_report(progress, stage.text, 0, 0);
    const bool ok = prepare_run(capture, net, data, bits, error) && record_and_save(capture, error);
    dmnn_progress_end(progress);
    if (!ok)
        wave_capture_release(capture);
    return ok;
}

void wave_capture_release(wave_capture *capture) {
    if (!capture)
        return;
    wave_trace_release(&capture->trace);
    free(capture->inputs);
    dmnn_image_free(capture->image);
    *capture = (wave_capture){0};
}
