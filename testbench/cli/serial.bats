#!/usr/bin/env bats
# The serial tests of dmnn regress. export.bats tests the exported host program on a faulty line.
load ../support/assert

@test "the serial tests pass, and detect a bridge that skips the CRC or repeats an access" {
    expect_exit 0 '4 passed' dmnn regress --test serial
    local bridge=sim/export/template/ice40/dmnn_serial_bridge.v
    mkdir share && cp -r "$ROOT/sim" "$ROOT/rtl" share
    sed "s/ && crc == 21'd0//" "$ROOT/$bridge" >"share/$bridge"
    DMNN_SHARE=$PWD/share expect_exit 1 serial.flip dmnn regress --test serial.flip
    sed "s/is_retry = has_reply/is_retry = 1'b0/" "$ROOT/$bridge" >"share/$bridge"
    DMNN_SHARE=$PWD/share expect_exit 1 serial.drop dmnn regress --test serial.drop
}
