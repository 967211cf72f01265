#!/usr/bin/env bats
# The build cache under stress. Each test has its own, at a path that needs quoting, with Verilator's runtime already in it.
load ../support/assert
XOR=("$ROOT/weights/xor.json" "$ROOT/weights/xor.csv" --format csv)

create_private_cache() {
    dmnn run "${XOR[@]}" >/dev/null
    dmnn run "${XOR[@]}" --engine fast >expected
    CACHE="$PWD/it's a \"\$cache\"/dmnn"
    mkdir -p "$CACHE"
    cp "$XDG_CACHE_HOME"/dmnn/*-runtime.o "$CACHE"
    XDG_CACHE_HOME=${CACHE%/dmnn}
}

@test "eight first runs after a kill then damage" {
    create_private_cache
    dmnn run "${XOR[@]}" >/dev/null &
    until compgen -G "$CACHE/*.work/*/unit.cpp" >/dev/null; do
        kill -0 $! && sleep 0.01
    done
    kill -KILL $!
    ! wait $! || fail 'the build was not killed'

    local runs=()
    for i in {1..8}; do
        dmnn run "${XOR[@]}" >"run$i" &
        runs+=($!)
    done
    for i in {1..8}; do
        wait "${runs[i - 1]}"
        cmp "run$i" expected
    done

    local entries=("$CACHE"/*-n9)
    expect_equal ${#entries[@]} 1
    head -c 4096 /dev/zero | dd of="${entries[0]}" bs=4096 seek=12 conv=notrunc status=none
    dmnn run "${XOR[@]}" | cmp - expected
}

@test "a cache that cannot be written is named" {
    touch file
    expect_exit 2 'set XDG_CACHE_HOME' env XDG_CACHE_HOME="$PWD/file" dmnn run "${XOR[@]}"
}

@test "a missing verilator is named" {
    expect_exit 2 'sudo apt-get install verilator' env PATH="$ROOT/build/bin" dmnn run "${XOR[@]}"
}

@test "a first build ignores Perl's warning about a locale that is not installed" {
    create_private_cache
    LC_ALL=xx_XX.UTF-8 verilator --version 2>&1 | grep -c 'Setting locale failed'
    env -u LC_ALL LANG=xx_XX.UTF-8 dmnn run "${XOR[@]}" | cmp - expected
}

@test "a wrong VERILATOR_ROOT is named" {
    expect_exit 2 "VERILATOR_ROOT is \"$PWD/nowhere\"" env VERILATOR_ROOT="$PWD/nowhere" dmnn run "${XOR[@]}"
}

@test "an edit that leaves a model's logic unchanged does not compile it again" {
    create_private_cache
    dmnn run "${XOR[@]}" >/dev/null
    compgen -G "$CACHE/*-compiled" >before
    edited_rtl dmnn_sobol.v 's/carry = carry & /carry = carry | /'
    dmnn run "${XOR[@]}" --rtl rtl | cmp - expected
    compgen -G "$CACHE/*-compiled" | sort | cmp - <(sort before)
}
