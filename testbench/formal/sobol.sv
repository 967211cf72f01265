// The Sobol source visits each of 1 .. 2^R - 1 once per window, at any width: its index counts through that range,
// and its state is a one-to-one function of the index that is never 0.
`default_nettype none

module sobol #(
    parameter integer R = 3,
    parameter integer SLOT = 0  // even: dimension 2, odd: dimension 1
) (
    input wire         clk,
    input wire         load,
    input wire [R-1:0] seed,
    input wire [R-1:0] other_seed,
    input wire         enable
);
  wire [R-1:0] state, other_state;
  dmnn_sobol #(.R(R), .SLOT(SLOT)) dut (.*);
  dmnn_sobol #(.R(R), .SLOT(SLOT)) other (.seed(other_seed), .state(other_state), .*);
  (* hierconn *) wire [R-1:0] \dut.index , \other.index ;

  reg seeded = 1'b0;
  reg [R-1:0] expected_index;
  always @(posedge clk)
    if (load) {seeded, expected_index} <= {seed != '0, seed};
    else if (enable) expected_index <= &expected_index ? R'(1) : expected_index + R'(1);

  always_comb begin
    if (seeded) assert (\dut.index == expected_index);  // the index counts from the seed, and wraps to 1
    if (seeded) assert (state != '0);  // a seeded source never gives 0
    assert ((state == other_state) == (\dut.index == \other.index ));  // different indices give different states
    cover (seeded && &expected_index && enable && !load);  // a wrap
  end
endmodule
