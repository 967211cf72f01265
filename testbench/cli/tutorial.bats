#!/usr/bin/env bats
load ../support/assert

@test "the tutorial goes from a csv to a bitstream" {
    # shellcheck disable=SC2016
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$ROOT/docs/tutorial.md" >commands
    env -u MAKEFLAGS bash -euo pipefail commands | tee printed
    expect_equal "$(grep -c ^PASS printed)" 2
    expect_equal "$(tail -n 2 printed | cut -f2 | paste -sd' ')" '1 0'
    iceunpack fpga/build/dmnn.bin | grep -x '.device 8k'

    # The error that train printed is the error of the hardware behind the serial port.
    local error
    error=$(sed '1d; s/,[^,]*$//' train.csv | fpga/build/board/Vdmnn_serial fpga/build/host | cut -f2 |
        paste -d, - <(sed 1d train.csv) | awk -F, '{ wrong += $1 != $4 } END { printf "%.2f", 100 * wrong / NR }')
    grep -F "450 training patterns: argmax $error%" printed
    ((${error%.*} < 5))
}
