// Digital comparator: `pulse` is high in each lane where value >= state. Combinational.
`default_nettype none

module dmnn_comparator #(
    parameter integer R = 8,
    parameter integer LANES = 1
) (
    input  wire [R*LANES-1:0] value,
    input  wire [R*LANES-1:0] state,
    output reg  [  LANES-1:0] pulse
);
  // From the least significant plane up, a bit that differs overrules those below it.
  integer b;
  always @* begin
    pulse = value[0+:LANES] | ~state[0+:LANES];
    for (b = 1; b < R; b = b + 1)
      pulse = value[b*LANES+:LANES] & ~state[b*LANES+:LANES] | (value[b*LANES+:LANES] | ~state[b*LANES+:LANES]) & pulse;
  end
endmodule

`default_nettype wire
