// The output stage of a `sum` neuron: count = clamp(floor(accumulator / 2^shift) + offset, 0, 2^R - 1). Combinational.
// Precondition: accumulator + offset fits A bits of two's complement.
`default_nettype none

module dmnn_scaler #(
    parameter integer R = 8,
    parameter integer A = 11,
    parameter integer COLUMNS = 1,
    parameter integer PITCH = COLUMNS,
    parameter integer LANES = COLUMNS
) (
    input  wire [A*PITCH-1:0] accumulator,
    input  wire [        3:0] shift,
    input  wire [      R-1:0] offset,
    output reg  [R*LANES-1:0] count
);
  localparam [PITCH-1:0] LOW = 0;

  reg [A*PITCH-1:0] scaled;
  reg [PITCH-1:0] addend, shifted, offset_carry, overflow;
  integer k, i;
  always @* begin
    scaled = accumulator;
    for (k = 0; k < 4; k = k + 1)
      for (i = 0; i < A; i = i + 1)
        if (shift[k]) scaled[i*PITCH+:PITCH] = scaled[(i+(1<<k)<A ? i+(1<<k) : A-1)*PITCH+:PITCH];

    {offset_carry, overflow} = {LOW, LOW};
    for (i = 0; i < A; i = i + 1) begin
      shifted = scaled[i*PITCH+:PITCH];
      addend = i < R && offset[i%R] ? ~LOW : LOW;
      scaled[i*PITCH+:PITCH] = shifted ^ addend ^ offset_carry;
      offset_carry = shifted & addend | (shifted ^ addend) & offset_carry;
      if (i >= R) overflow = overflow | scaled[i*PITCH+:PITCH];
    end

    count = 0;
    for (i = 0; i < R; i = i + 1)
      count[i*LANES+:COLUMNS] = (scaled[i*PITCH+:COLUMNS] | overflow[0+:COLUMNS]) & ~scaled[(A-1)*PITCH+:COLUMNS];
  end
endmodule

`default_nettype wire
