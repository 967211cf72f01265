#include "sim/report/svg_plot.h"

#include <glib.h>
#include <string.h>

#include "model/util/atomic_file.h"
#include "sim/report/summary_statistics.h"

// The margins of the plot area, and the legend to its right, in pixels.
enum { LEFT = 44, TOP = 28, BOTTOM = 48, LEGEND_KEY_WIDTH = 54, LINE_HEIGHT = 20 };
enum { MAX_Y_TICKS = 5, CHARACTER_WIDTH = 7 };

static const dmnn_output_kind svg_kind = {"a dmnn plot", "<svg", "class=\"dmnn-plot\"", "<!--", "-->"};

// Okabe and Ito's palette, which remains distinct under colour blindness. Further series repeat it with hollow points.
static const char *const palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};

typedef struct {
    const report_table *table;
    summary_statistics x_range;
    double y_tick, y_min, y_max;
    int area_width, area_height;
    int width, height; // with the margins and the legend
    FILE *stream;
} svg_plot;

void report_write_escaped(const char *text, FILE *stream) {
    g_autofree char *valid_text = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid_text, -1);
    fputs(escaped, stream);
}

// 0 if the column has no interval.
static double get_half_width(const report_table *table, size_t row, size_t column) {
    const bool has_interval = strcmp(report_table_get_column_name(table, column + 1), REPORT_CI95) == 0;
    return has_interval ? fmax(report_table_get_number(table, row, column + 1), 0) : 0;
}

// The least of 1, 2 and 5 times a power of ten that is at least `value`.
static double round_up_to_tick(double value) {
    const double decade = pow(10, floor(log10(value))), mantissa = value / decade;
    return decade * (mantissa <= 1 ? 1 : mantissa <= 2 ? 2 : mantissa <= 5 ? 5 : 10);
}

// The y ticks are 1, 2 or 5 times a power of ten apart. Error bars may be clipped, but no value is.
static svg_plot create_plot(const report_table *table, FILE *stream) {
    const bool stands_alone = report_table_get_figure(table) == REPORT_FIGURE_PLOT_ONLY;
    svg_plot plot = {.table = table,
                     .area_width = stands_alone ? 560 : 340,
                     .area_height = stands_alone ? 300 : 200,
                     .stream = stream};
    double max_value = 0, max_bar = 0, min_bar = INFINITY;
    for (size_t row = 0; row < report_table_get_row_count(table); row++) {
        summary_statistics_add(&plot.x_range, report_table_get_number(table, row, 0));
        const report_series *series;
        for (size_t i = 0; (series = report_table_get_series(table, i)); i++) {
            const double value = report_table_get_number(table, row, series->column);
            max_value = fmax(max_value, value);
            min_bar = fmin(min_bar, value - get_half_width(table, row, series->column));
            max_bar = fmax(max_bar, value + get_half_width(table, row, series->column));
        }
    }
    const double top = max_value > 0 ? fmin(max_bar, 1.25 * max_value) : 1;
    const double bottom = stands_alone && min_bar > 0 && min_bar < top ? min_bar : 0;
    plot.y_tick = round_up_to_tick((top - bottom) / MAX_Y_TICKS);
    plot.y_min = plot.y_tick * floor(bottom / plot.y_tick);
    plot.y_max = plot.y_tick * ceil(top / plot.y_tick);
    if (report_table_get_x_axis(table) == REPORT_AXIS_LOG_GRID && plot.x_range.count) {
        summary_statistics_add(&plot.x_range,
                               1 / round_up_to_tick(1 / plot.x_range.min)); // the series is its own inverse
        summary_statistics_add(&plot.x_range, round_up_to_tick(plot.x_range.max));
    }
    const report_series *series;
    for (int i = 0; (series = report_table_get_series(table, (size_t)i)); i++) {
        const int name_width =
            CHARACTER_WIDTH * report_get_string_width(report_table_get_column_name(table, series->column));
        plot.width = MAX(plot.width, LEFT + plot.area_width + LEGEND_KEY_WIDTH + name_width);
        plot.height = TOP + MAX(plot.area_height + BOTTOM, LINE_HEIGHT * (i + 1));
    }
    return plot;
}

static double get_x(const svg_plot *plot, double value) {
    const double min = plot->x_range.min, max = plot->x_range.max;
    const double fraction = report_table_get_x_axis(plot->table) == REPORT_AXIS_LINEAR
                                ? (value - min) / (max - min)
                                : log(value / min) / log(max / min);
    return LEFT + plot->area_width * (max > min ? 0.05 + 0.9 * fraction : 0.5);
}

static double get_y(const svg_plot *plot, double value) {
    return TOP + plot->area_height * (1 - CLAMP((value - plot->y_min) / (plot->y_max - plot->y_min), 0, 1));
}

static void draw_text(const svg_plot *plot, double x, double y, const char *anchor, const char *text) {
    fprintf(plot->stream, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    report_write_escaped(text, plot->stream);
    fputs("</text>\n", plot->stream);
}

static void draw_x_label(const svg_plot *plot, double value) {
    const dmnn_string_buffer label = value < 1e4   ? dmnn_string_format("%g", value)
                                     : value < 1e6 ? dmnn_string_format("%.3gk", value / 1e3)
                                                   : dmnn_string_format("%.3gM", value / 1e6);
    draw_text(plot, get_x(plot, value), TOP + plot->area_height + 16, "middle", label.text);
}

static void draw_x_labels(const svg_plot *plot) {
    if (report_table_get_x_axis(plot->table) == REPORT_AXIS_LOG_GRID) {
        double tick = plot->x_range.min;
        while (plot->x_range.count && tick <= 1.01 * plot->x_range.max) {
            draw_x_label(plot, tick);
            tick = round_up_to_tick(1.5 * tick);
        }
        return;
    }
    for (size_t row = 0; row < report_table_get_row_count(plot->table); row++) {
        const double value = report_table_get_number(plot->table, row, 0);
        size_t first_row = 0;
        while (first_row < row && report_table_get_number(plot->table, first_row, 0) != value)
            first_row++;
        if (first_row == row)
            draw_x_label(plot, value);
    }
}

static void draw_axes(const svg_plot *plot) {
    char buffer[64];
    for (long tick = lround(plot->y_min / plot->y_tick); tick <= lround(plot->y_max / plot->y_tick); tick++) {
        const double value = (double)tick * plot->y_tick;
        fprintf(plot->stream, "<path d=\"M%d %.1fh%d\" stroke=\"#e3e7ed\"/>", LEFT, get_y(plot, value),
                plot->area_width);
        snprintf(buffer, sizeof buffer, "%g", value);
        draw_text(plot, LEFT - 6, get_y(plot, value) + 4, "end", buffer);
    }
    draw_x_labels(plot);
    draw_text(plot, LEFT + plot->area_width / 2.0, TOP + plot->area_height + 34, "middle",
              report_table_get_column_name(plot->table, 0));
    draw_text(plot, 0, 12, "start", report_table_get_axis_label(plot->table));
}

static void draw_point(const svg_plot *plot, const report_series *series, double x, double y) {
    static const int radii[] = {[REPORT_SERIES_LINE] = 2, [REPORT_SERIES_POINTS] = 4, [REPORT_SERIES_RINGS] = 6};
    const char *fill = series->style == REPORT_SERIES_RINGS ? " fill=\"none\" stroke=\"#000\" stroke-width=\"1\""
                       : series->colour / G_N_ELEMENTS(palette) % 2 ? " fill=\"#fff\""
                                                                    : "";
    if (radii[series->style])
        fprintf(plot->stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"%s/>", x, y, radii[series->style], fill);
}

static void draw_segment(const svg_plot *plot, const report_series *series, double x0, double y0, double x1,
                         double y1) {
    if (series->style == REPORT_SERIES_LINE || series->style == REPORT_SERIES_DASHED)
        fprintf(plot->stream, "<path d=\"M%.1f %.1fL%.1f %.1f\"%s/>", x0, y0, x1, y1,
                series->style == REPORT_SERIES_DASHED ? " stroke-dasharray=\"5 4\"" : "");
}

static void draw_series(const svg_plot *plot, const report_series *series, size_t legend_row) {
    const char *colour = palette[series->colour % G_N_ELEMENTS(palette)];
    fprintf(plot->stream, "<g class=\"series\" fill=\"%s\" stroke=\"%s\" stroke-width=\"1.5\">", colour, colour);
    double previous_x = NAN, previous_y = NAN;
    for (size_t row = 0; row < report_table_get_row_count(plot->table); row++) {
        const double value = report_table_get_number(plot->table, row, series->column);
        if (isnan(value))
            continue;
        const double x = get_x(plot, report_table_get_number(plot->table, row, 0)), y = get_y(plot, value);
        const double half_width = get_half_width(plot->table, row, series->column);
        if (half_width > 0)
            fprintf(plot->stream, "<path d=\"M%.1f %.1fV%.1f\"/>", x, get_y(plot, value - half_width),
                    get_y(plot, value + half_width));
        if (!isnan(previous_x))
            draw_segment(plot, series, previous_x, previous_y, x, y);
        draw_point(plot, series, x, y);
        previous_x = x;
        previous_y = y;
    }
    const double legend_x = LEFT + plot->area_width + 16, legend_y = TOP + LINE_HEIGHT * (double)legend_row;
    draw_segment(plot, series, legend_x, legend_y, legend_x + 24, legend_y);
    draw_point(plot, series, legend_x + 12, legend_y);
    fputs("</g>\n", plot->stream);
    draw_text(plot, legend_x + 30, legend_y + 4, "start", report_table_get_column_name(plot->table, series->column));
}

static void draw_plot(const svg_plot *plot, int y) {
    fprintf(
        plot->stream,
        "<svg role=\"img\" aria-label=\"the table as a plot\" y=\"%d\" width=\"%d\" height=\"%d\" font-size=\"12\">\n",
        y, plot->width, plot->height);
    draw_axes(plot);
    const report_series *series;
    for (size_t i = 0; (series = report_table_get_series(plot->table, i)); i++)
        draw_series(plot, series, i);
    fputs("</svg>\n", plot->stream);
}

void report_write_svg_plot(const report_table *table, FILE *stream) {
    const svg_plot plot = create_plot(table, stream);
    draw_plot(&plot, 0);
}

bool report_check_svg_path(const char *path, const char *input_path, dmnn_error *error) {
    return dmnn_check_output_path(path, &input_path, 1, error) && dmnn_check_replaceable(path, &svg_kind, error);
}

bool report_write_svg_file(const char *path, const report_table *const *tables, size_t table_count, dmnn_error *error) {
    dmnn_atomic_file output;
    if (!dmnn_atomic_file_open_as(&output, path, &svg_kind, error))
        return false;
    int width = 0, height = 0;
    for (size_t i = 0; i < table_count; i++) {
        const svg_plot plot = create_plot(tables[i], output.file);
        width = MAX(width, plot.width);
        height += plot.height;
    }
    fprintf(output.file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"dmnn-plot\" width=\"%d\" height=\"%d\" "
            "font-family=\"sans-serif\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            width, height);
    int y = 0;
    for (size_t i = 0; i < table_count; i++) {
        const svg_plot plot = create_plot(tables[i], output.file);
        draw_plot(&plot, y);
        y += plot.height;
    }
    fputs("</svg>\n", output.file);
    return dmnn_atomic_file_commit(&output, error);
}
