#!/usr/bin/env bats
# The targets for 25x4x5 take minutes, so `make area` holds them.
load ../support/assert
W=$ROOT/weights

@test "a pruned network freezes into fewer cells" {
    dmnn train "$W/circle.csv" --encode square --hidden 3 --bits 5 -o unpruned.json
    dmnn prune unpruned.json "$W/circle.csv" --max-error 10 -o pruned.json
    for name in unpruned pruned; do dmnn synth $name.json --frozen --format json >$name; done
    expect_json 'map(.logic_cells) | .[0] > .[1] and .[1] > 100' jq -s . unpruned pruned
    expect_json '.fmax_mhz >= 50 and (.patterns_per_second - .fmax_mhz * 1e6 / 16 | fabs) <= 1' cat unpruned
    expect_exit 0 "$(jq .logic_cells unpruned)" dmnn synth unpruned.json --frozen
}

@test "a network that cannot fit is refused without the tools, with options that pass that check" {
    jq -n '{format: "dmnn", version: 1, bits: 9, layers: [{weights: [range(64) | [range(785) | 0.1]]}]}' >own.json
    jq '.lfsr = "shared"' own.json >shared.json
    local synth=(env PATH="$ROOT/build/bin" dmnn synth) options
    expect_exit 2 'own.json: this network will not fit an iCE40 HX8K: it needs an estimated' "${synth[@]}" own.json
    grep -qF 'dmnn train --lfsr shared, then --device up5k --tile' output
    expect_exit 2 'in place of --frozen, --device up5k' "${synth[@]}" shared.json --frozen
    expect_exit 2 'block RAMs of 32' "${synth[@]}" shared.json --tile auto
    read -ra options < <(sed 's/.*would fit: //' output)
    expect_exit 2 'sudo apt-get install yosys' "${synth[@]}" shared.json "${options[@]}"
    expect_exit 2 'at most 200000' "${synth[@]}" shared.json --device ecp5
    { "${synth[@]}" own.json --format json || true; } >result.json
    expect_json '.fits == false and .estimated and .logic_cells > 7680 and .fmax_mhz == null' cat result.json
}

# A bit of state is a flip-flop in every flow, so the two families must agree on their number.
@test "families give counts, and a cell library area and timing" {
    local synth=(dmnn synth "$W/xor.json" --bits 4 --format json)
    for device in ecp5 xc7; do "${synth[@]}" --device $device; done >families.json
    expect_json '(map(.flip_flops) | .[0] > 150 and (.[0] - .[1] | fabs) < 20) and
                 all(.logic_cells > 100 and .fits == null and .fmax_mhz == null)' jq -s . families.json
    cp /usr/share/qflow/tech/osu018/osu018_stdcells.lib "it's [a]; \$library"
    # A flip-flop of this library has an area of 96, and a gate a delay of about 0.1 ns.
    expect_json '.area > 150 * 96 and .fmax_mhz > 100 and .fmax_mhz < 2000 and .memory_bits == 2 * 4 * 32' \
        "${synth[@]}" --liberty "it's [a]; \$library"
    expect_exit 2 absent.lib "${synth[@]}" --liberty absent.lib
    expect_exit 2 xor.csv "${synth[@]}" --liberty "$W/xor.csv"
    expect_exit 2 'cannot go with --device' "${synth[@]}" --liberty absent.lib --device hx8k
    expect_exit 2 'needs a part' "${synth[@]}" --device xc7 --tile auto
}

@test "bad input is named" {
    expect_exit 2 absent.json dmnn synth absent.json
    edited_rtl dmnn_synapse.v 's/product = w & v;/product = w \& ;/'
    expect_exit 2 dmnn_synapse.v: dmnn synth "$W/xor.json" --rtl rtl
}
