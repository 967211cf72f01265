#!/usr/bin/env bats
# The exported integer input stages, against the floating-point ones and on an rv32im processor.
load ../support/assert

RISCV_CC=(riscv64-unknown-elf-gcc -march=rv32im -mabi=ilp32 -O2 -std=c11 -Wall -Wextra -Werror -ffreestanding -nostdlib
    -mno-relax -Iproject/host)

# export_network COLUMNS [OPTION...]: trains on columns of very different units and offsets, and exports to ./project.
export_network() {
    awk -v columns="$1" 'BEGIN { for (i = 0; i < 30; i++) { for (c = 0; c < columns; c++)
        printf "%.10g,", ((i * (2 * c + 7)) % 31 + 9 * c - 20) * 10 ^ (3 * (c % 4) - 5); print i % 2 } }' >data.csv
    dmnn train data.csv --ignore-columns none --hidden 1 --epochs 1 "${@:2}" -o net.json >log 2>&1
    rm -rf project && dmnn export net.json -o project >log
}

@test "integer stages give the host's codes for every sample" {
    cat >compare.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include "network.h"
// Sweeps every column from below its range to above it, then tries the extremes of int32_t.
int main(void) {
    static double memory[NETWORK_MEMORY], row[NETWORK_COLUMNS];
    static int32_t history[NETWORK_SAMPLES], samples[NETWORK_COLUMNS], first[NETWORK_COLUMNS];
    static uint16_t codes[NETWORK_INPUTS];
    dmnn_stream stream = {network_stages, NETWORK_STAGES, memory, false};
    dmnn_integer_stream integers = {network_integer_inputs, NETWORK_INPUTS, NETWORK_COLUMNS, NETWORK_SAMPLES, history, false};
    long steps = 0;
    for (int c = 0; c < NETWORK_COLUMNS; c++) {
        const double power = __builtin_powi(10, network_decimals[c]), *range = network_stages[0].numbers;
        first[c] = (int32_t)(range[c] * power) - 50;
        const long length = (long)(range[NETWORK_COLUMNS + c] * power) + 50 - first[c];
        steps = length > steps ? length : steps;
    }
    for (long step = 0; step < steps + 2; step++) {
        for (int c = 0; c < NETWORK_COLUMNS; c++) {
            char text[32];
            samples[c] = step < steps ? first[c] + step : step == steps ? INT32_MIN : INT32_MAX;
            snprintf(text, sizeof text, "%de%d", samples[c], -network_decimals[c]);
            row[c] = strtod(text, NULL);
        }
        const double *inputs = dmnn_stream_step(&stream, row);
        dmnn_integer_stream_step(&integers, samples, codes);
        for (int i = 0; i < NETWORK_INPUTS; i++)
            if (codes[i] != dmnn_input_code(inputs[i], NETWORK_BITS))
                return printf("input %d differs at step %ld\n", i, step), 1;
    }
    return printf("%ld equal rows\n", steps) < 0 || steps < 4000;
}
END
    compare() {
        gcc -O1 -ffp-contract=off -Iproject/host compare.c project/host/stages.c -o compare && ./compare
    }
    for options in '--bits 4' '--bits 13' '--encode square,delay:2,threshold:3' '--encode lut:5,delay:1'; do
        # shellcheck disable=SC2086
        export_network 4 $options
        expect_exit 0 'equal rows' compare
    done
    sed -i -E '0,/, 0x[0-9a-f]+U\}/s//, 0x5U}/' project/host/network.h
    expect_exit 1 'input 0 differs' compare
    export_network 4 --encode lut:2:0+1
    grep -q 'NETWORK_INTEGER 0 .*several inputs' project/host/network.h
}

@test "the bare-metal example links for rv32im without floating point or a C library" {
    export_network 4 --encode delay:1
    "${RISCV_CC[@]}" -Wl,-e,classify_row "$ROOT/docs/examples/bare_metal.c" project/host/driver.c -lgcc -o firmware
    riscv64-unknown-elf-nm firmware >symbols
    grep -q load_network symbols
    if grep -E '__.*[sd]f' symbols; then fail 'floating point is linked'; fi
}

@test "integer stages take a twentieth of the instructions on rv32im" {
    export_network 60
    cat >count.c <<'END'
#include "network.h"
static double memory[NETWORK_MEMORY];
double row[] = {ROW};
int32_t samples[] = {SAMPLES};
uint16_t codes[NETWORK_INPUTS];
static dmnn_stream stream = {network_stages, NETWORK_STAGES, memory, false};
static dmnn_integer_stream integers = {network_integer_inputs, NETWORK_INPUTS, NETWORK_COLUMNS, NETWORK_SAMPLES, 0, false};
void _start(void) {
    if (INTEGER) {
        dmnn_integer_stream_step(&integers, samples, codes);
    } else {
        const double *inputs = dmnn_stream_step(&stream, row);
        for (int i = 0; i < NETWORK_INPUTS; i++)
            codes[i] = dmnn_input_code(inputs[i], NETWORK_BITS);
    }
    // Linux system calls: write(1, codes, sizeof codes), then exit(0).
    __asm__ volatile("li a0, 1; mv a1, %0; li a2, %1; li a7, 64; ecall; li a0, 0; li a7, 93; ecall"
                     : : "r"(codes), "i"(sizeof codes) : "a0", "a1", "a2", "a7", "memory");
}
END
    local row decimals samples integer counts=()
    row=$(sed -n '6s/,[^,]*$//p' data.csv)
    decimals=$(sed -n '/network_decimals\[/,/};/p' project/host/network.h | tail -n +2 | tr -dc '0-9,-')
    samples=$(awk -F, -v list="$decimals" '{ split(list, d); for (c = 1; c <= NF; c++) printf "%.0f,", $c * 10 ^ d[c] }' <<<"$row")
    for integer in 0 1; do
        "${RISCV_CC[@]}" -ffp-contract=off -DINTEGER=$integer -DROW="$row" -DSAMPLES="$samples" count.c \
            project/host/stages.c -lgcc -o count
        QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 qemu-riscv32 -d nochain,exec -D trace ./count >"codes_$integer"
        counts+=("$(grep -c ^Trace trace)")
    done
    cmp codes_0 codes_1
    echo "instructions: ${counts[0]} with doubles, ${counts[1]} with integers"
    ((counts[0] >= 20 * counts[1] && counts[1] > 60))
}
