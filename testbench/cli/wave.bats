#!/usr/bin/env bats
# dmnn wave: traces are read back by GTKWave's programs, and views are opened in GTKWave itself.
load ../support/assert
load ../support/waves
XOR=("$ROOT/weights/xor.json" "$ROOT/weights/xor.csv")
DIGITS=("$ROOT/weights/digits5.json" "$ROOT/weights/digits5_noise10.csv")
ELEMENTS=("$ROOT/waves/elements.json" "$ROOT/waves/elements.csv")

@test "the pulses in a trace are the counts of run" {
    dmnn run "${DIGITS[@]}" --format json >run.json
    for neuron in 0 1 2 3 4; do
        dmnn wave "${DIGITS[@]}" --pattern 2-9 --neuron $neuron -o run.fst >output
        counts=$(jq -r ".counts[2:10][][$neuron]" run.json | xargs)
        expect_equal "$(count_pulses run.fst "layer2.neuron$neuron.output_pulse")" "$counts"
        expect_equal "$(sed -n 's/.* counts \([0-9]*\) of 255.*/\1/p' output | xargs)" "$counts"
    done
    dmnn wave "${XOR[@]}" --view pipeline -o run.vcd
    vcd2fst run.vcd run.fst
    expect_equal "$(print_samples run.fst layer2.pattern new_iter layer2.neuron0.counter | awk '$3 && $2 != "z" { print $4 }' | xargs)" \
        "$(dmnn run "${XOR[@]}" --format json | jq -r '.counts[][0]' | xargs)"
}

@test "the signals of a neuron obey its gates" {
    dmnn wave "${XOR[@]}" --pattern 1 -o run.fst
    local names=(layer2.neuron0.{excitatory,inhibitory,output_pulse})
    names+=(layer2.neuron0.synapse{0,1,2}.{input_pulse,weight,lfsr,weight_pulse,product})
    print_samples run.fst "${names[@]}" | awk '{
        excitatory = inhibitory = 0
        for (i = 5; i < NF; i += 5) {
            weight = $(i + 1)
            if ($(i + 3) != ((weight < 0 ? -weight : weight) >= $(i + 2)) || $(i + 4) != ($i && $(i + 3))) exit 1
            if ($(i + 4)) { if (weight < 0) inhibitory = 1; else excitatory = 1 }
        }
        if (NF != 19 || $2 != excitatory || $3 != inhibitory || $4 != (excitatory && !inhibitory)) exit 1
    }'
    expect_equal "$(print_samples run.fst layer2.neuron0.synapse{0,1,2}.weight | cut -d' ' -f2- | sort -u)" \
        "$(jq -r '.layers[1].weights[0][] * 255 | round' "${XOR[0]}" | xargs)"
}

@test "the raster gives counts and densities" {
    # 0.75 and 0.6 of 31 clocks are 23 and 19 pulses, which overlap in 23 x 19 / 31 = 14.1 on average.
    expect_exit 0 'the model expects 14.1 +/- 1.2' dmnn wave "${ELEMENTS[@]}" --neuron 1
    grep -qE '^  input_pulse +[|.]{31} +19  0.613$' output
    expect_equal "$(grep weight_pulse output | tr -cd '|' | wc -c)" 23
    expect_equal "$(ls)" output
    grep -q -- '--synapses all shows them' output
    expect_exit 0 'RESET LOAD START' dmnn wave "${ELEMENTS[@]}" --view bus
}

@test "a view starts at a chosen clock" {
    dmnn run "${XOR[@]}" --limit 1 --engine tlm --log bus.log >output
    clock=$(awk '$5 == "RESULT" { print $1 - 3 }' bus.log) # the log has an access's end
    expect_exit 0 "clocks $clock to" dmnn wave "${XOR[@]}" --view bus --from "$clock" --text -o run.fst
    grep -qE '^  reading +RESULT$' output
    open_view run.fst run.gtkw
    grep -qx "cursor $clock" displayed.txt
    for clock in 1 100000; do
        expect_exit 2 "--from $clock: the trace has clocks" dmnn wave "${XOR[@]}" --from $clock
    done
}

@test "the bus view shows the download" {
    dmnn wave "${XOR[@]}" --view bus -o run.fst
    expect_equal "$(print_samples run.fst bus.wvalid bus.load_seed | awk '$2 && $3 != "z" { print $3 }' | sed -n 1,8p | xargs)" \
        "$(jq -r '.layers[0] | .input_seeds[], .seeds[][]' "${XOR[0]}" | xargs)"
}

@test "systemc shows the same protocol" {
    dmnn wave "${XOR[@]}" --engine systemc --bus-latency 2 --poll -o systemc.vcd
    dmnn wave "${XOR[@]}" --view bus --bus-latency 2 --poll -o rtl.vcd
    grep -q awvalid systemc.vcd
    cmp systemc.vcd rtl.vcd
}

@test "every figure and view opens in gtkwave" {
    "$ROOT/waves/generate_figures.sh" dmnn . >figures.txt
    dmnn wave "${XOR[@]}" --view bus -o bus.vcd
    dmnn wave "${DIGITS[@]}" --layer 1 -o folded.fst
    for trace in bus.vcd {folded,generator,multiplication,addition,neuron,correlated,xor}.fst; do
        open_view "$trace" "${trace%.*}.gtkw"
    done
    expect_equal "$(sed -n 's/^marker //p' displayed.txt | xargs)" "$(print_samples xor.fst new_iter | awk '$2 { print $1 }' | xargs)"
    expect_equal "$(head -qc 4 ./*.png | tr -cd PNG)" PNGPNGPNGPNGPNGPNG
    # Equal streams make the OR a maximum: 17 of 14 and 17 pulses, where 31 - 17 x 14 / 31 = 23.3 are expected.
    grep -q 'neuron 4 counts 17 of 31; the model expects 23.3' figures.txt
    expect_equal "$(count_pulses generator.fst layer1.neuron0.synapse0.weight_pulse)" 12

    sed -i 's/neuron0.counter/neuron0.absent/' neuron.gtkw generator.gtkw
    ! open_view generator.fst generator.gtkw || fail "a signal that GTKWave dropped was not detected"
}

@test "a wide neuron stays small and another needs no build" {
    jq -n '{format: "dmnn", version: 1, bits: 9, layers: [{weights: [[range(785) | (. % 17 - 6) / 400], [range(785) | 0.004]]}]}' >net.json
    jq -nr '[range(784) | . % 10 / 10] | @csv' >row.csv
    dmnn wave net.json row.csv --neuron 0 -o few.vcd
    expect_equal "$(grep -c ' product ' few.vcd)" 64
    mkdir tools && printf '#!/bin/sh\nexit 1\n' >tools/as && chmod +x tools/as # so that no build can succeed
    PATH=$PWD/tools:$PATH dmnn wave net.json row.csv --neuron 1 --synapses all -o all.vcd
    expect_equal "$(grep -c ' product ' all.vcd)" 785
    (($(stat -c %s all.vcd) < 20000000))
    expect_exit 2 'pixels tall' dmnn wave net.json row.csv --synapses all --png all.png
}

@test "shell and Tcl metacharacters in names stay text" {
    # shellcheck disable=SC2016
    local name='-a [exec touch x] $(touch x) {"it'\''s'
    jq '.classes[0] = "[exec touch x] {\"$y ^>1 touch x"' "${ELEMENTS[0]}" >net.json
    dmnn wave net.json "${ELEMENTS[1]}" --neuron 0 --output="$name.fst" --png="$name.png" >output
    [[ -s $name.png ]]
    # shellcheck disable=SC2317 # eval calls it
    gtkwave() { open_view "$@"; }
    eval "$(tail -n 1 output)"
    # shellcheck disable=SC2016
    grep -qF 'title Layer 1, neuron 0: "[exec touch x] {"$y ^>1 touch x"' displayed.txt
    [[ ! -e x ]]
}

@test "open starts gtkwave on both files" {
    mkdir tools && printf '#!/bin/sh\nshift; ls "$@" >started\n' >tools/gtkwave && chmod +x tools/gtkwave
    DISPLAY=none PATH=$PWD/tools:$PATH dmnn wave "${XOR[@]}" -o run.fst --open
    expect_equal "$(xargs <started)" 'run.fst run.gtkw'
    expect_exit 2 'there is no display' env -u DISPLAY -u WAYLAND_DISPLAY dmnn wave "${XOR[@]}" --open
}

@test "a custom view is parsed and its errors name the line" {
    printf '# custom\r\n\r\nNeuron: Counter~~, buffer_pulse\r\n' >MY.VIEW
    expect_exit 0 buffer_pulse dmnn wave "${XOR[@]}" --view MY.VIEW --layer 1
    printf 'neuron: counter\nsynapses: counter\n' >my.view
    expect_exit 2 'my.view:2: synapses has no signal counter' dmnn wave "${XOR[@]}" --view my.view
    printf 'neuron: counter counter~\n' >my.view
    expect_exit 2 'my.view:1: counter is in the view already' dmnn wave "${XOR[@]}" --view my.view
}

@test "bad requests are rejected and write nothing" {
    expect_exit 2 'has neurons 0 to 1' dmnn wave "${XOR[@]}" -o run.fst --layer 1 --neuron 2
    expect_exit 2 'has neurons in layers 1 to 2' dmnn wave "${XOR[@]}" -o run.fst --layer 0
    expect_exit 2 'has patterns 0 to 3' dmnn wave "${XOR[@]}" -o run.fst --pattern 4
    expect_exit 2 'a range such as 0-3' dmnn wave "${XOR[@]}" -o run.fst --pattern 2-1
    expect_exit 2 'ends in .fst or .vcd' dmnn wave "${XOR[@]}" -o run.txt
    expect_exit 2 'cannot write' dmnn wave "${XOR[@]}" -o absent/run.fst
    expect_exit 2 'choose neuron, pipeline, bus' dmnn wave "${XOR[@]}" -o run.fst --view absent
    expect_exit 2 'cannot honour --layer or --neuron' dmnn wave "${XOR[@]}" -o run.fst --view bus --neuron 0
    for output in --output=run.fst --png=run.png --open; do
        expect_exit 2 'sudo apt-get install gtkwave' env PATH="$ROOT/build/bin" dmnn wave "${XOR[@]}" $output
    done
    expect_equal "$(ls)" output
}
