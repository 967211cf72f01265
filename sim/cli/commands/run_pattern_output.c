// The per-pattern results. There may be millions, so they are streamed instead of stored in a report_table.
#include <stdlib.h>
#include <string.h>

#include "model/util/alloc.h"
#include "model/util/macros.h"
#include "model/util/string.h"
#include "sim/cli/commands/run.h"

enum { MIN_VALUE_WIDTH = 9, MIN_TEXT_PRECISION = 4, MAX_PRECISION = 17 };

static void print_padded_string(const char *text, int width) {
    for (width -= report_get_string_width(text); width > 0; width--)
        putchar_unlocked(' ');
    fputs_unlocked(text, stdout);
}

void run_print_integer(size_t number, int width) {
    char digits[24], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + number % 10);
    while (width--, number /= 10);
    while (width-- > 0)
        putchar_unlocked(' ');
    while (first < digits + sizeof digits)
        putchar_unlocked(*first++);
}

typedef struct {
    dmnn_target target;
    int width, precision;
} value_format;

typedef struct {
    const cli_input_files *files;
    dmnn_results results;
    bool csv;
    uint32_t outputs;
    dmnn_output_name *names;
    value_format *value_formats;
    int number_width, name_width;
} row_printer;

static void print_separator(const row_printer *printer) {
    fputs_unlocked(printer->csv ? "," : "  ", stdout);
}

static void print_string_cell(const row_printer *printer, const char *text, int width) {
    print_separator(printer);
    if (printer->csv)
        report_print_csv_field(text, stdout);
    else
        print_padded_string(text, width);
}

int run_get_value_precision(dmnn_target target, uint32_t bits) {
    const double magnitude = fmax(fabs(target.low), fabs(target.high));
    const double step = fabs(target.high - target.low) / dmnn_get_window_length(bits);
    const double last_digit = fmin(floor(log10(step)), magnitude < 1e15 ? 0 : INFINITY);
    return (int)fmax(fmin(floor(log10(magnitude)) - last_digit + 1, MAX_PRECISION), MIN_TEXT_PRECISION);
}

static void print_value_cell(const row_printer *printer, uint32_t output, double fraction) {
    const value_format *format = &printer->value_formats[output];
    print_separator(printer);
    printf("%*.*g", format->width, format->precision,
           format->target.low + fraction * (format->target.high - format->target.low));
}

static value_format get_value_format(const row_printer *printer, uint32_t output) {
    const dmnn_target target = dmnn_net_get_target(printer->files->net, output);
    const int precision = run_get_value_precision(target, printer->files->bits);
    if (printer->csv)
        return (value_format){target, 0, DMNN_MAX(precision, (int)RUN_MIN_EXPORT_PRECISION)};
    const int header_width = report_get_string_width(printer->names[output].text) + (int)strlen(" target");
    const int number_width = DMNN_MAX((int)MIN_VALUE_WIDTH, precision + (int)strlen("-."));
    return (value_format){target, DMNN_MAX(header_width, number_width), precision};
}

static int get_output_width(const row_printer *printer, uint32_t output) {
    return printer->csv ? 0 : DMNN_MAX(printer->number_width, report_get_string_width(printer->names[output].text));
}

static void print_header(const row_printer *printer) {
    const dmnn_data *data = printer->files->data;
    fputs("pattern", stdout);
    for (uint32_t k = 0; k < printer->outputs; k++)
        print_string_cell(printer, printer->names[k].text, get_output_width(printer, k));
    if (printer->files->net->classes || data->labels) {
        print_string_cell(printer, "answer", printer->name_width);
        if (data->labels)
            print_string_cell(printer, "class", printer->name_width);
    } else {
        for (uint32_t k = 0; k < printer->outputs; k++) {
            print_string_cell(printer, dmnn_string_format("%s value", printer->names[k].text).text,
                              printer->value_formats[k].width);
            if (data->targets)
                print_string_cell(printer, dmnn_string_format("%s target", printer->names[k].text).text,
                                  printer->value_formats[k].width);
        }
    }
    putchar('\n');
}

static void print_classes(const row_printer *printer, size_t row) {
    const uint32_t *labels = printer->files->data->labels;
    const int32_t winner = dmnn_winner(&printer->results, row, printer->outputs);
    print_string_cell(printer, winner < 0 ? "(tie)" : printer->names[winner].text, printer->name_width);
    if (labels)
        print_string_cell(printer, printer->names[labels[row]].text, printer->name_width);
    if (labels && !printer->csv && winner != (int32_t)labels[row])
        fputs_unlocked("  wrong", stdout);
}

static void print_row(const row_printer *printer, size_t row) {
    const dmnn_data *data = printer->files->data;
    const size_t first = row * printer->outputs;
    run_print_integer(row, printer->csv ? 0 : (int)strlen("pattern"));
    for (uint32_t k = 0; k < printer->outputs; k++) {
        print_separator(printer);
        if (printer->results.counts)
            run_print_integer(printer->results.counts[first + k], get_output_width(printer, k));
        else
            printf("%*.*f", get_output_width(printer, k), printer->csv ? 9 : 4, printer->results.values[first + k]);
    }
    if (printer->files->net->classes || data->labels)
        print_classes(printer, row);
    else
        for (uint32_t k = 0; k < printer->outputs; k++) {
            print_value_cell(printer, k, dmnn_results_get_value(&printer->results, first + k));
            if (data->targets)
                print_value_cell(printer, k, data->targets[first + k]);
        }
    putchar_unlocked('\n');
}

// Pictures side by side, each over its number, a count per output with a star on the winner, and its class.
static void draw_band(const row_printer *printer, size_t first, size_t end, uint32_t draw_width, int width) {
    static const char *const shades[] = {" .", "::", "++", "%%", "##"};
    const dmnn_data *data = printer->files->data;
    const int margin = DMNN_MAX(printer->name_width, (int)strlen("pattern"));
    for (uint32_t pixel = 0; pixel < data->inputs; pixel += draw_width) {
        print_padded_string("", margin);
        for (size_t row = first; row < end; row++) {
            print_padded_string("", width - 2 * (int)draw_width);
            for (uint32_t x = 0; x < draw_width; x++)
                fputs(shades[lround(4 * fmax(0, fmin(1, dmnn_data_input(data, row, pixel + x))))], stdout);
        }
        putchar('\n');
    }
    print_padded_string("pattern", margin);
    for (size_t row = first; row < end; row++)
        run_print_integer(row, width);
    for (uint32_t k = 0; k < printer->outputs; k++) {
        putchar('\n');
        print_padded_string(printer->names[k].text, margin);
        for (size_t row = first, index = row * printer->outputs + k; row < end; row++, index += printer->outputs) {
            const char *star = dmnn_winner(&printer->results, row, printer->outputs) == (int32_t)k ? "* " : "";
            print_padded_string(printer->results.counts
                                    ? dmnn_string_format("%s%3u", star, printer->results.counts[index]).text
                                    : dmnn_string_format("%s%.3f", star, printer->results.values[index]).text,
                                width);
        }
    }
    if (data->labels) {
        putchar('\n');
        print_padded_string("class", margin);
        for (size_t row = first; row < end; row++)
            print_padded_string(printer->names[data->labels[row]].text, width);
    }
    fputs(end < data->rows ? "\n\n" : "\n", stdout);
}

static void draw_patterns(const row_printer *printer, uint32_t draw_width) {
    const int width = 4 + DMNN_MAX(DMNN_MAX(2 * (int)draw_width, printer->name_width), 7);
    const size_t rows = printer->files->data->rows, band_size = (size_t)DMNN_MAX(1, 70 / width);
    for (size_t first = 0; first < rows; first += band_size)
        draw_band(printer, first, DMNN_MIN(first + band_size, rows), draw_width, width);
}

bool run_print_rows(const cli_input_files *files, const dmnn_inference_result *result, const run_output_options *output,
                    dmnn_error *error) {
    row_printer printer = {files,
                           dmnn_inference_get_outputs(result),
                           output->format == REPORT_FORMAT_CSV,
                           dmnn_outputs(&files->net->shape),
                           .number_width =
                               result->counts ? snprintf(NULL, 0, "%u", dmnn_get_window_length(result->bits)) : 6,
                           .name_width = (int)strlen("answer")};
    printer.names = dmnn_calloc(printer.outputs, sizeof *printer.names, error);
    if (!printer.names ||
        !(printer.value_formats = dmnn_calloc(printer.outputs, sizeof *printer.value_formats, error))) {
        free(printer.names);
        return false;
    }
    for (uint32_t k = 0; k < printer.outputs; k++) {
        printer.names[k] = dmnn_net_get_output_name(files->net, k);
        printer.value_formats[k] = get_value_format(&printer, k);
        printer.name_width = DMNN_MAX(printer.name_width, report_get_string_width(printer.names[k].text));
    }
    if (output->draw_width)
        draw_patterns(&printer, output->draw_width);
    else
        print_header(&printer);
    for (size_t row = 0; !output->draw_width && row < files->data->rows && !ferror_unlocked(stdout); row++)
        print_row(&printer, row);
    free(printer.value_formats);
    free(printer.names);
    return true;
}
