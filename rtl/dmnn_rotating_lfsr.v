// LFSRs whose taps can move along the table, for a tile whose COLUMNS are not a multiple of the table's period of 8.
// Outside a load, seed[2:0] is the rotation: column c has the taps of slot SLOT + 2 (rotation + c).
// Precondition: the rotation is a multiple of gcd(COLUMNS, 8). There is one dmnn_lfsr for each such multiple.
`default_nettype none

module dmnn_rotating_lfsr #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH,
    parameter integer SLOT = 0
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] seed,
    input  wire               enable,
    output wire [R*LANES-1:0] state
);
  localparam integer STEP = (COLUMNS | 8) & -(COLUMNS | 8);
  wire [R*LANES-1:0] states[0:8/STEP-1];

  genvar k;
  generate
    for (k = 0; k < 8 / STEP; k = k + 1) begin : rotated
      dmnn_lfsr #(
          .R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES), .SLOT(SLOT + 2 * k * STEP)
      ) lfsr (
          .clk(clk), .load(load), .seed(seed), .enable(enable), .state(states[k]));
    end
  endgenerate

  assign state = states[{29'd0, seed[2:0]}/STEP];
endmodule

`default_nettype wire
