// Compiled with each Verilated model; see model_builder.c.
#include <mutex>
#include <stdexcept>
#include <string>

#include "Vmodel.h"
#include "verilated_syms.h"
#ifdef DMNN_TRACED
#include "verilated_vcd_c.h"
#endif

#include "shim.h"

// By default Verilator ends the process on $finish, $stop or a combinational loop that does not converge.
void vl_fatal(const char *filename, int linenum, const char * /*hier*/, const char *msg) {
    char message[1024];
    snprintf(message, sizeof message, "%s:%d: %s", filename ? filename : "", linenum, msg);
    throw std::runtime_error(message);
}

void vl_finish(const char *filename, int linenum, const char *hier) {
    vl_fatal(filename, linenum, hier, "Verilog $finish");
}

struct dmnn_verilated_model {
    // The model draws its registers' initial values as it is constructed, so the context is configured before it.
    struct seeded_context : VerilatedContext {
        explicit seeded_context(uint32_t seed) {
            threads(1);
            randReset(2);
            randSeed(static_cast<int32_t>(seed % INT32_MAX + 1)); // 0 would mean the time of day
#ifdef DMNN_TRACED
            traceEverOn(true);
#endif
        }
    } context;
    Vmodel top{&context};
    char error[1024] = "";
#ifdef DMNN_TRACED
    // Keeps the first write error for close_trace. Verilator would treat it as fatal, again in its destructor.
    struct deferred_error_file : VerilatedVcdFile {
        int cause = 0;
        ssize_t write(const char *bytes, ssize_t size) override {
            const ssize_t written = cause ? size : VerilatedVcdFile::write(bytes, size);
            if (written >= 0)
                return written;
            cause = errno;
            return size;
        }
    } trace_file;
    VerilatedVcdC trace{&trace_file};
    uint64_t clock_count = 0;
#endif

    explicit dmnn_verilated_model(uint32_t seed) : context(seed) {}
};

namespace {

std::mutex construction_mutex; // Verilator seeds its random number generator through global state

dmnn_verilated_model *create(uint32_t seed) try {
    const std::lock_guard<std::mutex> lock(construction_mutex);
    return new dmnn_verilated_model(seed);
} catch (const std::exception &) {
    return nullptr;
}

void destroy(dmnn_verilated_model *model) {
    const std::lock_guard<std::mutex> lock(construction_mutex);
    Verilated::threadContextp(&model->context); // scopes unregister from the thread's context, not their own
    delete model;
}

void read_outputs(dmnn_verilated_model *model, dmnn_axi_pins *pins) {
    const Vmodel &top = model->top;
    pins->rdata = top.rdata;
    pins->awready = top.awready;
    pins->wready = top.wready;
    pins->bvalid = top.bvalid;
    pins->arready = top.arready;
    pins->rvalid = top.rvalid;
    pins->irq = top.irq;
    pins->bresp = top.bresp;
    pins->rresp = top.rresp;
}

// Runs `action` in the model's context, and turns an exception into the model's error.
template <typename Action> bool run_guarded(dmnn_verilated_model *model, Action action) try {
    if (Verilated::threadContextp() != &model->context) // the setter also writes a global, which threads would share
        Verilated::threadContextp(&model->context);
    action();
    return true;
} catch (const std::exception &exception) {
    snprintf(model->error, sizeof model->error, "%s", exception.what());
    return false;
}

bool settle(dmnn_verilated_model *model) {
    return run_guarded(model, [model] { model->top.eval(); });
}

#ifdef DMNN_TRACED
bool open_trace(dmnn_verilated_model *model, const char *path, uint64_t next_clock) {
    model->clock_count = next_clock;
    return run_guarded(model, [model, path] {
        model->top.trace(&model->trace, INT32_MAX);
        model->trace.open(path);
        if (!model->trace.isOpen())
            throw std::system_error(errno, std::generic_category(), path);
    });
}

bool close_trace(dmnn_verilated_model *model) {
    return run_guarded(model, [model] {
        model->trace.close();
        if (model->trace_file.cause)
            throw std::system_error(model->trace_file.cause, std::generic_category());
    });
}

// Dumps both halves of a clock. The inputs change just after the edge that starts it.
bool lower_clock(dmnn_verilated_model *model) {
    return run_guarded(model, [model] {
        const uint64_t picoseconds = 1000 * model->clock_count++;
        for (const uint64_t time : {picoseconds, picoseconds + 500}) {
            model->top.aclk = picoseconds && time == picoseconds;
            model->top.eval();
            if (model->trace.isOpen())
                model->trace.dump(time);
        }
    });
}
#else
constexpr std::nullptr_t open_trace = nullptr, close_trace = nullptr;

bool lower_clock(dmnn_verilated_model *model) {
    model->top.aclk = 0;
    return settle(model);
}
#endif

bool run_clock(dmnn_verilated_model *model, dmnn_axi_pins *pins) {
    Vmodel &top = model->top;
    top.aresetn = pins->aresetn;
    top.awvalid = pins->awvalid;
    top.wvalid = pins->wvalid;
    top.bready = pins->bready;
    top.arvalid = pins->arvalid;
    top.rready = pins->rready;
    top.wstrb = pins->wstrb;
    top.awaddr = pins->awaddr;
    top.araddr = pins->araddr;
    top.wdata = pins->wdata;
    if (!lower_clock(model))
        return false;
    read_outputs(model, pins);
    top.aclk = 1;
    return settle(model);
}

const char *get_error(dmnn_verilated_model *model) {
    return model->error;
}

uint8_t *find_signal(dmnn_verilated_model *model, const char *scope_name, const char *name, uint32_t *width) {
    char path[256];
    snprintf(path, sizeof path, "TOP.dmnn_coprocessor%s", scope_name);
    const VerilatedScope *scope = model->context.scopeFind(path);
    const VerilatedVar *variable = scope ? scope->varFind(name) : nullptr;
    if (!variable)
        return nullptr;
    *width = static_cast<uint32_t>(variable->elements(0));
    return static_cast<uint8_t *>(variable->datap());
}

} // namespace

extern "C" __attribute__((visibility("default"))) const dmnn_shim dmnn_exported_shim = {
    create, destroy, run_clock, read_outputs, get_error, find_signal, settle, open_trace, close_trace};
