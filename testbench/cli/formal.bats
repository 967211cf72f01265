#!/usr/bin/env bats
# The quick form of make formal, and a false property for each harness.
load ../support/assert

run_proofs() {
    "$ROOT/testbench/formal/run_proofs.sh" "$@"
}

# expect_counterexample HARNESS FILE SED_SCRIPT PROPERTY
expect_counterexample() {
    edited_rtl "$2" "$3"
    expect_exit 1 "$4" run_proofs rtl traces "$1"
    grep -qF 'enddefinitions' "$(sed -n 's/^ *trace: //p' output)"
}

@test "the quick proofs hold through make" {
    cp -r "$ROOT/rtl" "it's a copy"
    expect_exit 0 "The RTL in $(realpath "it's a copy")" make -C "$ROOT" formal RTL="$PWD/it's a copy" PROOFS=quick
    expect_equal "$(grep -cE '^ok .* proved: +[1-9].* reached: [1-9]' output)" 9
}

@test "each harness finds its fault" {
    expect_counterexample lfsr dmnn_lfsr.v 's/plane\[R-1\].parity}/plane[R-2].parity}/' "never reaches 0"
    expect_counterexample generator dmnn_lfsr.v 's/plane\[R-1\].parity}/state[R*LANES-1-:LANES]}/' "generator.sv:"
    expect_counterexample generator dmnn_comparator.v 's/pulse = value\[0+:LANES\] | /pulse = value[0+:LANES] \& /' "exactly k pulses"
    expect_counterexample sobol dmnn_sobol.v 's/ | carry;/;/' "wraps to 1"
    expect_counterexample sobol dmnn_sobol.v 's/ ^ point/ | point/' "different indices"
    expect_counterexample sum_neuron dmnn_scaler.v 's/i >= R) overflow/i > R) overflow/' "shifted, offset and clamped"
    expect_counterexample sum_neuron dmnn_parallel_counter.v 's/lower & upper | //' "counts its pulses"
    expect_counterexample sequencer dmnn_sequencer.v 's/if (!last_layer || results_empty) //' "the last layer waits"
    expect_counterexample folded_coprocessor dmnn_folded_coprocessor.v 's/write && !is_early_load/write/' "only while it is due"
    expect_counterexample comparator dmnn_comparator.v 's/pulse = value\[0+:LANES\] | /pulse = value[0+:LANES] \& /' "value >= state"
    expect_counterexample controller dmnn_controller.v 's/ && closing && / \&\& closing \&\& waiting != 5000 \&\& /' "makes progress"
    expect_counterexample coprocessor dmnn_axi_slave.v 's/if (bvalid && bready)/if (bvalid)/' "testbench/formal/axi_contract.svh:"
    expect_counterexample coprocessor dmnn_neuron_body.v 's/if (new_iter || load)/if (load)/' "never overflows"
}

# An assumption in the RTL hides the ties.
# shellcheck disable=SC2016
@test "a vacuous proof fails" {
    edited_rtl dmnn_comparator.v 's/^endmodule/`ifdef FORMAL\n  always @* assume (value != state);\n`endif\n&/'
    expect_exit 1 "a cover statement is unreachable" run_proofs rtl traces comparator
    grep -q 'a tie' output
}

@test "missing rtl, an unknown harness, a renamed signal and bad verilog are rejected" {
    expect_exit 2 "complete copy of rtl/" run_proofs . traces
    expect_exit 2 "there is no harness nothing" run_proofs "$ROOT/rtl" traces nothing
    edited_rtl dmnn_controller.v 's/\bfetched\b/taken/g'
    expect_exit 2 "dut.fetched" run_proofs rtl traces controller
    edited_rtl dmnn_comparator.v 's/^endmodule/oops\n&/'
    expect_exit 2 "dmnn_comparator.v:20" run_proofs rtl traces comparator
}
