// The accumulator of a `sum` neuron: A planes of two's complement, which gain excitatory - inhibitory on each enabled
// clock. `clear` has priority.
`default_nettype none

module dmnn_accumulator #(
    parameter integer A = 8,
    parameter integer W = 2,
    parameter integer PITCH = 1
) (
    input  wire               clk,
    input  wire               clear,
    input  wire               enable,
    input  wire [W*PITCH-1:0] excitatory,
    input  wire [W*PITCH-1:0] inhibitory,
    output reg  [A*PITCH-1:0] accumulator
);
  localparam [PITCH-1:0] LOW = 0;

  function automatic [A*PITCH-1:0] accumulate(input [W*PITCH-1:0] plus, input [W*PITCH-1:0] minus);
    reg [PITCH-1:0] difference, borrow, carry, p, m, a;
    integer b;
    begin
      {borrow, carry} = {LOW, LOW};
      for (b = 0; b < A; b = b + 1) begin
        p = b < W ? plus[b%W*PITCH+:PITCH] : LOW;
        m = b < W ? minus[b%W*PITCH+:PITCH] : LOW;
        a = accumulator[b*PITCH+:PITCH];
        difference = p ^ m ^ borrow;
        borrow = ~p & m | ~(p ^ m) & borrow;
        accumulate[b*PITCH+:PITCH] = a ^ difference ^ carry;
        carry = a & difference | (a ^ difference) & carry;
      end
    end
  endfunction

  always @(posedge clk)
    if (clear) accumulator <= 0;
    else if (enable) accumulator <= accumulate(excitatory, inhibitory);
endmodule

`default_nettype wire
