// The comparator's planes compute Verilog's own >=.
`default_nettype none

module comparator #(
    parameter integer R = 3
) (
    input wire [R-1:0] value,
    input wire [R-1:0] state
);
  wire pulse;
  dmnn_comparator #(.R(R)) dut (.*);

  always_comb begin
    assert (pulse == (value >= state));  // a pulse means value >= state
    cover (pulse && value == state);  // a tie
    cover (!pulse);  // no pulse
  end
endmodule
