// The results as JSON and as JUnit XML.
#include <glib.h>
#include <jansson.h>

#include "model/util/atomic_file.h"
#include "sim/driver/folded_core.h"
#include "sim/os/subprocess.h"
#include "sim/regress/test_group.h"
#include "sim/report/table.h"

static const struct {
    const char *json_name, *junit_element;
} statuses[REGRESS_STATUS_COUNT] = {[REGRESS_SKIPPED] = {"skipped", "skipped"},
                                    [REGRESS_PASSED] = {"passed", NULL},
                                    [REGRESS_FAILED] = {"failed", "failure"},
                                    [REGRESS_ERROR] = {"error", "error"}};

static const dmnn_output_kind junit_kind = {.name = "a JUnit file of dmnn regress",
                                            .signature = "<testsuite name=\"dmnn regress\""};

static void append_argument(dmnn_string_buffer *command, const char *argument) {
    g_autofree char *quoted = dmnn_quote_for_shell(argument);
    dmnn_string_append(command, " %s", quoted);
}

dmnn_string_buffer regress_format_replay_command(const regress_suite *suite, size_t index) {
    dmnn_string_buffer command =
        dmnn_string_format("dmnn regress --test %s --seed %u", suite->tests[index].name, suite->options.seed);
    if (index == suite->saved_index && suite->saved->replays_with_check) {
        command = dmnn_string_format("dmnn check --seed %u", suite->saved->power_up_seed);
        append_argument(&command, suite->saved->net_path.text);
        append_argument(&command, suite->saved->patterns_path.text);
        const uint32_t *tile = suite->saved->core.capacity;
        if (tile[DMNN_CAPACITY_ROWS])
            dmnn_string_append(&command, " --tile %ux%u", tile[DMNN_CAPACITY_ROWS], tile[DMNN_CAPACITY_COLUMNS]);
    }
    if (suite->options.rtl_directory) {
        append_argument(&command, "--rtl");
        append_argument(&command, suite->options.rtl_directory);
    }
    return command;
}

// Leaves out an empty `text`.
static void set_string(json_t *object, const char *key, const char *text) {
    g_autofree char *utf8 = g_utf8_make_valid(text, -1);
    if (*text)
        json_object_set_new(object, key, json_string(utf8));
}

static void set_result(json_t *test, const regress_suite *suite, size_t index) {
    const regress_result *result = &suite->results[index];
    const regress_saved_failure *saved = suite->saved;
    set_string(test, "status", statuses[result->status].json_name);
    json_object_set_new(test, "seconds", json_real(round(result->seconds * 1000) / 1000));
    if (result->status > REGRESS_PASSED)
        set_string(test, "message", result->error.message);
    if (result->status == REGRESS_FAILED)
        set_string(test, "replay", regress_format_replay_command(suite, index).text);
    if (index != suite->saved_index)
        return;
    set_string(test, "shrunk", saved->shrunk_case.text);
    set_string(test, "unsaved", saved->error.message);
    set_string(test, "net", saved->net_path.text);
    set_string(test, "patterns", saved->patterns_path.text);
    set_string(test, "trace", saved->waves.trace.text);
    set_string(test, "view", saved->waves.view.text);
    set_string(test, "png", saved->waves.png.text);
}

void regress_write_json(const regress_suite *suite, bool include_results, FILE *stream) {
    json_t *root = json_object(), *tests = json_array();
    set_string(root, "rtl", suite->rtl_directory.text);
    json_object_set_new(root, "seed", json_integer(suite->options.seed));
    for (regress_status status = 0; include_results && status < REGRESS_STATUS_COUNT; status++)
        json_object_set_new(root, statuses[status].json_name,
                            json_integer((json_int_t)regress_count_status(suite, status)));
    for (size_t i = 0; i < suite->test_count; i++) {
        json_t *test = json_pack("{s:s, s:s}", "name", suite->tests[i].name, "summary", suite->tests[i].summary);
        if (include_results)
            set_result(test, suite, i);
        json_array_append_new(tests, test);
    }
    json_object_set_new(root, "tests", tests);
    report_print_json(root, stream);
}

// XML 1.0 cannot represent bytes that are not UTF-8, nor most control characters, even as character references.
static void write_xml_text(const char *text, FILE *stream) {
    g_autofree char *utf8 = g_utf8_make_valid(text, -1);
    for (char *c = utf8; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n')
            *c = ' ';
    g_autofree char *escaped = g_markup_escape_text(utf8, -1);
    g_autoptr(GString) attribute = g_string_new(escaped);
    g_string_replace(attribute, "\n", "&#10;", 0); // a parser turns an attribute's literal newline into a space
    fputs(attribute->str, stream);
}

static void write_test_case(const regress_suite *suite, size_t index, FILE *stream) {
    const regress_test *test = &suite->tests[index];
    const regress_result *result = &suite->results[index];
    const char *element = statuses[result->status].junit_element;
    fprintf(stream, "  <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">", test->group->name, test->name,
            result->seconds);
    if (element) {
        fprintf(stream, "<%s message=\"", element);
        write_xml_text(result->error.message, stream);
        fputs("\">", stream);
        if (result->status == REGRESS_FAILED)
            write_xml_text(regress_format_replay_command(suite, index).text, stream);
        fprintf(stream, "</%s>", element);
    }
    fputs("</testcase>\n", stream);
}

bool regress_check_junit_path(const char *path, dmnn_error *error) {
    return dmnn_check_output_path(path, NULL, 0, error) && dmnn_check_replaceable(path, &junit_kind, error);
}

bool regress_write_junit(const regress_suite *suite, const char *path, dmnn_error *error) {
    dmnn_atomic_file output;
    if (!dmnn_atomic_file_open_as(&output, path, &junit_kind, error))
        return false;
    fprintf(output.file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"dmnn regress\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n"
            "  <properties><property name=\"seed\" value=\"%u\"/><property name=\"rtl\" value=\"",
            suite->test_count, regress_count_status(suite, REGRESS_FAILED), regress_count_status(suite, REGRESS_ERROR),
            regress_count_status(suite, REGRESS_SKIPPED), suite->options.seed);
    write_xml_text(suite->rtl_directory.text, output.file);
    fputs("\"/></properties>\n", output.file);
    for (size_t i = 0; i < suite->test_count; i++)
        write_test_case(suite, i, output.file);
    fputs("</testsuite>\n", output.file);
    return dmnn_atomic_file_commit(&output, error);
}
