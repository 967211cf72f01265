// Synaptic element, SYN (figure 3.5): a sign and magnitude register, its pulse generator, and two AND gates.
// The product of weight and input streams leaves on `excite` or, for a negative weight, on `inhibit`.
// With FROZEN the register is the constant WEIGHTS, R + 1 planes with the signs on top, and a load sets seeds only.
// `enable` during a load marks the end of a row, which only a large grid needs (see dmnn_register).
`default_nettype none

module dmnn_synapse #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH,
    parameter integer SLOT = 0,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0,
    parameter integer FROZEN = 0,
    parameter [(R+1)*LANES-1:0] WEIGHTS = 0
) (
    input  wire             clk,
    input  wire             load,
    input  wire [    R-1:0] load_seed,
    input  wire [      R:0] load_weight,
    input  wire             enable,
    input  wire [LANES-1:0] v,
    output wire [LANES-1:0] excite,
    output wire [LANES-1:0] inhibit
);
  `include "dmnn_large_grid.vh"
  localparam LARGE = is_large_grid(COLUMNS, ROWS);

  wire ends_row = LARGE && load && enable;  // constant in a small grid, or Verilator copies the weights on every clock
  wire [(R+1)*LANES-1:0] loaded;
  dmnn_register #(.W(R + 1), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES)) register (
      .clk(clk), .load(load), .load_data(load_weight), .enable(ends_row), .d(loaded), .q(loaded));

  wire [(R+1)*LANES-1:0] weight = FROZEN != 0 ? WEIGHTS : loaded;
  wire [LANES-1:0] sign = weight[R*LANES+:LANES];

  wire [LANES-1:0] w;
  dmnn_pulse_generator #(
      .R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES), .SLOT(SLOT), .SHARED(SHARED), .SOURCE(SOURCE)
  ) rpg (
      .clk(clk), .load(load), .seed(load_seed), .enable(enable), .value(weight[0+:R*LANES]), .pulse(w));

  wire [LANES-1:0] product = w & v;
  assign excite  = product & ~sign;
  assign inhibit = product & sign;
endmodule

`default_nettype wire
