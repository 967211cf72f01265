// The parallel counters and the body of a `sum` neuron compute clamp(floor(A / 2^shift) + offset, 0, 2^R - 1), where A is
// excitatory minus inhibitory pulses: for any pulses in a window of up to 2^R - 1 clocks, any shift and any offset.
`default_nettype none

module sum_neuron #(
    parameter integer R = 3,
    parameter integer FAN_IN = 3
) (
    input wire              clk,
    input wire              load,
    input wire [     R-1:0] load_seed,
    input wire              enable_request,
    input wire              new_iter,
    input wire [       3:0] shift,
    input wire [     R-1:0] offset,
    input wire [FAN_IN-1:0] excite,
    input wire [FAN_IN-1:0] inhibit
);
  localparam integer W = $clog2(FAN_IN) + 1, P = 2 ** R - 1;

  reg [R-1:0] clock_count;
  wire enable = enable_request && clock_count != R'(P);  // controller.sv proves that a window is no longer
  wire [W-1:0] excitatory, inhibitory;
  wire [R-1:0] buffer;
  wire pulse;
  dmnn_parallel_counter #(.COLUMNS(FAN_IN)) excitatory_counter (.pulses(excite), .total(excitatory));
  dmnn_parallel_counter #(.COLUMNS(FAN_IN)) inhibitory_counter (.pulses(inhibit), .total(inhibitory));
  dmnn_sum_body #(.R(R), .W(W)) dut (.*);
  (* hierconn *) wire signed [W+R:0] \dut.accumulator ;

  // The definition, in integers wide enough not to overflow.
  reg signed [31:0] total;
  wire signed [31:0] scaled = (total >>> shift) + $signed(32'(offset));
  wire signed [31:0] limit = 32'(clock_count) << W - 1;
  reg cleared = 1'b0, captured = 1'b0;
  reg [R-1:0] expected_count;
  always @(posedge clk) begin
    if (new_iter || load) {cleared, total, clock_count} <= {1'b1, 32'd0, R'(0)};
    else if (enable) {total, clock_count} <= {total + 32'(excitatory) - 32'(inhibitory), clock_count + R'(1)};
    captured <= cleared && new_iter && !load;
    expected_count <= scaled < 0 ? R'(0) : scaled > P ? R'(P) : R'(scaled);
  end

  always_comb begin
    assert (excitatory == W'($countones(excite)) && inhibitory == W'($countones(inhibit)));  // a counter counts its pulses
    if (cleared) assert (\dut.accumulator == total);  // the accumulator is exact and never overflows
    if (captured) assert (buffer == expected_count);  // the count is shifted, offset and clamped
    if (cleared) assert (-limit <= total && total <= limit);  // for the induction

    cover (cleared && new_iter && scaled < 0);  // saturation at 0
    cover (cleared && new_iter && scaled > P);  // saturation at 2^R - 1
    cover (cleared && new_iter && total == -1 && shift != 4'd0 && scaled > 0);  // a negative sum is rounded down
  end
endmodule
