// A generator that holds k emits exactly k pulses in every window, and ends the window in the state that it began with:
// for any k and any seed but 0. Its source visits each of 1 .. 2^R - 1 once.
`default_nettype none

module generator #(
    parameter integer R = 3,
    parameter integer SLOT = 0,
    parameter integer SOURCE = 0
) (
    input wire         clk,
    input wire         load,
    input wire [R-1:0] seed,
    input wire         enable,
    input wire [R-1:0] value
);
  wire pulse;
  dmnn_pulse_generator #(.R(R), .SLOT(SLOT), .SOURCE(SOURCE)) dut (.*);
  (* hierconn *) wire [R-1:0] \dut.state ;

  // A window is 2^R - 1 clocks in a row with `enable`, no load and one value, from any state but 0.
  reg [R-1:0] clock_count = '0, pulse_count, visit_count, k, first_state;
  wire window_starts = clock_count == '0 || &clock_count;
  wire in_window = enable && !load && (window_starts ? \dut.state != '0 : value == k);

  always @(posedge clk) begin
    clock_count <= in_window ? (window_starts ? '0 : clock_count) + 1'b1 : '0;
    pulse_count <= (window_starts ? '0 : pulse_count) + R'(pulse);
    visit_count <= (window_starts ? '0 : visit_count) + R'(\dut.state == value);
    if (window_starts) {k, first_state} <= {value, \dut.state };
  end

  always_comb
    if (&clock_count) begin
      assert (pulse_count == k);  // a window has exactly k pulses
      assert (visit_count == R'(k != '0));  // a window visits each of 1 .. 2^R - 1 once, and never 0
      assert (\dut.state == first_state);  // a window leaves the source as it found it
      cover (k == '0);  // a whole window of the least value
      cover (&k);  // a whole window of the greatest value
    end
endmodule
