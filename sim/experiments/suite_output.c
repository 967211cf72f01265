#include "sim/experiments/suite_output.h"

#include "sim/experiments/digit_figures.h"

static dmnn_string_buffer format_introduction(const experiment_config *config) {
    return dmnn_string_format("Seed %u, %u networks per cell, each with its own LFSR seeds.", config->seed,
                              config->run_count);
}

static report_table *create_glossary(void) {
    static const char *const entries[][2] = {
        {"reproduced", "the claim holds with 95% confidence, or every cell of the table agrees"},
        {"not reproduced", "the opposite holds with 95% confidence, or more cells differ than chance explains"},
        {"undecided", "neither, or the source omits what a test needs"},
        {"fitted", "a parameter was chosen to match these figures, so the match proves nothing"},
        {"ours", "our figure; as a verdict, a measurement that tests nothing published"},
        {REPORT_CI95, "half the width of the mean's 95% confidence interval, over starting weights and LFSR seeds"},
        {"agrees", "the published figure lies in the 95% prediction interval of a figure measured as it was"},
        {"DMNN", "Kim's digital multilayer neural network, which computes on pulse streams with AND and OR gates"},
        {"25x4x5", "a network's inputs (with the bias), hidden neurons and outputs"},
        {"n", "the register length in bits, sign included; a value is a count of pulses in 2^(n-1) - 1 clocks"},
        {"floating point", "the same network's expected values, without pulses: Kim's \"C simulation\""},
        {"LFSR, seeds", "the shift registers that generate the pulses, and their initial states"},
        {"single-lfsr", "hardware with one LFSR polynomial, as the thesis prints; ours has up to sixteen (taps)"},
        {"miss rate", "Kim's error: patterns with no output on, or several. An output is on above one half"},
        {"strict, argmax", "patterns with any output on the wrong side of one half; with a wrong largest output"},
        {"ideal + 10%", "the clean digits, and three copies of each with 10% of the pixels flipped"},
        {"start", "one training from random weights; it converges if its error reaches the tolerance"},
        {"sweep", "trainings at each rate and momentum; a claim needs all its cells, and fails with under half"},
        {"misfit", "the root mean square of ln(our iterations / Kim's); 0.1 is about 10%"},
        {"speed-up", "a ratio of geometric mean iterations, with its 95% interval; above 1 supports the claim"},
    };
    report_table *table = report_table_new("term|meaning", "Terms");
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        report_table_add_string(table, "%s", entries[i][0]);
        report_table_add_string(table, "%s", entries[i][1]);
    }
    return table;
}

static void print_json(const experiment_suite *suite, FILE *stream) {
    json_t *tables = json_array();
    for (guint i = 0; i < suite->results.tables->len; i++) {
        json_t *object = report_table_to_json(suite->results.tables->pdata[i]);
        json_object_set_new(object, "table", json_string(suite->experiment_names->pdata[i]));
        json_array_append_new(tables, object);
    }
    report_print_json(json_pack("{s:I, s:i, s:o, s:o}", "seed", (json_int_t)suite->config.seed, "runs",
                                (int)suite->config.run_count, "summary", report_table_to_json(suite->results.summary),
                                "sheets", tables),
                      stream);
}

// In CSV, a table starts with a line that holds its title.
static void print_table(const report_table *table, report_format format, FILE *stream) {
    if (format == REPORT_FORMAT_CSV) {
        report_print_csv_field(report_table_get_title(table), stream);
        fputc('\n', stream);
    }
    report_table_print(table, format, stream);
}

void experiment_suite_print(const experiment_suite *suite, report_format format, FILE *stream) {
    if (format == REPORT_FORMAT_JSON) {
        print_json(suite, stream);
        return;
    }
    print_table(suite->results.summary, format, stream);
    for (guint i = 0; i < suite->results.tables->len; i++) {
        fputs(format == REPORT_FORMAT_CSV ? "\n" : "\n\n", stream);
        print_table(suite->results.tables->pdata[i], format, stream);
    }
    if (format == REPORT_FORMAT_TEXT) {
        report_table *glossary = create_glossary();
        report_table_add_footnote(glossary, "%s", format_introduction(&suite->config).text);
        fputs("\n\n", stream);
        print_table(glossary, format, stream);
        report_table_free(glossary);
    }
}

bool experiment_suite_write_report(const experiment_suite *suite, const char *directory, dmnn_error *error) {
    g_autofree char *digit_figures = digits_render_html(error);
    const dmnn_string_buffer introduction = format_introduction(&suite->config);
    report_table *glossary = create_glossary();
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_ptr_array_add(tables, suite->results.summary);
    g_ptr_array_add(tables, glossary);
    g_ptr_array_extend(tables, suite->results.tables, NULL, NULL);
    const report_page page = {"Kim's tables and Malik's experiments", introduction.text, tables, digit_figures,
                              "The thesis is A. Malik, Functional Corroboration of a Digital Multilayer Neural Network "
                              "(1995), which reprints Y. C. Kim's tables."};
    const bool ok = digit_figures && report_write_page(directory, &page, error);
    report_table_free(glossary);
    return ok;
}
