// Linear feedback shift register (figure 3.4a). With `enable` the state moves up a bit, and the parity of its tapped
// bits enters at the bottom. From any seed but 0 it visits 1 .. 2^R - 1 once each in 2^R - 1 steps.
// Column c takes its taps from slot SLOT + 2c of the table, modulo 16.
`default_nettype none

module dmnn_lfsr #(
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
  `include "dmnn_taps.vh"
  localparam [255:0] TAPS = tap_row(R);

  // The lanes that tap bit b.
  function automatic [LANES-1:0] tapped(input integer b);
    integer k;
    begin
      tapped = 0;
      for (k = 0; k < 8 && k < COLUMNS; k = k + 1) tapped[k*PITCH+:PITCH] = {PITCH{TAPS[16*(15-(SLOT+2*k)%16)+b]}};
      for (k = 8; k < COLUMNS; k = 2 * k) tapped = tapped | tapped << k * PITCH;
    end
  endfunction

  genvar b;
  generate
    for (b = 0; b < R; b = b + 1) begin : plane
      localparam [LANES-1:0] TAPPED = tapped(b);
      wire [LANES-1:0] parity;
      if (b == 0) begin : first
        assign parity = state[0+:LANES] & TAPPED;
      end else begin : next
        assign parity = plane[b-1].parity ^ state[b*LANES+:LANES] & TAPPED;
      end
    end
  endgenerate

  dmnn_register #(.W(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES)) register (
      .clk(clk), .load(load), .load_data(seed),
      .enable(enable), .d({state[0+:(R-1)*LANES], plane[R-1].parity}), .q(state));
endmodule

`default_nettype wire
