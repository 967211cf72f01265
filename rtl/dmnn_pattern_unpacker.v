// Moves one pattern of `size` values from the pattern memory to the activation buffer while `intake` is high. A word takes
// one clock for `pop`, once there is one, and then one per value. `done` is high with the last value.
`default_nettype none

module dmnn_pattern_unpacker #(
    parameter integer R = 8,
    parameter integer A = 8
) (
    input  wire         clk,
    input  wire         intake,
    input  wire [A-1:0] size,
    input  wire [A-1:0] next_index,  // of the value after this one
    input  wire         empty,
    output wire         pop,
    // verilator lint_off UNUSED
    input  wire [ 31:0] word,  // R may leave its top bits over
    // verilator lint_on UNUSED
    output wire         valid,
    output wire [R-1:0] value,
    output wire         done
);
  localparam integer LAST_FIELD = 32 / R - 1;
  reg       holding;
  reg [3:0] field;

  assign pop   = intake && !holding && !empty;
  assign valid = intake && holding;
  assign value = word[field*R+:R];
  assign done  = valid && next_index == size;

  always @(posedge clk) begin
    holding <= pop || valid && field != LAST_FIELD[3:0];
    field   <= valid ? field + 4'd1 : 4'd0;
  end
endmodule

`default_nettype wire
