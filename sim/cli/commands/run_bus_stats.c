#include "sim/cli/commands/run_bus_stats.h"

#include <inttypes.h>

#include "model/util/atomic_file.h"
#include "sim/engines/pool.h"

enum { DEFAULT_MHZ = 50 };
static const dmnn_output_kind log_kind = {"a dmnn bus log", .signature = "ns  access  address  register"};

bool run_check_bus_options(run_bus_options *bus, const cli_engine_options *engine, report_format format,
                           bool is_bit_range, dmnn_error *error) {
    const bool clock_given = bus->monitor.mhz > 0;
    const char *option = bus->stats ? "--stats" : bus->log_path ? "--log" : clock_given ? "--clock" : NULL;
    bus->stats |= clock_given && !bus->log_path; // nothing else would show it
    if (!cli_engine_require_bus(engine, option, error))
        return false;
    if (option && is_bit_range)
        return DMNN_FAIL(error, "%s describes one run; it cannot go with a range of --bits", option);
    if (bus->stats && format == REPORT_FORMAT_CSV)
        return DMNN_FAIL(error, "%s needs --format table or json", option);
    if (!clock_given)
        bus->monitor.mhz = DEFAULT_MHZ;
    return true;
}

bool run_monitored(run_bus_options *bus, const cli_input_files *files, const cli_engine_options *engine, uint32_t bits,
                   dmnn_inference_result *result, dmnn_error *error) {
    dmnn_monitor *monitor = &bus->monitor;
    dmnn_atomic_file log = {0};
    if (bus->log_path && !dmnn_atomic_file_open_as(&log, bus->log_path, &log_kind, error))
        return false;
    monitor->log = log.file;
    cli_engine_options monitored = *engine;
    const dmnn_shape shape = dmnn_shape_with_bits(&files->net->shape, files->bits);
    // A monitor follows one bus, which would keep a long run on one core.
    if (bus->stats || log.file || files->data->rows <= dmnn_pool_get_batch_size(&shape))
        monitored.rtl.monitor = monitor;
    const bool ok = run_inference(files, &monitored, bits, result, error);
    if (monitor->violation_count)
        cli_print_warning("monitor: %s at clock %" PRIu64 " (%.1f ns)",
                          dmnn_get_violation_name(monitor->last_violation), monitor->last_violation_clock,
                          (double)monitor->last_violation_clock * 1000 / monitor->mhz);
    if (!bus->log_path)
        return ok;
    if (!ok && monitor->statistics.total == 0) {
        dmnn_atomic_file_discard(&log);
        return false;
    }
    if (dmnn_atomic_file_commit(&log, error))
        return ok;
    if (ok)
        dmnn_inference_result_release(result);
    return false;
}

static uint64_t get_stall_clocks(const dmnn_bus_statistics *statistics) {
    return statistics->total - statistics->download - statistics->compute;
}

static double get_patterns_per_second(const dmnn_monitor *monitor) {
    const dmnn_bus_statistics *statistics = &monitor->statistics;
    return (double)statistics->patterns * monitor->mhz * 1e6 / (double)(statistics->total - statistics->download);
}

json_t *run_stats_to_json(const dmnn_monitor *monitor) {
    const dmnn_bus_statistics *statistics = &monitor->statistics;
    return json_pack("{s:I, s:I, s:I, s:I, s:I, s:I, s:f, s:f}", "download", (json_int_t)statistics->download,
                     "compute", (json_int_t)statistics->compute, "stalls", (json_int_t)get_stall_clocks(statistics),
                     "latency", (json_int_t)statistics->latency, "reads", (json_int_t)statistics->reads, "writes",
                     (json_int_t)statistics->writes, "clock_mhz", monitor->mhz, "patterns_per_second",
                     get_patterns_per_second(monitor));
}

static void add_row(report_table *table, const char *name, uint64_t clocks, double mhz) {
    report_table_add_string(table, "%s", name);
    report_table_add_number(table, (double)clocks, 0);
    report_table_add_number(table, (double)clocks / mhz, 2);
}

void run_print_stats(const dmnn_monitor *monitor) {
    const dmnn_bus_statistics *statistics = &monitor->statistics;
    report_table *table = report_table_new("phase|clocks|microseconds", "%s", "");
    add_row(table, "download", statistics->download, monitor->mhz);
    add_row(table, "compute", statistics->compute, monitor->mhz);
    add_row(table, "stalls", get_stall_clocks(statistics), monitor->mhz);
    add_row(table, "total", statistics->total, monitor->mhz);
    add_row(table, "latency", statistics->latency, monitor->mhz);
    report_table_add_footnote(table,
                              "%.0f patterns/s at %g MHz after the download; %" PRIu64 " reads and %" PRIu64 " writes",
                              get_patterns_per_second(monitor), monitor->mhz, statistics->reads, statistics->writes);
    putchar('\n');
    report_table_print(table, REPORT_FORMAT_TEXT, stdout);
    report_table_free(table);
}
