// Selects the random source that SOURCE names. From any seed but 0, `state` visits 1 .. 2^R - 1 once each in 2^R - 1
// enabled clocks. A load shifts a seed in, as in dmnn_register.
`default_nettype none

module dmnn_random_source #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH,
    parameter integer SLOT = 0,
    parameter integer SOURCE = 0
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] seed,
    input  wire               enable,
    output wire [R*LANES-1:0] state
);
  generate
    if (SOURCE == 0) begin : lfsr
      dmnn_lfsr #(.R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES), .SLOT(SLOT)) source (
          .clk(clk), .load(load), .seed(seed), .enable(enable), .state(state));
    end else if (SOURCE == 1) begin : single_lfsr
      dmnn_single_lfsr #(.R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES)) source (
          .clk(clk), .load(load), .seed(seed), .enable(enable), .state(state));
    end else if (SOURCE == 2) begin : sobol
      dmnn_sobol #(.R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES), .SLOT(SLOT)) source (
          .clk(clk), .load(load), .seed(seed), .enable(enable), .state(state));
    end else if (SOURCE == -1) begin : rotating_lfsr  // how dmnn_tile builds source 0
      dmnn_rotating_lfsr #(.R(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES), .SLOT(SLOT)) source (
          .clk(clk), .load(load), .seed(seed), .enable(enable), .state(state));
    end else begin : check_source
      dmnn_needs_a_known_SOURCE error ();
    end
  endgenerate
endmodule

`default_nettype wire
