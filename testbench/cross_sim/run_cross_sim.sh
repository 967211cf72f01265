#!/usr/bin/env bash
# Usage: run_cross_sim.sh RTL OUT [quick | icarus | netlist]
# Runs the regression's bus scenarios under Icarus, with four states, on the RTL and on its iCE40 netlist.
# OUT keeps the netlists.
# shellcheck source=testbench/support/tool_runner.sh
source "$(dirname "$0")/../support/tool_runner.sh"
# shellcheck source=testbench/scenario_runner/build_model.sh
source root/testbench/scenario_runner/build_model.sh
testbench=root/testbench/cross_sim/icarus_testbench.v
mapfile -t designs < <(list_designs)

# compile_icarus DIRECTORY DESIGN
compile_icarus() {
    run_quietly iverilog -g2005 -y rtl -Irtl -o "$1/testbench.vvp" $testbench \
        "-DCORE=$(get_top_module "$2") #($(list_parameters "$2" | sed 's/\(.*\)=\(.*\)/.\1(\2)/' | paste -sd,))"
}

# compile_netlist DIRECTORY DESIGN: synthesises with an export's scripts, which `dmnn synth` uses too.
compile_netlist() {
    run_quietly root/build/bin/dmnn export root/weights/xor.json -o "$1/export"
    ln -s ../rtl ../out "$1" && ln -s export/ice40 "$1"
    run_quietly env -C "$1" yosys -q -p "$(print_elaboration_script "$2"); script ice40/synth.ys; splitnets
        write_verilog -noattr out/$1.v"
    run_quietly iverilog -g2005 -s icarus_testbench -DCORE=dmnn_coprocessor -DNO_ICE40_DEFAULT_ASSIGNMENTS -o "$1/testbench.vvp" \
        $testbench "out/$1.v" "$(dirname "$(command -v yosys)")/../share/yosys/ice40/cells_sim.v"
}

# simulate_design icarus|netlist DESIGN SCENARIOS
simulate_design() {
    local directory=$1-$2 result=ok message
    select_rtl "$2"
    mkdir "$directory"
    ln -s ../root/build/plain/testbench/cross_sim/icarus_shim.so "$directory/model.so"
    "compile_$1" "$directory" "$2"
    message=$(run_scenarios "$directory" "$2" "$3") || result=FAIL
    printf '%-5s %-40s %s\n' $result "$directory" "$message"
    [[ $result == ok ]]
}

list_quick_simulations() {
    echo icarus "${designs[0]}" registers,download,stalls,full,reset
    echo icarus "${designs[2]}" registers,download,stalls
    echo icarus "${designs[-1]}" registers,download
    echo netlist 3x2x1-n4 registers,download,stalls,order,full,reset
}

list_all_simulations() {
    echo netlist "${designs[0]}" all
    printf 'netlist %s download,stalls,full\n' "${designs[@]:1}"
    printf 'icarus %s all\n' "${designs[@]}"
    printf 'icarus %s download\n' 25x4x5-n9 4x1-n12
}

case ${1:-} in
"") list_all_simulations ;;
quick) list_quick_simulations ;;
*) list_quick_simulations | grep "^$1 " || exit_with_error "OPINIONS is $1, expected quick, icarus or netlist" ;;
esac >simulations
run_in_parallel simulate_design <simulations
