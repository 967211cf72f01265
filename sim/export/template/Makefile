# README.md describes the targets. Products go to build/.
.DELETE_ON_ERROR:
.PHONY: test icarus verilator netlist verilator-netlist serial bitstream check-fit clean FORCE

RTL := $(wildcard rtl/*.v rtl/*.vh)
BENCH := test/testbench.v test/lengths.vh
# Verilator's makefile objects to a space in CURDIR, which these relative paths never use.
VERILATOR := verilator -j 0 -y rtl -Itest --unroll-count 80 --expand-limit 8 -Wno-fatal -Wno-lint -Wno-style \
             -MAKEFLAGS '-s CURDIR=. OPT_GLOBAL=-O0 OPT_FAST=-O1'
SCRIPTS := ice40/synth.ys ice40/device.ys
SERIAL := ice40/dmnn_serial.v ice40/dmnn_serial_bridge.v ice40/dmnn_uart.v
PLUSARGS = $(if $(WAVES),'+waves=$(WAVES)')
CFLAGS ?= -O2 -Wall -Wextra
include ice40/device.mk
CHECK_FIT ?= 1
CELLS ?= $(dir $(shell command -v yosys))../share/yosys/ice40/cells_sim.v
synthesise = yosys -q -p 'read_verilog -defer -Irtl $(filter %.v,$^); hierarchy -top $(1); script ice40/synth.ys; $(2)'

test: icarus verilator serial

icarus netlist: %: build/%.vvp
	vvp -n $< $(PLUSARGS)

verilator: build/verilator$(if $(WAVES),_traced)/Vtestbench
	$< +verilator+rand+reset+2 $(PLUSARGS)

verilator-netlist: build/verilator_netlist/Vtestbench
	$< +verilator+rand+reset+2

serial: build/board/Vdmnn_serial build/host
	$^ $(FAULT) <test/rows.csv >build/output.txt
	cut -f1 build/output.txt | diff - test/counts.csv
	@echo PASS: the host program, through the serial port

bitstream: build/dmnn.bin

build/icarus.vvp: $(BENCH) $(RTL) | build
	iverilog -g2005 -y rtl -Irtl -Itest -o $@ $<

build/verilator/Vtestbench build/verilator_traced/Vtestbench: $(BENCH) $(RTL) | build
	$(VERILATOR) --binary $(if $(WAVES),--trace) --Mdir $(@D) $<

build/netlist.v: $(RTL) $(SCRIPTS) | build check-fit
	@echo Synthesising
	$(call synthesise,dmnn_top,splitnets; write_verilog -noattr $@)

build/netlist.vvp: $(BENCH) build/netlist.v
	iverilog -g2005 -DNO_ICE40_DEFAULT_ASSIGNMENTS -Irtl -Itest -s testbench -o $@ $(filter %.v,$^) '$(CELLS)'

build/verilator_netlist/Vtestbench: $(BENCH) build/netlist.v
	$(VERILATOR) --binary --timescale 1ps/1ps -DNO_ICE40_DEFAULT_ASSIGNMENTS --top-module testbench --Mdir $(@D) \
	    $(filter %.v,$^) '$(CELLS)'

# A fused multiply-add could round a stage's value otherwise than dmnn does.
build/host: $(wildcard host/*.[ch]) | build
	$(CC) -std=gnu11 -ffp-contract=off $(CFLAGS) $(filter %.c,$^) -o $@

build/board/Vdmnn_serial: test/board.cpp $(SERIAL) $(RTL) | build
	$(VERILATOR) --cc --exe --build --Mdir $(@D) -GCLOCKS_PER_BIT=8 -CFLAGS -DCLOCKS_PER_BIT=8 $(SERIAL) ../../$<

build/dmnn.json: $(SERIAL) $(RTL) $(SCRIPTS) | build check-fit
	@echo Synthesising
	$(call synthesise,dmnn_serial,write_json $@)

# Changes only with DEVICE or PCF, and then removes the old bitstream, which a failed build would otherwise leave.
build/device: FORCE | build
	@echo '$(DEVICE) $(PCF)' | cmp -s - $@ || { rm -f build/dmnn.asc build/dmnn.bin && echo '$(DEVICE) $(PCF)' >$@; }

build/dmnn.asc: build/device build/dmnn.json $(PCF)
	@echo Placing and routing, with the log in build/nextpnr.log
	nextpnr-ice40 -q -l build/nextpnr.log $(DEVICE) --pcf $(PCF) --json build/dmnn.json --asc $@

build/dmnn.bin: build/dmnn.asc
	icepack $< $@

# dmnn export leaves ice40/misfit.txt empty unless its estimate rules the design out.
check-fit:
	@[ '$(CHECK_FIT)' != 1 ] || ! grep . ice40/misfit.txt >&2

build:
	mkdir $@

clean:
	rm -rf build
