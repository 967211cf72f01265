#include "sim/report/html.h"

#include "model/util/atomic_file.h"
#include "model/util/macros.h"
#include "model/util/string.h"
#include "sim/os/filesystem.h"
#include "sim/report/summary_statistics.h"
#include "sim/report/svg_plot.h"

static const dmnn_output_kind report_kind = {"a dmnn report", "<!DOCTYPE html>", "name=\"generator\" content=\"dmnn",
                                             "<!--", "-->"};

static const char style[] =
    "body{font:15px/1.4 system-ui,sans-serif;color:#1c2430;background:#fff}\n"
    "body{max-width:72rem;margin:1rem auto;padding:0 1rem}\n"
    "h1{font-size:1.5rem;margin:0}h2{font-size:1.1rem;margin:1.8rem 0 .5rem}\n"
    "section:first-of-type h2{margin-top:.8rem}\n"
    "p{margin:.3rem 0;color:#4a5565;font-size:.9rem}footer{margin-top:2rem;font-size:.8rem}\n"
    "section>div{display:flex;flex-wrap:wrap;gap:1rem 2rem;align-items:start;overflow-x:auto;margin-bottom:.6rem}\n"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums;font-size:14px}\n"
    "th,td{padding:.15rem .6rem;text-align:left;vertical-align:top;border-bottom:1px solid #e3e7ed}\n"
    "th{border-color:#1c2430}.number{text-align:right}\n"
    "figure{margin:0}figure svg{display:block;margin-top:.3rem}\n";

static void write_element(FILE *stream, const char *tag, const char *text) {
    fprintf(stream, "<%s>", tag);
    report_write_escaped(text, stream);
    fprintf(stream, "</%s>\n", tag);
}

// The value by which a heat map shades a cell; NAN for no shading.
static double get_heat(const report_table *table, size_t row, size_t column) {
    const double value = column ? report_table_get_number(table, row, column) : NAN;
    const report_figure figure = report_table_get_figure(table);
    return figure == REPORT_FIGURE_HEAT_MAP ? value : figure == REPORT_FIGURE_LOG_HEAT_MAP ? log1p(value) : NAN;
}

// `shade` runs from 0 to 1, or is NAN for none.
static void write_cell(FILE *stream, const char *tag, bool is_numeric, double shade, const char *text) {
    fprintf(stream, "<%s%s", tag, is_numeric ? " class=\"number\"" : "");
    if (!isnan(shade))
        fprintf(stream, " style=\"background:hsl(%.0f,90%%,%.0f%%)\"", 55 - 45 * shade, 92 - 32 * shade);
    fputc('>', stream);
    report_write_escaped(text, stream);
}

static void write_table(FILE *stream, const report_table *table) {
    const size_t row_count = report_table_get_row_count(table), column_count = report_table_get_column_count(table);
    summary_statistics heat = {0};
    for (size_t row = 0; row < row_count; row++)
        for (size_t column = 0; column < column_count; column++)
            summary_statistics_add(&heat, get_heat(table, row, column));
    fputs("<table>", stream);
    for (size_t line = 0; line <= row_count; line++) { // line 0 is the header
        fputs("\n<tr>", stream);
        for (size_t column = 0; column < column_count; column++) {
            if (!report_table_is_visible_column(table, column))
                continue;
            const bool is_numeric = report_table_is_numeric_column(table, column);
            char buffer[64];
            if (line)
                write_cell(stream, "td", is_numeric,
                           (get_heat(table, line - 1, column) - heat.min) / fmax(heat.max - heat.min, 1e-9),
                           report_table_get_string(table, line - 1, column, buffer));
            else
                write_cell(stream, "th", is_numeric, NAN, report_table_get_column_name(table, column));
        }
    }
    fputs("\n</table>\n", stream);
}

static void write_section(FILE *stream, const report_table *table) {
    fputs("<section>\n", stream);
    write_element(stream, "h2", report_table_get_title(table));
    fputs("<div>\n", stream);
    if (report_table_get_figure(table) != REPORT_FIGURE_PLOT_ONLY)
        write_table(stream, table);
    if (report_table_get_series(table, 0))
        report_write_svg_plot(table, stream);
    fputs("</div>\n", stream);
    const char *footnote;
    for (size_t i = 0; (footnote = report_table_get_footnote(table, i)); i++)
        write_element(stream, "p", footnote);
    fputs("</section>\n", stream);
}

bool report_prepare_directory(const char *directory, const char *input_path, dmnn_error *error) {
    if (!*directory)
        return DMNN_FAIL(error, "the report directory's name is empty");
    g_autofree char *path = g_build_filename(directory, "index.html", NULL);
    return dmnn_create_directory(directory, error) && dmnn_check_output_path(path, &input_path, 1, error) &&
           dmnn_check_replaceable(path, &report_kind, error);
}

bool report_write_page(const char *directory, const report_page *page, dmnn_error *error) {
    g_autofree char *path = g_build_filename(directory, "index.html", NULL);
    dmnn_atomic_file output;
    if (!dmnn_atomic_file_open_as(&output, path, &report_kind, error))
        return false;
    fprintf(output.file,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"generator\" content=\"dmnn " DMNN_VERSION "\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n%s</style>\n",
            style);
    write_element(output.file, "title", page->title);
    write_element(output.file, "h1", page->title);
    write_element(output.file, "p", page->introduction);
    for (guint i = 0; i < page->tables->len; i++)
        write_section(output.file, page->tables->pdata[i]);
    if (page->appendix_html)
        fputs(page->appendix_html, output.file);
    write_element(output.file, "footer",
                  dmnn_string_format("Made by dmnn " DMNN_VERSION ". %s", page->footer ? page->footer : "").text);
    return dmnn_atomic_file_commit(&output, error);
}
