#!/usr/bin/env bats
# The files of dmnn wave: what an output may replace, and what a killed run leaves.
load ../support/assert
XOR=("$ROOT/weights/xor.json" "$ROOT/weights/xor.csv")

@test "no output replaces a file of another kind" {
    local name
    for name in data.fst data.vcd other.gtkw data.png data.csv; do
        cp "${XOR[1]}" $name
    done
    expect_exit 2 'data.fst: exists and is not an FST trace' dmnn wave "${XOR[@]}" -o data.fst
    expect_exit 2 'data.vcd: exists and is not a VCD trace' dmnn wave "${XOR[@]}" -o data.vcd
    expect_exit 2 'data.vcd: exists and is not a VCD trace' dmnn wave "${XOR[@]}" -o data.vcd --all-signals
    expect_exit 2 'other.gtkw: exists and is not a view from dmnn' dmnn wave "${XOR[@]}" -o other.vcd
    expect_exit 2 'data.png: exists and is not a PNG picture' dmnn wave "${XOR[@]}" --png data.png
    expect_exit 2 'data.csv: exists and is not a PNG picture' dmnn wave "${XOR[@]}" --png data.csv
    expect_exit 2 'has this name too' dmnn wave "${XOR[@]}" -o run.vcd --png ./run.gtkw
    expect_equal "$(echo *)" 'data.csv data.fst data.png data.vcd other.gtkw output'
    for name in data.* other.gtkw; do
        cmp "$name" "${XOR[1]}"
    done
}

@test "outputs replace earlier outputs, but not an edited view" {
    dmnn wave "${XOR[@]}" -o run.vcd
    dmnn wave "${XOR[@]}" -o run.fst --png run.png
    cksum run.* >first
    dmnn wave "${XOR[@]}" -o run.vcd --layer 1
    dmnn wave "${XOR[@]}" -o run.fst --png run.png --layer 1
    expect_equal "$(cksum run.* | sort - first | uniq -u | wc -l)" 8

    sed -i 's/^\[color\] 2$/[color] 3/' run.gtkw
    cksum run.* >edited
    expect_exit 2 'run.gtkw: was edited' dmnn wave "${XOR[@]}" -o run.fst
    cksum run.* | cmp - edited
}

@test "a killed picture leaves no scratch directory" {
    dmnn wave "${XOR[@]}" >output
    mkdir scratch tools
    # shellcheck disable=SC2016
    printf '#!/bin/sh\ntouch started\nwhile [ -e started ]; do sleep 0.05; done\n' >tools/xvfb-run
    chmod +x tools/xvfb-run
    local signal target pid
    for target in TERM:process KILL:process KILL:group; do
        TMPDIR=$PWD/scratch PATH=$PWD/tools:$PATH setsid dmnn wave "${XOR[@]}" --png run.png &
        pid=$! signal=${target%:*}
        until compgen -G 'scratch/*/started' >/dev/null; do
            kill -0 $pid && sleep 0.01
        done
        [[ $target == *process ]] || pid=-$pid
        kill "-$signal" -- $pid
        ! wait $! || fail "$target did not end the run"
        # shellcheck disable=SC2016
        timeout 10 sh -c 'while [ -n "$(ls -A scratch)" ]; do sleep 0.01; done' || {
            rm -r scratch
            fail "$target left its scratch directory"
        }
    done
    [[ ! -e run.png ]]
}
