// The source `single-lfsr`: dmnn_lfsr with the taps of slot 0 in every lane. At R = 8 they are those of figure 3.4a,
// the only polynomial that the thesis prints.
`default_nettype none

module dmnn_single_lfsr #(
    parameter integer R = 8,
    parameter integer COLUMNS = 1,
    parameter integer ROWS = 1,
    parameter integer PITCH = ROWS,
    parameter integer LANES = COLUMNS * PITCH
) (
    input  wire               clk,
    input  wire               load,
    input  wire [      R-1:0] seed,
    input  wire               enable,
    output wire [R*LANES-1:0] state
);
  `include "dmnn_taps.vh"
  localparam [255:0] TAPS = tap_row(R);

  reg [LANES-1:0] parity;
  integer b;
  always @* begin
    parity = 0;
    for (b = 0; b < R; b = b + 1) if (TAPS[16*15+b]) parity = parity ^ state[b*LANES+:LANES];
  end

  dmnn_register #(.W(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES)) register (
      .clk(clk), .load(load), .load_data(seed), .enable(enable), .d({state[0+:(R-1)*LANES], parity}), .q(state));
endmodule

`default_nettype wire
