#!/usr/bin/env bats
# make coverage, on the smallest shape.
load ../support/assert

@test "a line that never runs and bits that never toggle fail" {
    edited_rtl dmnn_register_file.v "s/^  wire accepted.*/&\n  reg [31:0] secret;\n  always @(posedge clk)\n    if (write_data == 32'hc0ffee42) secret <= {read_address, write_address, secret[31:24]};/
        s/REG_ID: answer <= ID_VALUE/& ^ secret/"
    expect_exit 1 "never ran: if" "$ROOT/testbench/coverage/run_coverage.sh" rtl results 2x1-n4
    expect_equal "$(sed -n 's/: never ran.*//p' output)" "rtl/dmnn_register_file.v:$(grep -n c0ffee42 rtl/dmnn_register_file.v | cut -d: -f1)"
    expect_equal "$(grep -cP '\tregisters.secret\[.*\tmissed' results/points.tsv)" 32
    grep -qE '^dmnn_register_file.v .* [0-8][0-9]\.[0-9]%  FAIL' output
    grep -qE '^dmnn_comparator.v .* 100.0%$' output
    grep -qP 'rnam.count\[0\].*\tcovered' results/points.tsv
    grep -qP '^rtl/dmnn_taps.vh:.*\tleft out' results/points.tsv
}

@test "bad verilog is rejected by make coverage" {
    edited_rtl dmnn_comparator.v 's/^endmodule/oops\n&/'
    expect_exit 2 "dmnn_comparator.v:20" make -C "$ROOT" coverage RTL="$PWD/rtl"
}
