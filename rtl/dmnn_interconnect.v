// Interconnection module, ICM (figure 3.8): wires only. Every lane of column c carries row[c].
`default_nettype none

module dmnn_interconnect #(
    parameter integer COLUMNS = 1,
    parameter integer PITCH = 1,
    parameter integer LANES = COLUMNS * PITCH
) (
    input  wire [COLUMNS-1:0] row,
    output reg  [  LANES-1:0] lanes
);
  localparam [PITCH-1:0] LOW = 0;
  reg [COLUMNS-1:0] settled;  // keeps Verilator from computing `row` again for each column
  integer c;
  always @* begin
    settled = row;
    lanes = 0;
    for (c = 0; c < COLUMNS; c = c + 1) lanes[c*PITCH+:PITCH] = settled[c] ? ~LOW : LOW;
  end
endmodule

`default_nettype wire
