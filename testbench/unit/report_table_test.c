// Result tables as text, CSV, JSON and SVG.
#include <glib.h>
#include <math.h>

#include "sim/report/svg_plot.h"
#include "testbench/support/unit.h"

enum { FORMAT_SVG = REPORT_FORMAT_JSON + 1 };

// For free().
static char *render_table(const report_table *table, uint32_t format) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (format == FORMAT_SVG)
        report_write_svg_plot(table, stream);
    else
        report_table_print(table, (report_format)format, stream);
    fclose(stream);
    return text;
}

static void assert_rendered(const report_table *table, report_format format, const char *expected) {
    g_autofree char *text = render_table(table, format);
    assert_string_equal(text, expected);
}

TEST(test_text_omits_empty_and_detail_columns) {
    report_table *table = report_table_new("name|empty|value", "T\xff");
    report_table_add_detail_columns(table, "detail");
    const double values[] = {-0.04, 12.34};
    for (int row = 0; row < 2; row++) {
        report_table_add_string(table, row ? "b,c" : "größer");
        report_table_add_number(table, NAN, 0);
        report_table_add_number(table, values[row], 1);
        report_table_add_number(table, row, 0);
    }
    report_table_add_footnote(table, "note");
    assert_rendered(table, REPORT_FORMAT_TEXT, "T\uFFFD\n\nname    value\ngrößer    0.0\nb,c      12.3\n\nnote\n");
    assert_rendered(table, REPORT_FORMAT_CSV, "name,empty,value,detail\ngrößer,,0.0,0\n\"b,c\",,12.3,1\n");
    assert_rendered(table, REPORT_FORMAT_JSON,
                    "{\"title\": \"T\uFFFD\", \"columns\": [\"name\", \"empty\", \"value\", \"detail\"], \"rows\": "
                    "[[\"größer\", null, 0.0, 0], [\"b,c\", null, 12.3, 1]], \"notes\": [\"note\"]}\n");
    report_table_free(table);
}

TEST(test_csv_escapes_formulas_only) {
    report_table *table = report_table_new("+|-|@|-1.5|+2|=A1|-A1|+1+1|@SUM(A1)", "%s", "");
    assert_rendered(table, REPORT_FORMAT_CSV, "+,-,@,-1.5,+2,'=A1,'-A1,'+1+1,'@SUM(A1)\n");
    report_table_free(table);
}

TEST(test_reserve_reports_an_impossible_size) {
    dmnn_error error;
    report_table *table = report_table_new("a|b", "%s", "");
    assert_ok(report_table_reserve_rows(table, 1000, &error));
    assert_refused(report_table_reserve_rows(table, SIZE_MAX / 2, &error), "out of memory");
    report_table_free(table);
}

// The plot area runs from y = 228 (value 0) up to y = 28, and its x positions from 61 to 367.
TEST(test_plot_places_points_by_value) {
    report_table *table = report_table_new("x|<y>", "%s", "");
    report_table_add_series(table, (report_series){1, REPORT_SERIES_POINTS, 0});
    const double cells[] = {0, 0, 1, 20, 2, NAN, 4, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        report_table_add_number(table, cells[i], 0);
    g_autofree char *svg = render_table(table, FORMAT_SVG);
    assert_non_null(strstr(svg, "<circle cx=\"61.0\" cy=\"228.0\""));
    assert_non_null(strstr(svg, "<circle cx=\"137.5\" cy=\"128.0\""));
    assert_non_null(strstr(svg, "<circle cx=\"367.0\" cy=\"28.0\""));
    assert_non_null(strstr(svg, "&lt;y&gt;"));
    assert_null(strstr(svg, "nan"));
    report_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_text_omits_empty_and_detail_columns),
        cmocka_unit_test(test_csv_escapes_formulas_only),
        cmocka_unit_test(test_reserve_reports_an_impossible_size),
        cmocka_unit_test(test_plot_places_points_by_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
