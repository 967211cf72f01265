# make test      TESTS=word selects files by name, ONLY=regex bats tests
# make formal    prove properties (PROOFS=quick, or a harness)    make mutate     mutation score (MUTANTS=N SEED=N)
# make coverage  count lines and toggles                          make opinions   Icarus and the netlist (OPINIONS=quick)
# Those four take RTL=DIR, and keep their results in build/TARGET. docs/verification.md describes them.
# make portability    compile the C with clang and for aarch64
# make current-tools  the regression, proofs and synthesis on conda-forge's current Verilator and Yosys
.PHONY: test formal mutate coverage opinions portability current-tools

PACKAGES_formal := yosys z3
PACKAGES_mutate := yosys z3
PACKAGES_coverage := verilator yosys jq
PACKAGES_opinions := iverilog yosys jq
PACKAGES_portability := clang libomp-dev gcc-aarch64-linux-gnu libc6-dev-arm64-cross
PACKAGES_current-tools := z3 nextpnr-ice40 fpga-icestorm
PACKAGES_test = bats libcmocka-dev libgsl-dev jq nextpnr-ice40 fpga-icestorm man-db chromium parallel libxml2-utils \
    opensta qflow-tech-osu018 gcc-riscv64-unknown-elf qemu-user \
    $(foreach goal,formal opinions package waves,$(PACKAGES_$(goal)))

UNIT_TESTS := $(basename $(call require,testbench/unit/*.c))
SUPPORT_SOURCES := $(call require,testbench/support/*.c)
SOCKET_TEST := build/plain/testbench/systemc/tlm_socket_test
SCENARIO_RUNNER := build/plain/testbench/scenario_runner/run_scenarios
MUTANT_RUNNER := build/plain/testbench/mutation/run_mutants
ICARUS_SHIM := build/plain/testbench/cross_sim/icarus_shim.so

$(UNIT_TESTS:%=build/plain/%): %: %.o $(SUPPORT_SOURCES:%.c=build/plain/%.o) $(LIBRARY)
	@$(call link,$(CC),-lcmocka -lgsl)
$(UNIT_TESTS:%=build/sanitized/%): %: %.o $(SUPPORT_SOURCES:%.c=build/sanitized/%.o) build/sanitized/libdmnn.a
	@$(call link,$(CC) $(SANITIZE),-lcmocka -lgsl)

$(call add_flags,testbench/systemc/tlm_socket_test.cpp,-O0)
$(SOCKET_TEST): %: %.o $(LIBRARY)
	@$(call link,$(CXX),-lsystemc -lcmocka)

$(MUTANT_RUNNER): build/plain/testbench/mutation/gate_simulator.o
$(SCENARIO_RUNNER) $(MUTANT_RUNNER): %: %.o build/plain/testbench/scenario_runner/design_name.o $(LIBRARY)
	@$(call link,$(CC))

$(ICARUS_SHIM): %.so: %.o
	@$(CC) $(LDFLAGS) -shared $< -o $@

TEST_FILES := $(call require,testbench/cli/*.bats) $(UNIT_TESTS:%=build/sanitized/%) $(UNIT_TESTS:%=build/plain/%) $(SOCKET_TEST)
SELECTED_TESTS := $(foreach file,$(TEST_FILES),$(if $(findstring $(or $(TESTS),/),$(file)),$(file)))
test: all $(SELECTED_TESTS) $(SCENARIO_RUNNER) $(MUTANT_RUNNER) $(ICARUS_SHIM) build/dmnn.1
	@testbench/run_tests.sh $(or $(strip $(SELECTED_TESTS)),$(error no test file has TESTS=$(TESTS) in its name))

RTL := rtl
formal mutate coverage opinions: export RTL := $(RTL)

formal: packages
	@testbench/formal/run_proofs.sh "$$RTL" build/$@ "$$PROOFS"
mutate: $(SCENARIO_RUNNER) $(MUTANT_RUNNER)
	@testbench/mutation/run_mutation.sh "$$RTL" build/$@ "$$MUTANTS" "$$SEED" $$DESIGNS
coverage: $(SCENARIO_RUNNER)
	@testbench/coverage/run_coverage.sh "$$RTL" build/$@ $$DESIGNS
opinions: all $(SCENARIO_RUNNER) $(ICARUS_SHIM)
	@testbench/cross_sim/run_cross_sim.sh "$$RTL" build/$@ "$$OPINIONS"

# Compiled without optimisation, which is quick. Only clang's objects are linked: aarch64 would need its own libraries.
# `foreach` sets CC for the per-file flags too.
PORTABLE_OBJECTS := $(patsubst %.c,%.o,$(LIBRARY_SOURCES) $(COMMAND_SOURCES))
portability: build/clang/dmnn $(PORTABLE_OBJECTS:%=build/aarch64/%)
build/clang/dmnn: $(PORTABLE_OBJECTS:%=build/clang/%)
	@$(call link,clang)
build/clang/%.o: %.c build/flags | $(GENERATED)
	@$(foreach CC,clang,$(call compile,$(CC) $(C_LANGUAGE),-O0 -g0))
build/aarch64/%.o: %.c build/flags | $(GENERATED)
	@$(foreach CC,aarch64-linux-gnu-gcc,$(call compile,$(CC) $(C_LANGUAGE),-O0 -g0))

current-tools: all
	@testbench/run_current_tools.sh build/$@ "$$PROOFS"
