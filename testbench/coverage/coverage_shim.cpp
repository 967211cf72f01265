// The shim, for a model built with coverage: each power-up leaves its counts in a new file in the current directory.
#include <unistd.h>

#include "verilated_cov.h"

#define dmnn_exported_shim plain_shim
#include "sim/verilator/shim.cpp" // NOLINT(bugprone-suspicious-include)
#undef dmnn_exported_shim

namespace {

void write_and_destroy(dmnn_verilated_model *model) {
    std::string name = "XXXXXX.dat";
    close(mkstemps(name.data(), 4));
    model->context.coveragep()->forcePerInstance(true);
    model->context.coveragep()->write(name.c_str());
    plain_shim.destroy(model);
}

dmnn_shim make_coverage_shim() {
    dmnn_shim shim = plain_shim;
    shim.destroy = write_and_destroy;
    return shim;
}

} // namespace

extern "C" const dmnn_shim dmnn_exported_shim = make_coverage_shim();
