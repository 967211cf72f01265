#!/usr/bin/env bats
# shellcheck disable=SC2016
# dmnn regress on correct RTL, its options, and edits that stop it. regress_faults.bats injects faults.
load ../support/assert

@test "the default regression passes" {
    count=$(dmnn regress --list | wc -l)
    expect_exit 0 "$count passed, 0 failed" dmnn regress
    expect_equal "$(head -n 1 output)" "Testing the RTL in $(realpath "$ROOT/rtl"), seed 1"
    expect_equal "$(grep -c '^ok ' output)" "$count"
    [[ ! -e dmnn-failures ]] || fail "a passing run left files"
}

# The folded core's own modules are tested through its lockstep, and the clock gate through the large random shapes.
@test "every module has a test" {
    dmnn regress --list >list
    for file in "$ROOT"/rtl/*.v; do
        module=$(basename "$file" .v)
        case ${module#dmnn_} in
        coprocessor | clock_gate | folded_* | sequencer | tile* | layer_table | patch_walker | *packer | ram | rotating_lfsr) ;;
        *) grep -q "^module.${module#dmnn_} " list || fail "$module has no test" ;;
        esac
    done
}

@test "the default shapes reach every register length, depth, boundary width and hardware option" {
    for seed in 1 2 3; do
        dmnn regress --list --test random --seed "$seed" --format json | jq '[.tests[].summary | {
            size: (split(",")[0] | split("x") | map(tonumber) | .[0] -= 1),
            n: (capture("n = (?<n>[0-9]+)").n | tonumber), shared: test("shared"),
            options: [scan("single-lfsr|sobol|sum")]}]' >shapes.json
        expect_json '[31, 32, 33, 63, 64, 65] as $boundaries | (map(.n) | unique) == [range(4; 17)]
            and (map(.size | length - 1) | unique) == [1, 2, 3, 4] and (map(.shared) | unique) == [false, true]
            and $boundaries - map(.size[0]) == [] and $boundaries - map(.size[-1]) == []
            and (map(select(.options == []).n) | unique) == [range(4; 17)] and (map(.options) | unique | length) == 6
            and (map(select(.size as $s | any(range(1; $s | length); ($s[. - 1] + 1) * $s[.] > 4096)).shared) | unique) == [false, true]' cat shapes.json
    done
}

@test "shards cover each test once" {
    dmnn regress --list --count 40 | sort >all
    expect_equal "$(sort -u all | wc -l) $(grep -c ^random all)" "$(wc -l <all) 40"
    for shards in 1 2 7 100; do
        for shard in $(seq "$shards"); do dmnn regress --list --count 40 --shard "$shard/$shards"; done | sort | cmp - all
    done
    expect_equal "$(dmnn regress --list --test random.900,serial.add,serial,module.lfsr --shard 2/2 | cut -d ' ' -f 1 | xargs)" \
        "random.900 serial.drop serial.flip"
}

@test "shards under gnu parallel" {
    HOME=$PWD parallel --halt now,fail=1 'dmnn regress --count 1 --shard {}/3 --junit {}.xml --format json >{}.json' ::: 1 2 3
    dmnn regress --count 1 --list --format json | jq -r '.tests[].name' | sort >all
    jq -r '.tests[] | select(.status == "passed").name' ./?.json | sort | cmp - all
    xmllint --xpath '//testcase[not(*)]/@name' ./?.xml | cut -d '"' -f 2 | sort | cmp - all
}

@test "a verilog error has its file and line" {
    edited_rtl dmnn_comparator.v 's/^  integer b;/  integer b c;/'
    line=$(grep -n 'integer b c' rtl/dmnn_comparator.v | cut -d : -f 1)
    mv rtl 'a <b> & "c"'
    expect_exit 2 "dmnn_comparator.v:$line:" dmnn regress --rtl 'a <b> & "c"' --junit results.xml
    grep -q "^0 passed, 0 failed, $(dmnn regress --list | wc -l) not run" output
    xmllint --xpath 'string(//error/@message)' results.xml | grep -qF "a <b> & \"c\": verilator failed"
}

@test "a removed probe is named" {
    edited_rtl dmnn_neuron_body.v 's/\bfire\b/spike/'
    expect_exit 2 "rnam.fire is missing" dmnn regress --rtl rtl --test random.4
}

@test "a missing interrupt is a failure" {
    edited_rtl dmnn_register_file.v "s/irq <= .*;/irq <= 1'b0;/"
    expect_exit 1 "timeout: the driver was waiting for the interrupt" dmnn regress --rtl rtl --test bus.reload --save /dev/null/x
    grep -q "Not all of it could be saved: /dev/null/x" output
}

@test "an infinite loop is a failure" {
    edited_rtl dmnn_memory.v 's/^endmodule/  always @(posedge clk) while (push) $c("asm volatile(\\"\\");");\n&/'
    expect_exit 1 "hang: no end after 1 s" dmnn regress --rtl rtl --test bus.full,bus.empty --timeout 1
    grep -q '^0 passed, 1 failed, 1 not run' output
}

@test "bad options" {
    expect_exit 2 'no test or group is called "bus.ful"' dmnn regress --test module,bus.ful
    expect_exit 2 'no test or group is called ""' dmnn regress --test bus,
    expect_exit 2 "give I/N" dmnn regress --shard 0/4
    expect_exit 2 "whole copy of rtl/" dmnn regress --rtl .
    expect_exit 2 "nowhere/results.xml" dmnn regress --junit nowhere/results.xml
    expect_exit 2 "--list runs nothing" dmnn regress --list --junit results.xml
}

@test "an output replaces only a file of its own kind" {
    echo '<testsuite name="someone else"/>' | tee results.xml picture.png >original
    expect_exit 2 results.xml dmnn regress --test module.register --junit results.xml
    expect_exit 2 picture.png dmnn regress --test module.register --png picture.png
    cmp original results.xml && cmp original picture.png
    for _ in 1 2; do expect_exit 0 "1 passed" dmnn regress --test module.register --junit new.xml; done
}

@test "a copy of the RTL without the newer hardware passes the other tests" {
    cp -r "$ROOT/rtl" rtl
    rm rtl/dmnn_{folded_*,sequencer.v,sum_*,sobol.v}
    sed -i -E 's/\b(SOURCE|NEURON)\b/FIXED_\1/g' rtl/*
    expect_exit 0 "2 passed, 0 failed" dmnn regress --rtl rtl \
        --test module.register,module.sobol,counter.folded_batch,random.17,folded.stalls
    grep -q '3 tests are left out' output
    grep -qE '^ok +random.17 .*, n = 8$' output
}
