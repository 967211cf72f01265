// A dmnn_shim for run_scenarios.c: runs ./testbench.vvp under Icarus, and stops at the first unknown output after
// reset. Each power-up is a new process, whose registers are all X.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/verilator/shim.h"

enum { AWREADY, WREADY, BVALID, BRESP, ARREADY, RVALID, RRESP, RDATA, IRQ, OUTPUT_COUNT, MAX_TEXT_LENGTH = 64 };
static const char *const output_names[OUTPUT_COUNT] = {"awready", "wready", "bvalid", "bresp", "arready",
                                                       "rvalid",  "rresp",  "rdata",  "irq"};

struct dmnn_verilated_model {
    pid_t vvp;
    FILE *inputs, *outputs;
    int input_read_end; // copy open, so that a write after vvp has exited raises no SIGPIPE
    bool was_reset;
    char fault[2 * MAX_TEXT_LENGTH];
};

// On failure run_scenarios.c exits, so nothing is closed.
static dmnn_verilated_model *create_model(uint32_t seed) {
    (void)seed;
    int input_pipe[2], output_pipe[2];
    if (pipe(input_pipe) || pipe(output_pipe) || fcntl(input_pipe[1], F_SETFD, FD_CLOEXEC))
        return NULL;
    char program[] = "vvp", batch[] = "-n", testbench[] = "testbench.vvp", inputs[MAX_TEXT_LENGTH],
         outputs[MAX_TEXT_LENGTH];
    snprintf(inputs, MAX_TEXT_LENGTH, "+inputs=/dev/fd/%d", input_pipe[0]);
    snprintf(outputs, MAX_TEXT_LENGTH, "+outputs=/dev/fd/%d", output_pipe[1]);
    dmnn_verilated_model model = {
        .inputs = fdopen(input_pipe[1], "w"), .outputs = fdopen(output_pipe[0], "r"), .input_read_end = input_pipe[0]};
    if (!model.inputs || !model.outputs ||
        posix_spawnp(&model.vvp, program, NULL, NULL, (char *[]){program, batch, testbench, inputs, outputs, NULL},
                     environ))
        return NULL;
    close(output_pipe[1]);
    dmnn_verilated_model *copy = malloc(sizeof *copy);
    return copy ? memcpy(copy, &model, sizeof model) : NULL;
}

static void destroy_model(dmnn_verilated_model *model) {
    fclose(model->inputs);
    waitpid(model->vvp, NULL, 0);
    fclose(model->outputs);
    close(model->input_read_end);
    free(model);
}

static bool read_output(dmnn_verilated_model *model, const char *name, uint32_t *value) {
    char bits[MAX_TEXT_LENGTH], *end = bits;
    if (fscanf(model->outputs, "%32s", bits) != 1) {
        snprintf(model->fault, sizeof model->fault, "Icarus stopped");
        return false;
    }
    *value = (uint32_t)strtoul(bits, &end, 2);
    if (*end && model->was_reset)
        snprintf(model->fault, sizeof model->fault, "%s is unknown after reset: %s", name, bits);
    return !*model->fault;
}

static bool advance_clock(dmnn_verilated_model *model, dmnn_axi_pins *pins) {
    fprintf(model->inputs, "%x %x %x %x %x %x %x %x %x %x\n", pins->aresetn, pins->awvalid, pins->awaddr, pins->wvalid,
            pins->wdata, pins->wstrb, pins->bready, pins->arvalid, pins->araddr, pins->rready);
    fflush(model->inputs);
    uint32_t value[OUTPUT_COUNT];
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (!read_output(model, output_names[i], &value[i]))
            return false;
    pins->awready = value[AWREADY];
    pins->wready = value[WREADY];
    pins->bvalid = value[BVALID];
    pins->bresp = (uint8_t)value[BRESP];
    pins->arready = value[ARREADY];
    pins->rvalid = value[RVALID];
    pins->rresp = (uint8_t)value[RRESP];
    pins->rdata = value[RDATA];
    pins->irq = value[IRQ];
    model->was_reset |= !pins->aresetn;
    return true;
}

static const char *get_error(dmnn_verilated_model *model) {
    return model->fault;
}

const dmnn_shim dmnn_exported_shim = {
    .create = create_model, .destroy = destroy_model, .clock = advance_clock, .get_error = get_error};
