#!/usr/bin/env bats
# dmnn wave --all-signals: Verilator's dump of the entire hierarchy.
load ../support/assert
load ../support/waves
XOR=("$ROOT/weights/xor.json" "$ROOT/weights/xor.csv")

@test "the dump agrees with the probed trace on every clock" {
    dmnn wave "${XOR[@]}" --view bus --pattern 1-2 -o probed.fst
    expect_exit 0 'gtkwave all.fst all.gtkw' dmnn wave "${XOR[@]}" --all-signals --pattern 1-2 -o all.fst
    print_samples probed.fst bus.{wdata,rdata,irq} new_iter >probed
    SCOPE=TOP print_samples all.fst wdata rdata irq dmnn_coprocessor.controller.new_iter >all
    (($(wc -l <all) > 3 * 255))
    diff probed all
    open_view all.fst all.gtkw

    expect_exit 0 'from clock 100.' dmnn wave "${XOR[@]}" --all-signals --pattern 1-2 --from 100 -o late.vcd
    vcd2fst late.vcd late.fst
    SCOPE=TOP print_samples late.fst wdata rdata irq dmnn_coprocessor.controller.new_iter | diff - <(awk '$1 >= 100' all)
    expect_exit 2 '--from 100000: the run ends at clock' dmnn wave "${XOR[@]}" --all-signals --from 100000 -o none.vcd
}

@test "the dump has an added signal, and needs no probe" {
    edited_rtl dmnn_synapse.v 's/\bproduct\b/and_output/g'
    sed -i 's/^endmodule/  reg [299:0] added; always @(posedge clk) added <= new_iter ? 0 : added + 1;\n&/' rtl/dmnn_controller.v
    expect_exit 2 'is missing' dmnn wave "${XOR[@]}" --rtl rtl
    dmnn wave "${XOR[@]}" --rtl rtl --all-signals -o all.fst
    fst2vcd all.fst >all.vcd
    grep -q ' and_output ' all.vcd
    # A window is 255 enabled clocks between two pulses of new_iter.
    expect_equal "$(SCOPE=TOP.dmnn_coprocessor.controller print_samples all.fst new_iter added | awk '$2 && seen++ { print $3 }' | xargs)" '255 255'
}

@test "a dump that cannot be written is an error" {
    dmnn wave "${XOR[@]}" --all-signals -o complete.vcd
    mkdir scratch
    expect_exit 2 'cannot write' env TMPDIR="$PWD/scratch" prlimit --fsize=20000 dmnn wave "${XOR[@]}" --all-signals -o all.vcd
    expect_equal "$(echo all.* scratch/*)" 'all.* scratch/*'
}

@test "options of a view are rejected" {
    local option
    for option in --view=bus --png=all.png --text --layer=1 --neuron=0 --synapses=1 --engine=systemc; do
        expect_exit 2 "cannot honour ${option%=*}" dmnn wave "${XOR[@]}" --all-signals -o all.vcd $option
    done
    expect_exit 2 'needs a file' dmnn wave "${XOR[@]}" --all-signals
    expect_equal "$(ls)" output
}
