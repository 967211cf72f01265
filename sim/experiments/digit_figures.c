#include "sim/experiments/digit_figures.h"

#include <glib.h>

#include "model/util/macros.h"
#include "sim/experiments/digit_datasets.h"

// One column per digit, with its noisy copies one below the other.
static void append_figure(GString *html, const dmnn_data *data, const char *caption, uint32_t glyph_width) {
    const size_t scale = 4, cell_width = glyph_width + 2, cell_height = data->inputs / glyph_width + 2;
    const size_t copy_count = data->rows / data->outputs;
    g_string_append_printf(html, "<figure>%s<svg role=\"img\" aria-label=\"%s\" width=\"%zu\" height=\"%zu\">", caption,
                           caption, scale * cell_width * data->outputs, scale * cell_height * copy_count);
    g_string_append_printf(html, "<path class=\"digits\" transform=\"scale(%zu)\" d=\"", scale);
    for (size_t row = 0; row < data->rows; row++)
        for (uint32_t i = 0; i < data->inputs; i++)
            if (dmnn_data_input(data, row, i) > 0.5)
                g_string_append_printf(html, "M%zu %zuh1v1h-1z", data->labels[row] * cell_width + i % glyph_width,
                                       row % copy_count * cell_height + i / glyph_width);
    g_string_append(html, "\"/></svg></figure>\n");
}

char *digits_render_html(dmnn_error *error) {
    static const struct {
        const char *font, *title;
        uint32_t glyph_width;
    } fonts[] = {{DIGITS_FIVE, "Five digits, model-transcribed from a poor scan of the thesis", 4},
                 {DIGITS_TEN, "Ten digits in a model-made stand-in font; the thesis does not list Kim's", 5}};
    g_autoptr(GString) html = g_string_new("");
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(fonts); i++) {
        dmnn_data *sets[DIGITS_SET_COUNT] = {NULL};
        if (!digits_read(fonts[i].font, sets, error))
            return NULL;
        g_string_append_printf(html, "<section>\n<h2>%s</h2>\n<div>\n", fonts[i].title);
        for (digits_set set = DIGITS_IDEAL; set <= DIGITS_20; set++)
            append_figure(html, sets[set], digits_get_set_name(set), fonts[i].glyph_width);
        g_string_append(html, "</div>\n</section>\n");
        digits_release(sets);
    }
    return g_strdup(html->str);
}
