#include "sim/wave/text_renderer.h"

#include "model/util/macros.h"

enum { LABEL_WIDTH = 21, RASTER_WIDTH = 40 };

typedef struct {
    const wave_trace *trace;
    size_t start, drawn_count; // the offsets that are drawn
    size_t enable_row;         // clocks are counted where this row is 1; `row_count` counts all
    size_t end;                // of the clocks that are counted
    bool aligns_rows;          // each row is drawn from its own first value, because the folded core runs them in turn
    FILE *stream;
} raster;

static int get_pulse_symbol(wave_format format, double value) {
    if (!(value >= 1))
        return '.';
    return format == WAVE_PULSE ? '|' : "0123456789+"[(size_t)fmin(value, 10)];
}

static size_t find_known_sample(const wave_trace *trace, size_t offset, size_t row) {
    while (offset + 1 < trace->clock_count && isnan(wave_get_sample(trace, offset, row)))
        offset++;
    return offset;
}

static void print_pulses(const raster *self, size_t row) {
    const wave_trace *trace = self->trace;
    const size_t start = self->aligns_rows ? find_known_sample(trace, self->start, row) : self->start;
    const size_t end = DMNN_MIN(start + self->drawn_count, trace->clock_count);
    for (size_t offset = start; offset < end; offset++)
        fputc(get_pulse_symbol(trace->rows[row].format, wave_get_sample(trace, offset, row)), self->stream);
    size_t pulse_count = 0, enabled_count = 0;
    for (size_t offset = 0; offset < self->end; offset++) {
        const double value = wave_get_sample(trace, offset, row);
        if (!isnan(value) &&
            (self->enable_row == trace->row_count || wave_get_sample(trace, offset, self->enable_row) == 1)) {
            enabled_count++;
            pulse_count += (size_t)value;
        }
    }
    fprintf(self->stream, "%*s%7zu  %.3f", (int)(RASTER_WIDTH - (end - start)), "", pulse_count,
            enabled_count ? (double)pulse_count / (double)enabled_count : 0);
}

static int print_value(const raster *self, size_t offset, size_t row, int width) {
    const double value = wave_get_sample(self->trace, offset, row);
    switch (isnan(value) ? WAVE_PULSE : self->trace->rows[row].format) {
    case WAVE_PULSE:
        return fprintf(self->stream, "%*s", width, "-");
    case WAVE_NAME:
        return fprintf(self->stream, "%s",
                       wave_get_value_name(self->trace->rows[row].signal, &self->trace->request.run.image->shape,
                                           (uint32_t)value));
    case WAVE_HEX:
        return fprintf(self->stream, "%x", (uint32_t)value);
    default:
        return fprintf(self->stream, "%*.10g", width, round(value * 10) / 10);
    }
}

// The row's successive values, as many as fit.
static void print_changes(const raster *self, size_t row) {
    int column = 0;
    double previous = NAN;
    const size_t end = DMNN_MAX(self->end, self->start + self->drawn_count);
    for (size_t offset = self->start; offset < end && column < 2 * RASTER_WIDTH; offset++) {
        const double value = wave_get_sample(self->trace, offset, row);
        if (!isnan(value) && value != previous) {
            column += fprintf(self->stream, "%s", column ? " " : "");
            column += column < RASTER_WIDTH - 6 ? print_value(self, offset, row, 0)
                                                : fprintf(self->stream, "...") + 2 * RASTER_WIDTH;
        }
        previous = value;
    }
}

// The row's value at the end of each window. A count reaches its buffer one or more clocks later.
static void print_windows(const raster *self, size_t row) {
    const wave_trace *trace = self->trace;
    const size_t latency = trace->rows[row].signal == DMNN_BUFFER && trace->rows[row].layer;
    const int width =
        trace->request.run.patterns > 1 || wave_view_has_subject(&trace->request.view, WAVE_SUBJECT_LAYERS) ? 7 : 0;
    for (size_t offset = wave_find_first_window(trace);
         (offset = wave_find_marker(trace, offset + 1)) + latency < trace->clock_count;)
        print_value(self, latency ? find_known_sample(trace, offset + 1, row) : offset, row, width);
}

static void print_row(const raster *self, size_t index) {
    const wave_row *row = &self->trace->rows[index];
    const wave_signal *signal = &wave_signals[row->signal];
    fprintf(self->stream, "  %-*s", LABEL_WIDTH, wave_get_row_label(self->trace, row).text);
    if (row->format == WAVE_PULSE || row->format == WAVE_PULSE_COUNT)
        print_pulses(self, index);
    else if ((signal->scope == WAVE_UNIT || signal->scope == WAVE_LAYER) && row->signal != DMNN_BODY_LFSR)
        print_windows(self, index);
    else
        print_changes(self, index);
    fputc('\n', self->stream);
}

void wave_print_raster(const wave_trace *trace, FILE *stream) {
    const bool shows_bus = wave_view_has_subject(&trace->request.view, WAVE_SUBJECT_BUS);
    raster self = {.trace = trace, .enable_row = trace->row_count, .end = trace->clock_count, .stream = stream};
    const bool is_folded = dmnn_shape_is_folded(wave_get_shape(trace));
    self.aligns_rows = is_folded && !shows_bus && wave_view_has_subject(&trace->request.view, WAVE_SUBJECT_SYNAPSES);
    if (!is_folded && !shows_bus && !trace->stopped) {
        self.start = 1; // after the opening new_iter, and up to the closing one
        self.enable_row = wave_find_row(trace, DMNN_NET_ENABLE);
        for (size_t offset = 0; (offset = wave_find_marker(trace, offset + 1)) < trace->clock_count;)
            self.end = offset;
    }
    if (trace->request.start_clock)
        self.start = wave_get_start_offset(trace);
    self.drawn_count =
        DMNN_MIN((self.start < self.end ? self.end : trace->clock_count) - self.start, (size_t)RASTER_WIDTH);
    if (self.aligns_rows)
        self.drawn_count = DMNN_MIN(self.drawn_count, (size_t)dmnn_get_window_length(wave_get_shape(trace)->bits));
    const size_t first_clock = (size_t)trace->first_clock + self.start;
    const int column = self.aligns_rows ? fprintf(stream, "%*sthe first window of each row", LABEL_WIDTH + 2, "")
                                        : fprintf(stream, "%*sclocks %zu to %zu", LABEL_WIDTH + 2, "", first_clock,
                                                  first_clock + self.drawn_count - 1);
    fprintf(stream, "%*s pulses  density\n", LABEL_WIDTH + 2 + RASTER_WIDTH - column, "");
    for (size_t i = 0; i < trace->row_count; i++) {
        const wave_row *row = &trace->rows[i];
        const bool is_timing =
            row->signal == DMNN_NEW_ITER || row->signal == WAVE_CAPTURE || row->signal == DMNN_NET_ENABLE;
        if (row->kind == WAVE_GROUP_BEGIN && !row->collapsed)
            fprintf(stream, "%s\n", row->title);
        else if (row->collapsed && !row[-1].collapsed)
            fputs(wave_view_has_subject(&trace->request.view, WAVE_SUBJECT_SYNAPSES)
                      ? "The synapses with smaller products are omitted; --synapses all shows them.\n"
                      : "The other columns are omitted.\n",
                  stream);
        else if (row->kind == WAVE_SIGNAL_ROW && !row->collapsed && row->signal != WAVE_ACLK &&
                 (shows_bus || !is_timing))
            print_row(&self, i);
    }
}

void wave_print_counts(const wave_trace *trace, FILE *stream) {
    const wave_request *request = &trace->request;
    const size_t counter = wave_find_row(trace, DMNN_COUNTER), model = wave_find_row(trace, WAVE_MODEL),
                 sigma = wave_find_row(trace, WAVE_SIGMA);
    if (counter == trace->row_count || wave_view_has_subject(&request->view, WAVE_SUBJECT_LAYERS) ||
        wave_view_has_subject(&request->view, WAVE_SUBJECT_BUS))
        return;
    size_t pattern = request->run.first_pattern;
    for (size_t offset = 0; (offset = wave_find_marker(trace, offset + 1)) < trace->clock_count;) {
        fprintf(stream, "pattern %zu, %s counts %.0f of %u", pattern++, wave_describe_neuron(request).text,
                wave_get_sample(trace, offset, counter), dmnn_get_window_length(request->run.image->shape.bits));
        if (model < trace->row_count)
            fprintf(stream, "; the model expects %.1f", wave_get_sample(trace, offset, model));
        if (model < trace->row_count && sigma < trace->row_count)
            fprintf(stream, " +/- %.1f", wave_get_sample(trace, offset, sigma));
        fputc('\n', stream);
    }
}
