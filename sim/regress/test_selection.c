// Builds a suite: selects tests by name and by shard.
#include <glib.h>
#include <string.h>
#include <sys/mman.h>

#include "model/spec/hardware_options.h"
#include "model/util/macros.h"
#include "sim/os/filesystem.h"
#include "sim/regress/test_group.h"
#include "sim/verilator/model_builder.h"

// In the order in which they run.
static const regress_group *const groups[] = {&regress_module_group, &regress_counter_group, &regress_bus_group,
                                              &regress_random_group, &regress_folded_group,  &regress_serial_group};

static bool describe_test(regress_test *test, const regress_group *group, uint32_t index,
                          const regress_options *options) {
    *test = (regress_test){.group = group, .index = index};
    return group->describe_test(test, options);
}

// Appends the test or the group called `name`, or for NULL every test.
static bool append_named_tests(GArray *tests, const char *name, const regress_options *options, dmnn_error *error) {
    const char *dot = name ? strchr(name, '.') : NULL;
    const size_t previous_count = tests->len;
    regress_test test;
    guint64 random_index;
    if (dot && g_ascii_string_to_unsigned(dot + 1, 10, 0, UINT32_MAX, &random_index, NULL) &&
        describe_test(&test, &regress_random_group, (uint32_t)random_index, options) && strcmp(name, test.name) == 0) {
        g_array_append_val(tests, test);
        return true;
    }
    for (size_t i = 0; i < DMNN_ARRAY_SIZE(groups); i++) {
        const uint32_t max_count = groups[i] == &regress_random_group ? options->random_test_count : UINT32_MAX;
        for (uint32_t index = 0; index < max_count && describe_test(&test, groups[i], index, options); index++)
            if (!name || strcmp(name, dot ? test.name : groups[i]->name) == 0)
                g_array_append_val(tests, test);
    }
    return tests->len > previous_count ||
           DMNN_FAIL(error, "--test: no test or group is called \"%s\"; see dmnn regress --list", name);
}

static uint64_t get_sort_key(const regress_test *test) {
    uint64_t group_index = 0;
    while (group_index + 1 < DMNN_ARRAY_SIZE(groups) && groups[group_index] != test->group)
        group_index++;
    return group_index << 32 | test->index;
}

static int compare_tests(const void *a, const void *b) {
    return (get_sort_key(a) > get_sort_key(b)) - (get_sort_key(a) < get_sort_key(b));
}

// Sorts and removes duplicates first, so that shards agree however the names were listed.
static void keep_shard(GArray *tests, dmnn_shard shard) {
    uint32_t kept_count = 0, distinct_count = 0;
    uint64_t previous_key = UINT64_MAX;
    g_array_sort(tests, compare_tests);
    for (uint32_t i = 0; i < tests->len; i++) {
        const regress_test test = g_array_index(tests, regress_test, i);
        if (get_sort_key(&test) != previous_key && dmnn_shard_contains(shard, distinct_count++))
            g_array_index(tests, regress_test, kept_count++) = test;
        previous_key = get_sort_key(&test);
    }
    g_array_set_size(tests, kept_count);
}

static bool select_tests(GArray *tests, const regress_options *options, dmnn_error *error) {
    if (!options->names || !*options->names)
        return append_named_tests(tests, options->names, options, error);
    g_auto(GStrv) names = g_strsplit(options->names, ",", -1);
    for (char **name = names; *name; name++)
        if (!append_named_tests(tests, *name, options, error))
            return false;
    return true;
}

static bool find_unsupported_hardware(const char *rtl_directory, regress_options *options, dmnn_error *error) {
    g_autofree char *verilog = NULL;
    GError *cause = NULL;
    if (!g_file_get_contents(dmnn_string_format("%s/dmnn_coprocessor.v", rtl_directory).text, &verilog, NULL, &cause))
        return dmnn_fail_with_gerror(error, cause);
    options->lacks_folded_core =
        !g_file_test(dmnn_string_format("%s/dmnn_folded_coprocessor.v", rtl_directory).text, G_FILE_TEST_EXISTS);
    options->unsupported_options = 0;
    for (uint32_t i = 0; i < DMNN_OPTION_COUNT; i++) {
        const dmnn_hardware_option *option = &dmnn_hardware_options[i];
        const dmnn_string_buffer declaration = dmnn_string_format("\\b%s\\s*=", option->parameter);
        if (option->format_version > 1 && !g_regex_match_simple(declaration.text, verilog, G_REGEX_RAW, 0))
            options->unsupported_options |= 1U << i;
    }
    return true;
}

static size_t remove_unsupported_tests(GArray *tests) {
    const size_t original_count = tests->len;
    for (uint32_t i = tests->len; i--;)
        if (g_array_index(tests, regress_test, i).is_unsupported)
            g_array_remove_index(tests, i);
    return original_count - tests->len;
}

static size_t get_shared_size(size_t test_count) {
    return sizeof(regress_saved_failure) + test_count * sizeof(regress_result);
}

bool regress_suite_init(regress_suite *suite, const regress_options *options, dmnn_error *error) {
    *suite = (regress_suite){.options = *options, .saved_index = SIZE_MAX};
    g_autoptr(GArray) tests = g_array_new(false, false, sizeof(regress_test));
    if (!dmnn_resolve_rtl_directory(options->rtl_directory, &suite->rtl_directory, error) ||
        !find_unsupported_hardware(suite->rtl_directory.text, &suite->options, error) ||
        !select_tests(tests, &suite->options, error))
        return false;
    keep_shard(tests, options->shard);
    suite->unsupported_test_count = remove_unsupported_tests(tests);
    void *shared = mmap(NULL, get_shared_size(tests->len), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED)
        return DMNN_FAIL(error, "out of memory for the results of %u tests", tests->len);
    suite->results = shared;
    suite->saved = (void *)(suite->results + tests->len);
    suite->tests = g_array_steal(tests, &suite->test_count);
    return true;
}

void regress_suite_release(regress_suite *suite) {
    if (!suite || !suite->results)
        return;
    munmap(suite->results, get_shared_size(suite->test_count));
    g_free(suite->tests);
}

size_t regress_count_status(const regress_suite *suite, regress_status status) {
    size_t count = 0;
    for (size_t i = 0; i < suite->test_count; i++)
        count += suite->results[i].status == status;
    return count;
}
