#!/usr/bin/env bats
# A failing dmnn check leaves a trace and a view of the failure.
load ../support/assert
load ../support/waves
XOR=("$ROOT/weights/xor.json" "$ROOT/weights/xor.csv")

# expect_fault SIGNAL EXPECTED ACTUAL: in GTKWave the cursor is on the clock that check named, and the values differ there.
expect_fault() {
    grep -qx "cursor $(sed -n 's/^FAIL  bit-exact.* clock \([0-9]*\) .*/\1/p' output)" displayed.txt
    expect_equal "$(grep -A1 "^signal expected $1=" displayed.txt | xargs)" "signal expected $1=$2 signal $1=$3"
}

@test "a wrong gate puts the cursor on the first wrong clock" {
    edited_rtl dmnn_neuron_body.v 's/excitatory & ~inhibitory/excitatory/'
    echo existing >dmnn-check.gtkw
    expect_exit 1 'gtkwave dmnn-check-2.fst dmnn-check-2.gtkw' dmnn check "${XOR[@]}" --rtl rtl
    expect_equal "$(cat dmnn-check.gtkw)" existing
    open_view dmnn-check-2.fst dmnn-check-2.gtkw
    expect_fault output_pulse 0 1
    neuron=$(sed -n 's/^FAIL  bit-exact.*layer \(.\), neuron \(.\).*/layer\1.neuron\2/p' output)
    grep -qx "cursor $(print_samples dmnn-check-2.fst "$neuron".output_pulse{_expected,} | awk '$2 != "z" && $2 != $3 && !seen++ { print $1 }')" displayed.txt
    # The fault needs an excitatory and an inhibitory pulse on one clock, and the trace shows both synapses.
    grep -qE '^title Synapse .*: \+.*, pulsing' displayed.txt
    grep -qE '^title Synapse .*: -.*, pulsing' displayed.txt
    grep -qx 'signal excite=1' displayed.txt
    grep -qx 'signal inhibit=1' displayed.txt
}

@test "a wrong synapse is shown" {
    edited_rtl dmnn_synapse.v 's/product = w & v/product = w | v/'
    expect_exit 1 'gtkwave wrong.vcd wrong.gtkw' dmnn check "${XOR[@]}" --rtl rtl -o wrong.vcd
    open_view wrong.vcd wrong.gtkw
    expect_fault product 0 1
}

@test "a wrong result word is found on the bus" {
    edited_rtl dmnn_coprocessor.v "s/d(first_word(result))/d(first_word(result) | 32'd1)/"
    expect_exit 1 'FAIL  bit-exact    pattern 1' dmnn check "${XOR[@]}" --rtl rtl
    open_view dmnn-check.fst dmnn-check.gtkw
    count=$(dmnn run "${XOR[@]}" --engine fast --format json | jq '.counts[1][0]')
    grep -qx "signal expected rdata=$(printf %08X "$count")" displayed.txt
    grep -qE "^signal rdata=.*$(printf %02X $((count + 1)))$" displayed.txt
}

@test "a hang gives the bus view" {
    edited_rtl dmnn_register_file.v 's/irq <= !rst/irq <= rst/'
    expect_exit 1 'gtkwave dmnn-check.fst' dmnn check "${XOR[@]}" --rtl rtl
    open_view dmnn-check.fst dmnn-check.gtkw
    grep -q '^signal reading=STATUS' displayed.txt
    expect_equal "$(print_samples dmnn-check.fst bus.irq | sed 1d | cut -d' ' -f2 | sort -u)" 0
    expect_exit 1 'the trace ends early: ' dmnn wave "${XOR[@]}" --rtl rtl --view bus -o hang.fst
    [[ -s hang.fst ]]
}

@test "a seed collision gives its neuron, and a passing check no trace" {
    dmnn check "${XOR[@]}" >output
    expect_equal "$(ls)" output
    expect_exit 1 'The trace shows layer 1, neuron 4' dmnn check "$ROOT"/waves/elements.{json,csv}
    expect_equal "$(count_pulses dmnn-check.fst layer1.neuron4.output_pulse)" 17
}
