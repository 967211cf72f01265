// The format is that of savefile.c in GTKWave 3.3, and the flags those of its analyzer.h.
#include "sim/wave/gtkw_writer.h"

#include <inttypes.h>
#include <string.h>

#include "model/util/macros.h"
#include "sim/wave/viewport.h"

enum {
    HIGHLIGHT = 1 << 0,
    HEX = 1 << 1,
    DECIMAL = 1 << 2,
    BINARY = 1 << 3,
    RIGHT_JUSTIFY = 1 << 5,
    BLANK = 1 << 9,
    SIGNED = 1 << 10,
    ASCII = 1 << 11,
    COLLAPSED = 1 << 12,
    ANALOG_STEP = 1 << 15,
    ANALOG_STRETCH = 1 << 17,
    CLOSED = 1 << 22,
    GROUP_BEGIN = 1 << 23,
    GROUP_END = 1 << 24,
};

enum { MARKER_COUNT = 26 };
// In pixels.
enum { BORDER_WIDTH = 40, CHARACTER_WIDTH = 8, VALUES_WIDTH = 110, ROW_HEIGHT = 21, FRAME_HEIGHT = 110 };
// With more clocks visible, the edges of aclk merge.
enum { MAX_LEGIBLE_CLOCKS = 128 };

static bool is_listed(const wave_trace *trace, const wave_row *row) {
    return row->kind != WAVE_SIGNAL_ROW || row->signal != WAVE_ACLK ||
           wave_get_viewport(trace).clock_count <= MAX_LEGIBLE_CLOCKS ||
           wave_view_has_subject(&trace->request.view, WAVE_SUBJECT_BUS);
}

static bool is_closed_group(const wave_row *row) {
    return row->kind == WAVE_GROUP_BEGIN && row->collapsed && !row[-1].collapsed;
}

size_t wave_get_window_height(const wave_trace *trace) {
    size_t rows = 0;
    for (const wave_row *row = trace->rows; row < trace->rows + trace->row_count; row++)
        if (is_listed(trace, row) && (!row->collapsed || is_closed_group(row)))
            rows += DMNN_MAX(row->height, 1U);
    return FRAME_HEIGHT + rows * ROW_HEIGHT;
}

// GTKWave puts the values to the right of the longest name or title.
static size_t get_name_pane_width(const wave_trace *trace) {
    size_t max_length = 0;
    for (const wave_row *row = trace->rows; row < trace->rows + trace->row_count; row++)
        max_length = DMNN_MAX(max_length, row->kind == WAVE_SIGNAL_ROW ? strlen(wave_get_row_label(trace, row).text)
                                                                       : strlen(row->title) + strlen(" {}"));
    return max_length * CHARACTER_WIDTH + VALUES_WIDTH;
}

// Starts the line that the named markers continue. `pane_width` is that of the panes left of the waves.
static void write_viewport(wave_viewport viewport, size_t pane_width, FILE *file) {
    const double pixels = (double)(WAVE_WINDOW_WIDTH - BORDER_WIDTH - pane_width);
    fprintf(file, "[timestart] %" PRIu64 "\n", viewport.first_clock * WAVE_CLOCK_PICOSECONDS);
    // At zoom z, 200 pixels span 2 to the -z units of time.
    fprintf(file, "*%f %" PRIu64, -log2(200.0 * (double)viewport.clock_count * WAVE_CLOCK_PICOSECONDS / pixels),
            viewport.cursor_clock * WAVE_CLOCK_PICOSECONDS);
}

// The markers keep their letters, because longer names would cover the time scale.
static void write_markers(const wave_trace *trace, FILE *file) {
    const wave_viewport viewport = wave_get_viewport(trace);
    write_viewport(viewport, get_name_pane_width(trace), file);
    for (size_t i = 0, offset = viewport.first_clock - trace->first_clock; i < MARKER_COUNT; i++, offset++) {
        offset = wave_find_marker(trace, offset);
        fprintf(file, " %" PRId64,
                offset < trace->clock_count ? (int64_t)(trace->first_clock + offset) * WAVE_CLOCK_PICOSECONDS : -1);
    }
    fputc('\n', file);
}

static void write_signal(const wave_trace *trace, const wave_row *row, FILE *file) {
    static const uint32_t formats[] = {
        [WAVE_PULSE] = BINARY, [WAVE_PULSE_COUNT] = DECIMAL, [WAVE_DECIMAL] = DECIMAL, [WAVE_SIGNED] = SIGNED,
        [WAVE_HEX] = HEX,      [WAVE_REAL] = DECIMAL,        [WAVE_NAME] = ASCII};
    const wave_request *request = &trace->request;
    const wave_signal *signal = &wave_signals[row->signal];
    const uint32_t collapsed = row->collapsed ? COLLAPSED : 0;
    const bool is_faulty = wave_is_faulty_row(request, row);
    wave_colour colour = signal->colour;
    if (is_faulty || (request->fault && signal->scope > WAVE_BUS))
        colour = row->expected ? WAVE_GREEN : is_faulty ? WAVE_RED : WAVE_YELLOW;
    else if (row->signal == DMNN_PRODUCT && !row->in_tile &&
             wave_get_neuron_codes(request->run.image, row->layer, 0)[row->index] < 0)
        colour = WAVE_RED;
    fprintf(file, "@%x\n[color] %u\n",
            RIGHT_JUSTIFY | formats[row->format] | collapsed | (row->height ? ANALOG_STEP : 0) |
                (is_faulty ? HIGHLIGHT : 0),
            colour);
    fprintf(file, "+{%s} %s\n", wave_get_row_label(trace, row).text, wave_get_row_name(trace, row).text);
    for (uint32_t i = 1; i < row->height; i++)
        fprintf(file, "@%x\n-\n", ANALOG_STRETCH | collapsed);
}

static void write_row(const wave_trace *trace, const wave_row *row, FILE *file) {
    const uint32_t collapsed = row->collapsed ? COLLAPSED : 0;
    const bool ends_closed_group = row->collapsed && (row + 1 == trace->rows + trace->row_count || !row[1].collapsed);
    if (row->kind == WAVE_SIGNAL_ROW)
        write_signal(trace, row, file);
    else if (row->kind == WAVE_GROUP_BEGIN)
        fprintf(file, "@%x\n-%s\n", BLANK | GROUP_BEGIN | (is_closed_group(row) ? CLOSED : collapsed), row->title);
    else
        fprintf(file, "@%x\n-\n", BLANK | GROUP_END | collapsed | (ends_closed_group ? CLOSED : 0));
}

void wave_write_gtkw_header(const char *trace_path, const char *view_path, size_t window_height, FILE *file) {
    fputs(WAVE_GTKW_HEADER, file);
    if (!strpbrk(trace_path, "\r\n") && !strpbrk(view_path, "\r\n")) // the format cannot quote these
        fprintf(file, "[dumpfile] \"%s\"\n[savefile] \"%s\"\n", trace_path, view_path);
    fprintf(file, "[size] %d %zu\n", WAVE_WINDOW_WIDTH, window_height);
}

void wave_write_gtkw_rows(const wave_trace *trace, FILE *file) {
    fprintf(file, "[sst_expanded] 0\n[sst_width] 1\n[signals_width] %zu\n", get_name_pane_width(trace));
    write_markers(trace, file);
    for (const wave_row *row = trace->rows; row < trace->rows + trace->row_count; row++)
        if (is_listed(trace, row))
            write_row(trace, row, file);
}

void wave_write_gtkw_hierarchy(const wave_trace *trace, FILE *file) {
    enum { TREE_WIDTH = 300, NAME_WIDTH = 180 };
    fprintf(file,
            "[treeopen] TOP.\n[treeopen] TOP.dmnn_coprocessor.\n[sst_expanded] 1\n[sst_width] %d\n[signals_width] %d\n",
            TREE_WIDTH, NAME_WIDTH);
    const size_t visible_count = trace->request.visible_clocks ? trace->request.visible_clocks : trace->clock_count;
    write_viewport((wave_viewport){trace->first_clock, trace->first_clock, visible_count}, TREE_WIDTH + NAME_WIDTH,
                   file);
    fputc('\n', file);
    for (const wave_signal *signal = &wave_signals[WAVE_RDATA]; signal->name; signal++)
        fprintf(file, "@%x\n[color] %u\n+{%s} TOP.%s%s\n", RIGHT_JUSTIFY | (signal->bits > 1 ? HEX : BINARY),
                signal->colour, signal->name, signal->name,
                signal->bits > 1 ? dmnn_string_format("[%u:0]", signal->bits - 1).text : "");
}
