// The source `sobol`. With `enable` an index counts from the seed through 1 .. 2^R - 1, wrapping to 1. `state` is that
// point of Sobol's sequence: dimension 1 for an odd SLOT (a neuron body), dimension 2 for an even one (a synapse).
`default_nettype none

module dmnn_sobol #(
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
    output reg  [R*LANES-1:0] state
);
  wire [R*LANES-1:0] index;
  reg [R*LANES-1:0] next_index, point;
  reg [LANES-1:0] carry;
  integer b, i, step;

  always @* begin
    carry = index[0+:LANES];
    for (b = 1; b < R; b = b + 1) begin
      next_index[b*LANES+:LANES] = index[b*LANES+:LANES] ^ carry;
      carry = carry & index[b*LANES+:LANES];
    end
    next_index[0+:LANES] = ~index[0+:LANES] | carry;
  end

  // Dimension 1 reverses the index's bits. Dimension 2 first multiplies them by Pascal's triangle modulo 2, which
  // factors into butterfly stages.
  always @* begin
    point = index;
    for (step = 1; step < R && SLOT % 2 == 0; step = 2 * step)
      for (i = 0; i + step < R; i = i + 1)
        if ((i & step) == 0) point[i*LANES+:LANES] = point[i*LANES+:LANES] ^ point[(i+step)*LANES+:LANES];
    for (i = 0; i < R; i = i + 1) state[i*LANES+:LANES] = point[(R-1-i)*LANES+:LANES];
  end

  dmnn_register #(.W(R), .COLUMNS(COLUMNS), .ROWS(ROWS), .PITCH(PITCH), .LANES(LANES)) register (
      .clk(clk), .load(load), .load_data(seed), .enable(enable), .d(next_index), .q(index));
endmodule

`default_nettype wire
