#!/usr/bin/env bats
# make mutate, on the smallest shape and with few mutants.
load ../support/assert

run_mutation() {
    "$ROOT/testbench/mutation/run_mutation.sh" "$@"
}

# No scenario writes these words, so faults in the logic behind them survive, and they are not equivalent.
@test "logic that no test reaches fails" {
    edited_rtl dmnn_register_file.v "s/^    irq <= \(.*\);/    irq <= \1\n      || write_data == 32'hc0ffee42 \&\& write\n      || write_data == 32'hdecade42 \&\& write;/"
    PROOF_SECONDS=2 expect_exit 1 "NOT EXPLAINED" run_mutation rtl results 60 1 2x1-n4
    grep -qE "write_data == 32'h(c0ffee|decade)42" output
    expect_equal "$(grep -c '^2x1-n4' results/mutants.tsv)" 60
    (($(grep -cP '\tkilled\tbus\.\w+: clock ' results/mutants.tsv) >= 40))
}

@test "rtl that fails without a mutant is reported" {
    edited_rtl dmnn_neuron_body.v 's/excitatory & ~inhibitory/excitatory/'
    expect_exit 1 "2x1-n4 fails without any mutant, in bus." run_mutation rtl results 1 1 2x1-n4
}

# report_score KILLED SURVIVED LINE: reports on mutants of that line of dmnn_memory.v, and ten more that are equivalent.
report_score() {
    mkdir -p out design && ln -sfn "$ROOT/rtl" rtl
    local line
    line=$(grep -nF "$3" rtl/dmnn_memory.v | cut -d: -f1)
    seq -f "mutate -mode inv -port Y -portbit %g -src rtl/dmnn_memory.v:$line.1-$line.9" $(($1 + $2 + 10)) >design/mutants.ys
    awk -v killed="$1" -v survived="$2" \
        '{ print "design\t" NR "\t" (NR <= killed ? "killed" : NR <= killed + survived ? "survived" : "equivalent") }' design/mutants.ys |
        awk -f "$ROOT/testbench/mutation/report.awk" "$ROOT/testbench/mutation/survivors.tsv" ./design/mutants.ys -
}

@test "the score must be 99.5 percent, and each survivor explained" {
    expect_exit 0 "99.5%" report_score 398 2 "assign full"
    expect_exit 1 "2 survivors (limit: 0.5% per design), 0 not explained" report_score 397 2 "assign full"
    expect_exit 1 "1 not explained" report_score 999 1 "assign empty"
}

@test "a bad mutant count and bad verilog are rejected by make mutate" {
    expect_exit 2 "MUTANTS is 0" make -C "$ROOT" mutate MUTANTS=0
    edited_rtl dmnn_comparator.v 's/^endmodule/oops\n&/'
    expect_exit 2 "dmnn_comparator.v:20" make -C "$ROOT" mutate RTL="$PWD/rtl"
}
