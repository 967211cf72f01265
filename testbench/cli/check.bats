#!/usr/bin/env bats
# dmnn check: each of its parts passes on correct hardware and fails on a fault.
load ../support/assert
XOR=("$ROOT/weights/xor.json" "$ROOT/weights/xor.csv")

@test "correct hardware passes" {
    expect_exit 0 'ok    bit-exact    4 of 4 patterns' dmnn check "${XOR[@]}"
    grep -q 'ok    statistical  layer 2, 64 re-seedings on rtl' output
    grep -qzE 'floating point.*quantised.*hardware +rtl' output
}

@test "a wrong gate fails both layers" {
    edited_rtl dmnn_neuron_body.v 's/excitatory & ~inhibitory/excitatory/'
    expect_exit 1 'FAIL  statistical' dmnn check "${XOR[@]}" --rtl rtl --png failure.png
    [[ $(head -c 4 failure.png) == *PNG ]] || fail 'no picture'
    grep -qE 'FAIL  bit-exact +pattern [0-9], clock [0-9]+ .*layer [12], neuron [01]: rnam.fire is 1, expected 0' output
}

@test "equal seeds at one gate fail" {
    dmnn train "$ROOT/weights/xor.csv" --targets 1 --hidden 2 --bits 4 --epochs 1 -o net.json >/dev/null || true
    jq '.layers[].weights[][] = 0.5 | (.. | objects | select(has("seeds")) | .seeds | .. | numbers) = 1' net.json >same.json
    expect_exit 1 'FAIL  seeds' dmnn check same.json "$ROOT/weights/xor.csv"
}

@test "a hang names what the driver waited for" {
    edited_rtl dmnn_register_file.v 's/irq <= !rst/irq <= rst/'
    expect_exit 1 'timeout: the driver was waiting for the interrupt' dmnn run "${XOR[@]}" --rtl rtl
}

@test "a verilog error shows file and line" {
    edited_rtl dmnn_comparator.v '3s/^/oops /'
    mv rtl mine
    expect_exit 2 '/mine/dmnn_comparator.v:3' dmnn check "${XOR[@]}" --rtl mine
}

@test "only --frozen detects a fault in the constant weights" {
    expect_exit 0 'n = 9, frozen, on the RTL' dmnn check "${XOR[@]}" --frozen
    edited_rtl dmnn_synaptic_array.vh 's/WEIGHTS\[(FIRST+i)/WEIGHTS[(i)/'
    expect_exit 0 'ok    counts' dmnn check "${XOR[@]}" --rtl rtl
    expect_exit 1 'layer 2, neuron 0, synapse 0: sam.weight is' dmnn check "${XOR[@]}" --rtl rtl --frozen
    jq -n '{format: "dmnn", version: 1, bits: 9, layers: [{weights: [range(1366) | [0, 0, 0]]}]}' >large.json
    echo 0,1 >data.csv
    expect_exit 2 '3x1366 has 4098 synapses' dmnn check large.json data.csv --frozen
}

@test "a convolution of sum neurons passes on the folded core, where a fault names its tile" {
    jq -n '{format: "dmnn", version: 2, bits: 5, neuron: "sum", input_shape: [3, 3, 1], layers: [
        {kernel: 2, weights: [[0.5, -0.25, 0.75, 0.25, 0.125], [-0.5, 1, 0.25, 0.5, 0]]}, {pool: 2},
        {shift: 1, offset: 3, weights: [[1, -0.5, 0.25]]}]}' >net.json
    printf '%s\n' 0,0.5,1,0.25,0.75,0.1,0.9,0.3,0.6 1,0.2,0.4,0.8,0,0.5,0.3,0.7,1 >data.csv
    expect_exit 0 'ok    bit-exact    2 of 2 patterns' dmnn check net.json data.csv --tile 2x3
    grep -q 'ok    statistical  layer 1, 64 re-seedings on rtl' output
    edited_rtl dmnn_patch_walker.v 's/y_origin + y_step/y_origin + y_step + ONE/'
    expect_exit 1 'layer 1, position 2, tile 0 (neurons 0 to 1, columns 0 to 2), column 0: tile.buffer is 11, expected 4' \
        dmnn check net.json data.csv --tile 2x3 --rtl rtl
    expect_exit 2 'use the folded core' dmnn check net.json data.csv
    expect_exit 2 '--frozen with --tile' dmnn check net.json data.csv --tile 2x3 --frozen
}

@test "a trace or a picture never replaces a file of another kind" {
    echo mine | tee notes.vcd notes.png >original
    expect_exit 2 notes.vcd dmnn check "${XOR[@]}" -o notes.vcd
    expect_exit 2 notes.png dmnn check "${XOR[@]}" --png notes.png
    cmp original notes.vcd && cmp original notes.png
}
