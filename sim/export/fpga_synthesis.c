// The FPGA flows of synthesis.h.
#include <fnmatch.h>
#include <jansson.h>

#include "model/util/macros.h"
#include "sim/export/device_fit.h"
#include "sim/export/synthesis_flow.h"

#define ICE40_SCRIPT(top) \
    "read_verilog -defer -Irtl rtl/*.v ice40/*.v; hierarchy -top " top \
    "; script ice40/synth.ys; write_json netlist.json"

typedef struct {
    const dmnn_design *design;
    dmnn_synthesis_result *result;
} ice40_run;

static size_t get_used_count(const json_t *report, const char *cell_type) {
    return (size_t)json_integer_value(
        json_object_get(json_object_get(json_object_get(report, "utilization"), cell_type), "used"));
}

static bool read_nextpnr_report(const char *path, const ice40_run *run, dmnn_error *error) {
    json_t *report = json_load_file(path, JSON_DISABLE_EOF_CHECK, NULL);
    *run->result = (dmnn_synthesis_result){.resources = {get_used_count(report, "ICESTORM_LC"),
                                                         get_used_count(report, "ICESTORM_RAM"),
                                                         get_used_count(report, "ICESTORM_SPRAM")}};
    const json_t *clock = json_object_iter_value(json_object_iter(json_object_get(report, "fmax"))); // none if unrouted
    dmnn_set_synthesis_rate(run->result, &run->design->image->shape,
                            clock ? json_number_value(json_object_get(clock, "achieved")) : NAN);
    json_decref(report);
    return run->result->resources.logic_cells || DMNN_FAIL(error, "nextpnr's report has no utilization");
}

static bool check_packed_size(const char *path, void *context, dmnn_error *error) {
    const ice40_run *run = context;
    if (!read_nextpnr_report(path, run, error))
        return false;
    run->result->too_large = !dmnn_resources_fit(&run->result->resources, &dmnn_devices[run->design->device]);
    return !run->result->too_large || dmnn_report_misfit(run->design, &run->result->resources, false, error);
}

// A `placer_seed` of 0 stops after packing.
static bool run_ice40_flow(const dmnn_design *design, uint32_t placer_seed, const dmnn_progress *progress,
                           dmnn_synthesis_result *result, dmnn_error *error) {
    const dmnn_device *device = &dmnn_devices[design->device];
    const dmnn_string_buffer part = dmnn_string_format("--%s", device->name),
                             seed = dmnn_string_format("%u", placer_seed);
    const char *script =
        dmnn_design_has_serial_bridge(design) ? ICE40_SCRIPT("dmnn_serial") : ICE40_SCRIPT("dmnn_pins");
#define NEXTPNR \
    "nextpnr-ice40", part.text, "--package", device->package, "--json", "netlist.json", "--report", "product"
    const dmnn_flow_stage stages[] = {
        {"synthesising", "yosys", (const char *[]){"yosys", "-q", "-p", script, NULL}, NULL},
        {"packing", "nextpnr-ice40", (const char *[]){NEXTPNR, "--pack-only", NULL}, NULL},
        {"placing and routing", "nextpnr-ice40",
         (const char *[]){NEXTPNR, "--freq", "50", "--timing-allow-fail", "--seed", seed.text, NULL},
         check_packed_size},
    };
    ice40_run run = {design, result};
    const dmnn_synthesis_flow flow = {.design = design,
                                      .stages = stages,
                                      .stage_count = DMNN_ARRAY_SIZE(stages) - !placer_seed,
                                      .context = &run,
                                      .progress = progress};
    dmnn_string_buffer product_path;
    return dmnn_run_synthesis_flow(&flow, &product_path, error) && read_nextpnr_report(product_path.text, &run, error);
}

// What one primitive of an ECP5 or a 7 series takes. Carry and distributed RAM primitives occupy LUTs.
static const struct {
    const char *pattern;
    size_t luts, flip_flops, block_rams;
} primitives[] = {
    {"LUT[1-6]", 1, 0, 0},
    {"INV", 1, 0, 0},
    {"CCU2C", 2, 0, 0},
    {"TRELLIS_DPR16X4", 6, 0, 0},
    {"RAM@(32|64)M", 4, 0, 0},
    {"RAM@(32|64)X1S", 1, 0, 0},
    {"RAM@(32X1D|64X1D|128X1S)", 2, 0, 0},
    {"RAM@(128X1D|256X1S)", 4, 0, 0},
    {"SRL*", 1, 0, 0},
    {"TRELLIS_FF", 0, 1, 0},
    {"FD[CPRS]E", 0, 1, 0},
    {"?(P)DP?(W)16KD", 0, 0, 1},
    {"RAMB18E1", 0, 0, 1},
    {"RAMB36E1", 0, 0, 2},
};

static bool count_family_cells(const dmnn_design *design, const dmnn_progress *progress, dmnn_synthesis_result *result,
                               dmnn_error *error) {
    const dmnn_string_buffer script =
        dmnn_string_format(DMNN_YOSYS_PREPARE "%s -top dmnn_top; tee -q -o product stat -json",
                           design->device == DMNN_DEVICE_ECP5 ? "synth_ecp5 -nowidelut"
                                                              : "synth_xilinx -family xc7 -flatten -noiopad -noclkbuf");
    const dmnn_flow_stage stage = {"synthesising", "yosys", (const char *[]){"yosys", "-q", "-p", script.text, NULL},
                                   NULL};
    dmnn_string_buffer product_path;
    if (!dmnn_run_synthesis_flow(
            &(dmnn_synthesis_flow){.design = design, .stages = &stage, .stage_count = 1, .progress = progress},
            &product_path, error))
        return false;
    json_t *report = json_load_file(product_path.text, JSON_DISABLE_EOF_CHECK, NULL), *count;
    const char *cell_type;
    json_object_foreach(json_object_get(json_object_get(report, "design"), "num_cells_by_type"), cell_type, count) {
        for (size_t i = 0; i < DMNN_ARRAY_SIZE(primitives); i++) {
            const size_t instance_count =
                fnmatch(primitives[i].pattern, cell_type, FNM_EXTMATCH) == 0 ? (size_t)json_integer_value(count) : 0;
            result->resources.logic_cells += instance_count * primitives[i].luts;
            result->flip_flops += instance_count * primitives[i].flip_flops;
            result->resources.block_rams += instance_count * primitives[i].block_rams;
        }
    }
    json_decref(report);
    return result->resources.logic_cells || DMNN_FAIL(error, "Yosys's statistics have no LUTs");
}

bool dmnn_synthesize(const dmnn_design *design, uint32_t placer_seed, const dmnn_progress *progress,
                     dmnn_synthesis_result *result, dmnn_error *error) {
    *result = (dmnn_synthesis_result){.fmax_mhz = NAN, .patterns_per_second = NAN};
    if (design->device >= DMNN_ICE40_COUNT)
        return dmnn_check_synthesis_size(design, error) && count_family_cells(design, progress, result, error);
    if (dmnn_check_fit(design, &result->resources, error))
        return run_ice40_flow(design, placer_seed, progress, result, error);
    result->too_large = result->is_estimate = result->resources.logic_cells > 0;
    return false;
}

bool dmnn_measure_logic_cells(const dmnn_design *design, const dmnn_progress *progress, uint32_t *logic_cells,
                              dmnn_error *error) {
    dmnn_synthesis_result result = {0};
    const bool ok = dmnn_check_synthesis_size(design, error) && run_ice40_flow(design, 0, progress, &result, error);
    *logic_cells = (uint32_t)result.resources.logic_cells;
    return ok;
}
