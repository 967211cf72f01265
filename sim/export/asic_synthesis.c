// The standard-cell flow of synthesis.h.
#include <stdlib.h>
#include <string.h>

#include "model/util/macros.h"
#include "sim/export/memory_plan.h"
#include "sim/export/synthesis_flow.h"
#include "sim/os/filesystem.h"

// Each memory's pins become ports. ABC buffers and sizes the gates.
static const char yosys_script[] = DMNN_YOSYS_PREPARE
    "expose -evert t:$mem_v2; synth -top dmnn_top; dfflibmap -liberty cells.lib; "
    "abc -liberty cells.lib -script +strash;dch;map;topo;buffer,-p;upsize;dnsize; setundef -zero; splitnets -ports; "
    "opt_clean -purge; tee -q -o product stat -liberty cells.lib; write_verilog -noattr -noexpr netlist.v";

// The minimum period is the clock's period less the worst slack. The ports have no external delay.
static const char timing_script[] = "read_liberty cells.lib\n"
                                    "read_verilog netlist.v\n"
                                    "link_design dmnn_top\n"
                                    "set_cmd_units -time ns\n"
                                    "create_clock -name aclk -period 100 [get_ports aclk]\n"
                                    "set_input_delay 0 -clock aclk [all_inputs]\n"
                                    "set_output_delay 0 -clock aclk [all_outputs]\n"
                                    "set_false_path -to [get_ports *_CLK]\n" // the memories' clock pins
                                    "set product [open product a]\n"
                                    "puts $product \"Minimum period in ns: [expr {100 - [sta::worst_slack -max]}]\"\n"
                                    "close $product\n";

// The number after the first colon that follows `label`; 0 if there is none.
static double find_number(const char *report, const char *label) {
    const char *line = strstr(report, label), *colon = line ? strchr(line, ':') : NULL;
    return colon ? g_ascii_strtod(colon + 1, NULL) : 0;
}

bool dmnn_synthesize_asic(const dmnn_design *design, const char *liberty_path, const dmnn_progress *progress,
                          dmnn_synthesis_result *result, dmnn_error *error) {
    const dmnn_flow_stage stages[] = {
        {"synthesising", "yosys", (const char *[]){"yosys", "-q", "-p", yosys_script, NULL}, NULL},
        {"analysing timing", "opensta", (const char *[]){"sta", "-no_init", "-no_splash", "-exit", "script.tcl", NULL},
         NULL},
    };
    const dmnn_synthesis_flow flow = {.design = design,
                                      .stages = stages,
                                      .stage_count = DMNN_ARRAY_SIZE(stages),
                                      .liberty_path = liberty_path,
                                      .tcl_script = timing_script,
                                      .progress = progress};
    const dmnn_shape *shape = &design->image->shape;
    *result =
        (dmnn_synthesis_result){.memory_bits = dmnn_plan_memories(shape, &dmnn_devices[design->device]).bit_count};
    dmnn_string_buffer product_path;
    if (!dmnn_check_synthesis_size(design, error) || !dmnn_run_synthesis_flow(&flow, &product_path, error))
        return DMNN_FAIL_WITH_PREFIX(error, "--liberty %s", liberty_path);
    g_autofree char *report = NULL;
    GError *cause = NULL;
    if (!g_file_get_contents(product_path.text, &report, NULL, &cause))
        return dmnn_fail_with_gerror(error, cause);
    const double period_ns = find_number(report, "Minimum period");
    result->area = find_number(report, "Chip area for module");
    dmnn_set_synthesis_rate(result, shape, 1000 / period_ns);
    return (result->area > 0 && period_ns > 0) ||
           DMNN_FAIL(error, "%s: its cells give no %s; is it a Liberty file with gates and flip-flops?", liberty_path,
                     result->area > 0 ? "timing" : "area");
}
