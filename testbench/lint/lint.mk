# make lint      all of the checks below. FILES=... selects C files, and `make tidy/PATH.c` runs clang-tidy on one.
# make format    apply clang-format
.PHONY: lint lint-format lint-includes lint-scripts lint-rtl lint-export format

PACKAGES_format := clang-format
PACKAGES_lint = clang-format clang-tidy libomp-dev shellcheck libfann-dev $(PACKAGES_test)

C_FILES := $(sort $(shell find model sim testbench docs -name '*.[ch]' -o -name '*.cpp'))
FILES := $(C_FILES)
SCRIPTS = .ci/run $(shell find .ci sim testbench waves weights docs -name '*.sh' -o -name '*.bash' -o -name '*.bats')

lint: lint-format lint-includes lint-scripts lint-rtl lint-export $(addprefix tidy/,$(filter %.c %.cpp,$(FILES)))

format: packages
	clang-format -i $(FILES)

lint-format: packages
	@clang-format --dry-run --Werror $(FILES)

lint-includes:
	@awk -f testbench/lint/check_includes.awk testbench/lint/dependencies.txt $(filter-out docs/%,$(C_FILES))

lint-scripts: packages
	@shellcheck -x $(SCRIPTS)

lint-rtl: packages
	@for module in rtl/*.v; do verilator --lint-only -Wall --language 1364-2005 -y rtl $$module || exit; done
	@# The gated clocks exist only in a layer of over 4,096 synapses.
	@for options in -GSHARED=0 '-GSHARED=1 -GNEURON=1 -GSOURCE=2'; do verilator --lint-only -Wall --language 1364-2005 -y rtl \
	    -GN=4 -GLAYERS=1 "-GSIZES=32'h0040_0040" $$options rtl/dmnn_coprocessor.v || exit; done

# clang-tidy reports compiler warnings only as errors, and takes no GCC optimisation flags.
tidy = log=$$(clang-tidy --quiet $< -- $1 -Werror $(filter-out -O% -f%,$(FLAGS_$<)) $(TIDY_FLAGS) 2>&1) || { echo "$$log"; exit 1; }
tidy/%.c: %.c packages $(GENERATED)
	@$(call tidy,$(C_LANGUAGE))
tidy/%.cpp: %.cpp packages $(GENERATED)
	@$(call tidy,$(CXX_LANGUAGE))

tidy_targets = $(addprefix tidy/,$(call require,$1))
$(call tidy_targets,docs/examples/classify.c): TIDY_FLAGS = -Imodel

# The shims compile against a Verilated model.
VERILATOR_INCLUDES = $(addprefix -isystem $(shell verilator --getenv VERILATOR_ROOT)/,include include/vltstd)
SHIM_TARGETS := $(call tidy_targets,sim/verilator/shim.cpp testbench/coverage/coverage_shim.cpp)
$(SHIM_TARGETS): build/lint/Vmodel.h
$(SHIM_TARGETS): TIDY_FLAGS = -isystem build/lint $(VERILATOR_INCLUDES)
build/lint/Vmodel.h: $(wildcard rtl/*) | packages
	@mkdir -p $(@D) && verilator --cc --prefix Vmodel --Mdir $(@D) -y rtl rtl/dmnn_coprocessor.v && touch $@

# The templates compile against an export.
TEMPLATE := sim/export/template
TEMPLATE_TARGETS := $(call tidy_targets,$(TEMPLATE)/*/*.c $(TEMPLATE)/*/*.cpp docs/examples/bare_metal.c)
$(TEMPLATE_TARGETS) lint-export: build/lint/export/Makefile
$(TEMPLATE_TARGETS): TIDY_FLAGS = -Ibuild/lint/export/host -DCLOCKS_PER_BIT=8 -isystem build/lint/export/model $(VERILATOR_INCLUDES)
build/lint/export/Makefile: $(DMNN) $(wildcard rtl/* $(TEMPLATE)/* $(TEMPLATE)/*/*)
	@rm -rf $(@D) && mkdir -p build/lint && $(DMNN) export weights/digits5.json -o $(@D) >/dev/null
	@verilator --cc --Mdir $(@D)/model -y $(@D)/rtl -y $(@D)/ice40 dmnn_serial.v

lint-export:
	@cd build/lint/export && for top in ice40/dmnn_serial.v test/testbench.v; do \
	    verilator --lint-only --timing -Wall -y rtl -y ice40 -Itest $$top || exit; done
