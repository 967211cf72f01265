#!/usr/bin/env bats
# The quick form of make opinions, and faults that Verilator cannot see.
load ../support/assert

run_cross_sim() {
    "$ROOT/testbench/cross_sim/run_cross_sim.sh" "$@"
}

@test "icarus and the netlist agree through make" {
    cp -r "$ROOT/rtl" "it's a copy"
    expect_exit 0 "The RTL in $(realpath "it's a copy")" make -C "$ROOT" opinions RTL="$PWD/it's a copy" OPINIONS=quick
    expect_equal "$(grep -cE '^ok +(icarus|netlist)-.* [0-9]{4,} clocks' output)" 4
}

# Harmless with two states: the data is not yet valid.
@test "an unknown output fails" {
    edited_rtl dmnn_register_file.v "s/if (rst) {from_memory, answer} <= 33'd0/if (rst) from_memory <= 1'b0/"
    expect_exit 1 "bus.registers: clock 1: rdata is unknown after reset: xxxx" run_cross_sim rtl results icarus
}

# shellcheck disable=SC2016
@test "a fault that only synthesis sees fails" {
    edited_rtl dmnn_synapse.v 's/^  assign inhibit.*/`ifdef SYNTHESIS\n  assign inhibit = 0;\n`else\n&\n`endif/'
    expect_exit 1 "FAIL  netlist-3x2x1-n4" run_cross_sim rtl results netlist
    grep -qE 'counts [0-9]+, expected' output
    grep -q SB_LUT4 results/netlist-3x2x1-n4.v
}

# shellcheck disable=SC2016
@test "an early finish of the simulation fails" {
    edited_rtl dmnn_controller.v 's/^endmodule/  always @(posedge start) $finish;\n&/'
    expect_exit 1 "Icarus stopped" run_cross_sim rtl results icarus
}

@test "an unknown simulator and bad verilog are rejected" {
    expect_exit 2 "OPINIONS is nothing, expected" run_cross_sim "$ROOT/rtl" results nothing
    edited_rtl dmnn_comparator.v 's/^endmodule/oops\n&/'
    expect_exit 2 "dmnn_comparator.v:20" run_cross_sim rtl results icarus
}
