// Packs a result's counts into words, the first lowest. `push` follows the `valid` that fills a word, or that has `last`,
// by one clock; `done` comes with the last push. Reset: synchronous, active high.
`default_nettype none

module dmnn_result_packer #(
    parameter integer R = 8
) (
    input  wire         clk,
    input  wire         rst,
    input  wire         valid,
    input  wire         last,
    input  wire [R-1:0] value,
    output reg          push,
    output reg  [ 31:0] word,
    output reg          done
);
  localparam integer LAST_FIELD = 32 / R - 1;
  reg  [3:0] field;
  wire       ends_word = valid && (last || field == LAST_FIELD[3:0]);
  integer i;

  always @(posedge clk) begin
    {push, done} <= rst ? 2'b00 : {ends_word, valid && last};
    if (rst || ends_word) field <= 4'd0;
    else if (valid) field <= field + 4'd1;

    if (rst || push) word <= 32'd0;
    for (i = 0; i <= LAST_FIELD; i = i + 1) if (valid && field == i[3:0] && !rst) word[i*R+:R] <= value;
  end
endmodule

`default_nettype wire
