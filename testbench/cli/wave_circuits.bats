#!/usr/bin/env bats
# dmnn wave on sum neurons and the other sources.
load ../support/assert
load ../support/waves
SUM=("$ROOT/waves/sum.json" "$ROOT/waves/elements.csv")

@test "the signals of a sum neuron obey its arithmetic" {
    local neuron
    for neuron in 0 1 2; do # in range, clamped at 0, clamped at 31
        dmnn wave "${SUM[@]}" --neuron $neuron --synapses all -o sum.fst >output
        print_samples sum.fst new_iter net_enable layer1.neuron$neuron.{excitatory,inhibitory,accumulator,counter} \
            layer1.neuron$neuron.synapse{0..4}.{weight,product} | awk '
            NR == 1 { next }
            {
                excitatory = inhibitory = 0
                for (i = 8; i < NF; i += 2) if ($i < 0) inhibitory += $(i + 1); else excitatory += $(i + 1)
                count = int((sum + 1000) / 2) - 500 + 4 # shift 1, offset 4
                count = count < 0 ? 0 : count > 31 ? 31 : count
                if ($4 != excitatory || $5 != inhibitory || $6 != (sum + 2 ^ 32) % 2 ^ 32 || $7 != count) exit 1
                if ($2) { print count; exit }
                sum += $3 * (excitatory - inhibitory)
            }' >>counts
    done
    expect_equal "$(xargs <counts)" "$(dmnn run "${SUM[@]}" --engine fast --format json | jq '.counts[0][]' | xargs)"
    expect_equal "$(sed 1d counts | xargs)" '0 31'
    open_view sum.fst sum.gtkw
    grep -q '^title Layer 1, neuron 2 (shift 1, offset 4)' displayed.txt
}

@test "the model of a sum neuron has its shift, offset and clamp" {
    # The codes give E[A] = (22 x 19 + 16 x 25) / 31 - 9 = 17.39. The count is 4 + A / 2, less 1/4 for the floor.
    expect_exit 0 'the model expects 12.4 ' dmnn wave "${SUM[@]}" --neuron 0 --text -o sum.fst
    grep -qE '^  inhibitory +[.1]{31} +9  0.290$' output
    grep -qE '^  excitatory +[.12]*2' output
    expect_equal "$(print_samples sum.fst layer1.neuron0.model | awk 'NR == 2 { print $2 }')" 4
    expect_exit 0 'counts 0 of 31; the model expects 0.0 +/- 0.0' dmnn wave "${SUM[@]}" --neuron 1
    grep -qE '^  accumulator +-[0-9]+$' output
    expect_exit 0 'counts 31 of 31; the model expects 31.0 +/- 0.0' dmnn wave "${SUM[@]}" --neuron 2
}

@test "the other sources visit every number once in a window" {
    local source
    for source in sobol single-lfsr; do
        jq --arg source $source '.source = $source' "${SUM[0]}" >net.json
        dmnn wave net.json "${SUM[1]}" --neuron 0 -o net.fst >output
        print_samples net.fst layer1.neuron0.synapse1.lfsr | awk 'NR > 1 && NR <= 32 { print $2 }' >$source
        expect_equal "$(sort -n $source | xargs)" "$(seq 31 | xargs)"
        grep -q "counts $(dmnn run net.json "${SUM[1]}" --engine fast --format json | jq '.counts[0][0]') of 31" output
    done
    ! cmp -s sobol single-lfsr || fail 'the sources give the same sequence'
}

@test "a wrong accumulator is shown with its synapses" {
    edited_rtl dmnn_accumulator.v 's/accumulate(excitatory, inhibitory)/accumulate(excitatory, 0)/'
    expect_exit 1 'gtkwave wrong.vcd' dmnn check "${SUM[@]}" --rtl rtl -o wrong.vcd
    open_view wrong.vcd wrong.gtkw
    (($(sed -n 's/^signal expected accumulator=//p' displayed.txt) < $(sed -n 's/^signal accumulator=//p' displayed.txt)))
    grep -qE '^title Synapse .*: -.*, pulsing' displayed.txt
}
