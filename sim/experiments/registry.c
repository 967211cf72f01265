#include "sim/experiments/registry.h"

#include "model/util/macros.h"
#include "sim/experiments/claims.h"

// clang-format off
#define EXPERIMENTS(X) X(3_1) X(3_2) X(3_3) X(start) X(3_4) X(seeds) X(bits) X(3_5) X(5_2) X(rules) X(sweep) \
    X(beat) X(art2) X(hamming) X(implants) X(threshold)
// clang-format on
#define DECLARE(name) extern const experiment_definition experiment_##name;
#define ADDRESS(name) &experiment_##name,
EXPERIMENTS(DECLARE)
static const experiment_definition *const experiments[] = {EXPERIMENTS(ADDRESS)};
enum { EXPERIMENT_COUNT = DMNN_ARRAY_SIZE(experiments) };
_Static_assert(EXPERIMENT_COUNT <= 8 * sizeof(experiment_set), "experiment_set needs a bit per experiment");

report_table *experiment_create_list(void) {
    report_table *table = report_table_new("table|printed|content", "%s", "");
    for (size_t i = 0; i < EXPERIMENT_COUNT; i++) {
        report_table_add_string(table, "%s", experiments[i]->name);
        report_table_add_string(table, experiments[i]->is_default     ? "by default"
                                       : experiments[i]->is_in_report ? "in reports"
                                                                      : "by name");
        report_table_add_string(table, "%s", experiments[i]->summary);
    }
    return table;
}

bool experiment_select(char *const *names, uint32_t name_count, bool for_report, const experiment_config *config,
                       experiment_set *selection, dmnn_error *error) {
    *selection = 0;
    for (size_t i = 0; !name_count && i < EXPERIMENT_COUNT; i++)
        if (experiments[i]->is_default || (for_report && experiments[i]->is_in_report))
            *selection |= 1U << i;
    for (char *const *name = names; name < names + name_count; name++) {
        size_t i = 0;
        while (i < EXPERIMENT_COUNT && g_ascii_strcasecmp(experiments[i]->name, *name) != 0)
            i++;
        if (i == EXPERIMENT_COUNT)
            return DMNN_FAIL(error, "there is no table %s; see dmnn tables --list", *name);
        if (config->spread > 0 && !experiments[i]->accepts_spread)
            return DMNN_FAIL(error, "--spread does not apply to table %s", experiments[i]->name);
        *selection |= 1U << i;
    }
    return true;
}

bool experiment_suite_init(experiment_suite *suite, experiment_set selection, const experiment_config *config,
                           dmnn_error *error) {
    *suite = (experiment_suite){
        *config, {report_table_array_new(), claim_create_summary()}, g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < EXPERIMENT_COUNT; i++) {
        suite->results.experiment_name = experiments[i]->name;
        if (selection >> i & 1 && !experiments[i]->run(config, &suite->results, error)) {
            experiment_suite_release(suite);
            return DMNN_FAIL_WITH_PREFIX(error, "table %s", experiments[i]->name);
        }
        while (suite->experiment_names->len < suite->results.tables->len)
            g_ptr_array_add(suite->experiment_names, g_strdup(experiments[i]->name));
    }
    return true;
}

void experiment_suite_release(experiment_suite *suite) {
    if (!suite)
        return;
    g_clear_pointer(&suite->results.tables, g_ptr_array_unref);
    g_clear_pointer(&suite->results.summary, report_table_free);
    g_clear_pointer(&suite->experiment_names, g_ptr_array_unref);
}
