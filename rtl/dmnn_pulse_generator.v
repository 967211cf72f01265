// Random pulse generator, RPG (figure 3.4b): a random source and a comparator.
// A steady value k gives exactly k pulses in any 2^R - 1 enabled clocks.
// With SHARED, one source serves a whole column, and keeps the seed of the row that was loaded last.
// In a large grid it skips the loads whose seed is 0, which are those of the earlier rows.
`default_nettype none

module dmnn_pulse_generator #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH,
    parameter integer SLOT = 0,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] seed,
    input  wire               enable,
    input  wire [R*LANES-1:0] value,
    output wire [  LANES-1:0] pulse
);
  `include "dmnn_large_grid.vh"
  wire [R*LANES-1:0] state;

  genvar b;
  generate
    if (SHARED == 0) begin : own
      dmnn_random_source #(
          .R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES), .SLOT(SLOT), .SOURCE(SOURCE)
      ) lfsr (
          .clk(clk), .load(load), .seed(seed), .enable(enable), .state(state));
    end else begin : shared
      localparam LARGE = is_large_grid(COLUMNS, ROWS);
      wire [R*COLUMNS-1:0] row;
      wire source_clk;
      wire load_seed = load && !(LARGE && seed == {R{1'b0}}), step = enable && !(LARGE && load);
      dmnn_clock_gate #(.GATED(LARGE)) clock (.clk(clk), .enable(load_seed || step), .gated(source_clk));
      dmnn_random_source #(.R(R), .COLUMNS(COLUMNS), .SLOT(SLOT), .SOURCE(SOURCE)) lfsr (
          .clk(source_clk), .load(load_seed), .seed(seed), .enable(step), .state(row));
      for (b = 0; b < R; b = b + 1) begin : plane
        dmnn_interconnect #(.COLUMNS(COLUMNS), .PITCH(PITCH), .LANES(LANES)) copies (
            .row(row[b*COLUMNS+:COLUMNS]), .lanes(state[b*LANES+:LANES]));
      end
    end
  endgenerate

  dmnn_comparator #(.R(R), .LANES(LANES)) comparator (.value(value), .state(state), .pulse(pulse));
endmodule

`default_nettype wire
