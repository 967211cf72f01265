#!/usr/bin/env bats
# dmnn wave --tile, and the traces that check --tile leaves.
load ../support/assert
load ../support/waves
CONVOLUTION=("$ROOT"/waves/convolution.{json,csv})
ELEMENTS=("$ROOT"/waves/elements.{json,csv})

# print_known FST SIGNAL: the values that the signal has while the tile holds it, on one line.
print_known() {
    print_samples "$1" "$2" | awk '$2 != "z" { print $2 }' | xargs
}

@test "a neuron has the streams that it has on the parallel core" {
    local signal
    dmnn wave "${ELEMENTS[@]}" --neuron 3 --synapses all -o parallel.fst | head -n 1 >parallel
    dmnn wave "${ELEMENTS[@]}" --neuron 3 --synapses all -o folded.fst --tile 2x2 | head -n 1 | cmp - parallel
    for signal in excitatory inhibitory output_pulse synapse{1,2,4}.{lfsr,input_pulse,product}; do
        expect_equal "$(print_known folded.fst "layer1.neuron3.$signal")" \
            "$(print_samples parallel.fst "layer1.neuron3.$signal" | awk 'NR > 1 && NR <= 32 { print $2 }' | xargs)"
    done
    expect_equal "$(print_known folded.fst layer1.neuron3.buffer | xargs -n 1 | uniq)" 15
    open_view folded.fst folded.gtkw
    grep -qx 'signal counter=15' displayed.txt
}

@test "a sum neuron accumulates over its tiles" {
    local sum=("$ROOT/waves/sum.json" "${ELEMENTS[1]}")
    expect_exit 0 'counts 12 of 31; the model expects 12.4 +/- 0.9' dmnn wave "${sum[@]}" --neuron 0 --tile 2x2 -o sum.fst
    # Before the tile of the bias: 14 + 12 pulses, where the model has 4 + (22 x 19 + 16 x 25) / 31 / 2 - 1 / 4 = 16.9.
    expect_equal "$(print_samples sum.fst first_column layer1.neuron0.{accumulator,model} | awk '$2 == 3 && !seen++ { printf "%d %.1f", $3, $4 }')" '26 16.9'
}

@test "a filter is traced at the chosen position" {
    # Row 1, column 2 of the first image has the patch 0.9 0 0.1 in each row. Column 3 has padding in place of 0.1.
    expect_exit 0 'filter 1, position 6 (row 1, column 2)' dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --layer 1 --neuron 1 --position 6 --synapses all
    expect_equal "$(sed -n 's/^Synapse .* x //p' output | xargs)" '0.90 0.00 0.10 0.90 0.00 0.10 0.90 0.00 0.10'
    expect_equal "$(awk '$1 == "input_pulse" { print $3 }' output | xargs)" '28 0 3 28 0 3 28 0 3 31'

    # The schedule has each layer's outputs in order: 32 counts, 8 maxima, and the results.
    dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --view schedule --pattern 0-1 -o schedule.fst >/dev/null
    print_samples schedule.fst output_valid output_value | awk '$2 { print $3 }' >values
    grep -q "counts $(sed -n $((6 * 2 + 1 + 1))p values) of 31" output
    expect_equal "$(sed -n '41,42p;83,$p' values | xargs)" "$(dmnn run "${CONVOLUTION[@]}" --engine fast --format json | jq '.counts[][]' | xargs)"
    dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --pattern 0-1 --neuron 1 --engine systemc >output
    expect_equal "$(sed -n 's/.* counts \([0-9]*\) of.*/\1/p' output | xargs)" "$(sed -n '42p;84p' values | xargs)"
}

@test "the tile view shows the columns as they are reloaded" {
    dmnn wave "${ELEMENTS[@]}" --tile 2x2 --view tile --neuron 3 -o tile.fst
    # The first tile starts one column early, so the tile's column 0 takes synapses 1 and 3.
    expect_equal "$(print_samples tile.fst capture net_enable tile.row1.column{0,1}.weight | awk '$2 { done = 1 } $3 && !done { print $4, $5 }' | uniq | sed 1d | xargs)" '22 16 0 -9'
    open_view tile.fst tile.gtkw
    grep -q '^signal state=CAPTURE' displayed.txt
}

@test "all signals of the folded core are dumped" {
    dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --all-signals -o all.fst
    dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --view bus -o bus.fst
    diff <(print_samples bus.fst bus.rdata net_enable) <(SCOPE=TOP print_samples all.fst rdata dmnn_coprocessor.network.net_enable)
}

@test "a wrong line memory is shown with the columns behind it" {
    edited_rtl dmnn_tile_neurons.v 's/line_memory\[previous_slot\] <= lines/line_memory[previous_slot] <= {inhibitory, excitatory}/'
    expect_exit 1 'gtkwave wrong.vcd' dmnn check "${CONVOLUTION[@]}" --tile 2x2 --rtl rtl -o wrong.vcd
    open_view wrong.vcd wrong.gtkw
    grep -qx "cursor $(sed -n 's/^FAIL  bit-exact.* clock \([0-9]*\) .*/\1/p' output)" displayed.txt
    grep -A1 -E '^signal expected (excitatory|inhibitory)=1' displayed.txt | grep -qE '^signal (excitatory|inhibitory)=0'
    grep -q '^title Column 1 of the tile' displayed.txt
}

@test "options that the core lacks are rejected" {
    expect_exit 2 'with --tile RxC' dmnn wave "${CONVOLUTION[@]}"
    expect_exit 2 'has positions 0 to 15, in rows of 4' dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --layer 1 --position 16
    expect_exit 2 'is not a convolution' dmnn wave "${CONVOLUTION[@]}" --tile 2x2 --position 0
    expect_exit 2 'see the views schedule and tile' dmnn wave "${ELEMENTS[@]}" --tile 2x2 --view pipeline
    expect_exit 2 '--tile RxC selects the folded one' dmnn wave "${ELEMENTS[@]}" --view tile
    expect_exit 2 '--tile RxC selects the folded one' dmnn wave "${ELEMENTS[@]}" --view schedule
}
