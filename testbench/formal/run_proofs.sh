#!/usr/bin/env bash
# Usage: run_proofs.sh RTL OUT [quick | HARNESS | "HARNESS DEPTH PARAMETER=VALUE..."]
# Proves the assertions of each harness in this directory by k-induction, and reaches its cover statements.
# A failure leaves its trace in OUT.
# shellcheck source=testbench/support/tool_runner.sh
source "$(dirname "$0")/../support/tool_runner.sh"

# A line per proof: the harness, the depth of the induction, and parameters.
list_quick_proofs() {
    echo coprocessor 4 DEEP=0
    echo controller 3 LAYERS=2 IN_WORDS=2 OUT_WORDS=3
    echo folded_coprocessor 4
    echo sequencer 2
    echo generator 8 R=3
    echo sum_neuron 2 R=3 FAN_IN=3
    echo sobol 2 R=8
    echo lfsr 2 R=8
    echo comparator 1 R=8
}

list_all_proofs() {
    local r
    echo coprocessor 4
    echo folded_coprocessor 4
    printf 'sequencer 2 %s\n' "ROWS=1 COLUMNS=1 BANKS=1" "ROWS=6 COLUMNS=4 BANKS=3" "ROWS=4 COLUMNS=3 BANKS=4 R=4"
    echo controller 3 LAYERS=1 IN_WORDS=1 OUT_WORDS=1
    echo controller 3 LAYERS=2 IN_WORDS=2 OUT_WORDS=3
    echo controller 3 LAYERS=3 IN_WORDS=4 OUT_WORDS=1 R=4
    # The first slot of each different mask in the tap table.
    sed -nE "s/^ *([3-5]): +tap_row = 256'h(.*);/\1_\2/p" rtl/dmnn_taps.vh |
        awk -F_ '{ for (i = 2; i <= NF; i++) if (!seen[$1, $i]++) print "generator", 2 ^ $1, "R=" $1, "SLOT=" i - 2 }'
    for r in 3 4 5; do printf "generator $((2 ** r)) R=$r %s\n" SOURCE=1 "SOURCE=2 SLOT=0" "SOURCE=2 SLOT=1"; done
    printf 'sum_neuron 2 %s\n' "R=3 FAN_IN="{2,3,4,5} "R=4 FAN_IN=16" "R=8 FAN_IN=9" "R=15 FAN_IN=4"
    for r in {3..15}; do printf '%s\n' "lfsr 2 R=$r" "sobol 2 R=$r SLOT="{0,1} "comparator 1 R=$r"; done
}

# run_solver NAME OPTION...: the logic QF_BV makes z3 bit-blast, which is five times as fast here.
run_solver() {
    timeout --foreground 600 yosys-smtbmc -s z3 --unroll --logic QF_BV --noprogress "${@:2}" "$1.smt2" >"$1.log" 2>&1
}

# report_failure NAME REASON: quotes the statements that the solver names. Yosys gives each one's last line reliably.
report_failure() {
    local file line text="FAIL  $1: $2"
    grep -q 'Status: FAILED' "$1.log" || exit_with_error "the solver gave no result on $1: $(tail -n 5 "$1.log")"
    while read -r file line; do
        text+=$'\n'"      $file:$line: $(sed -n "${line}s/^ *//p" "root/$file")"
    done < <(sed -nE 's/.*(Assert failed|Unreached)[^/]*\/([^:]*):[0-9.]+-([0-9]+).*/\2 \3/p' "$1.log" | sort -u)
    [[ ! -e out/$1.vcd ]] || text+=$'\n'"      trace: $(readlink out)/$1.vcd"
    echo "$text"
    return 1
}

prove_harness() {
    local harness=$1 depth=$2 name=$1 parameters="" setting
    for setting in "${@:3}"; do
        name+=-$setting parameters+=" -chparam ${setting/=/ }"
    done
    rm -f "out/$name.vcd"
    # `flatten` joins each wire marked hierconn to the signal of its name, and `check` finds those that have none.
    run_quietly yosys -q -p "read_verilog -defer -formal rtl/*.v; read_verilog -defer -formal -sv root/testbench/formal/$harness.sv
        hierarchy -check -top $harness $parameters; proc; flatten; check -assert
        memory; opt -keepdc -fast; async2sync; dffunmap; write_smt2 -wires $name.smt2"
    if ! run_solver "$name" -t "$depth" --dump-vcd "out/$name.vcd"; then
        report_failure "$name" "false within $depth clocks of power-up"
    elif ! run_solver "$name" -i -t "$depth" --dump-vcd "out/$name.vcd"; then
        report_failure "$name" "not proved; the trace starts from a state that the assertions allow, reachable or not"
    elif ! run_solver "$name" -c -t 60; then
        report_failure "$name" "proved, but perhaps vacuously: a cover statement is unreachable"
    else
        printf 'ok    %-50s assertions proved: %2d, covers reached: %d\n' "$name" \
            "$(grep -c '^; yosys-smt2-assert' "$name.smt2")" "$(grep -c 'Reached cover' "$name.log")"
    fi
}

case ${1:-} in
"") list_all_proofs ;;
quick) list_quick_proofs ;;
*" "*) echo "$1" ;;
*) list_quick_proofs | grep "^$1 " || exit_with_error "there is no harness $1" ;;
esac >proofs
run_in_parallel prove_harness <proofs
