// An LFSR never reaches its lock-up state: for one width, with each of the sixteen tap masks, under any loads and stalls.
// The source `single-lfsr` equals the LFSR of slot 0.
`default_nettype none

module lfsr #(
    parameter integer R = 3
) (
    input wire         clk,
    input wire         load,
    input wire [R-1:0] seed,
    input wire         enable
);
  reg seeded = 1'b0, stepped = 1'b0, stalled = 1'b0;
  always @(posedge clk) begin
    if (load) seeded <= seed != '0;
    stepped <= seeded && !load && enable;
    stalled  <= seeded && !load && !enable;
  end

  for (genvar slot = 0; slot < 16; slot++) begin : taps
    wire [R-1:0] state;
    reg  [R-1:0] previous_state;
    dmnn_lfsr #(.R(R), .SLOT(slot)) dut (.*);

    always @(posedge clk) previous_state <= state;
    always_comb begin
      if (seeded) assert (state != '0);  // a seeded LFSR never reaches 0
      if (stepped) assert (state != previous_state);  // a step always changes the state
      if (stalled) assert (state == previous_state);  // nothing else does
    end
  end

  wire [R-1:0] single_state;
  dmnn_single_lfsr #(.R(R)) single (.state(single_state), .*);

  always_comb begin
    if (seeded) assert (single_state == taps[0].state);  // single-lfsr is slot 0
    cover (stepped && &taps[0].previous_state);  // a step from all ones
    cover (stalled);  // a stall
  end
endmodule
