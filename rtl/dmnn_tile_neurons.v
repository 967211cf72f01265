// The folded core's ROWS neuron bodies, which carry a group of neurons from one tile of columns to the next.
// `clear` starts a group. `enable`, `first_tile` and `last_tile` lead `excitatory` and `inhibitory` by one clock. Two
// clocks after the group's last enable, `capture` ends it; from the next clock, `count` is that of `lane`, 1 cycle late.
// For `or`, a line memory holds each clock's OR lines until the last tile, which alone is counted. `sum` accumulates.
`default_nettype none

module dmnn_tile_neurons #(
    parameter integer R = 8,
    parameter integer ROWS = 2,
    parameter integer NEURON = 0,
    parameter integer W = 1,
    parameter integer A = 12  // planes of an accumulator
) (
    input  wire                      clk,
    input  wire                      clear,
    input  wire                      enable,
    input  wire [        W*ROWS-1:0] excitatory,
    input  wire [        W*ROWS-1:0] inhibitory,
    input  wire [$clog2(ROWS+1)-1:0] lane,
    // verilator lint_off UNUSED
    input  wire                      first_tile,  // these three serve `or` alone,
    input  wire                      last_tile,
    input  wire                      capture,
    input  wire [               3:0] shift,  // and these two `sum`
    input  wire [             R-1:0] offset,
    // verilator lint_on UNUSED
    output wire [             R-1:0] count
);
  localparam integer PLANES = NEURON == 0 ? R : A;

  reg lines_valid;
  wire [PLANES*ROWS-1:0] totals;
  reg [PLANES-1:0] selected;
  localparam [ROWS-1:0] FIRST_LANE = 1;
  wire [ROWS-1:0] lane_mask = FIRST_LANE << lane;
  integer b;

  always @(posedge clk) begin
    lines_valid <= enable;
    for (b = 0; b < PLANES; b = b + 1) selected[b] <= |(totals[b*ROWS+:ROWS] & lane_mask);
  end

  generate
    if (NEURON == 0) begin : neurons
      (* no_rw_check *) reg [2*ROWS-1:0] line_memory[0:2**R-1];
      reg [2*ROWS-1:0] stored;
      reg [R-1:0] slot, previous_slot;
      reg was_first, was_last;
      wire [2*ROWS-1:0] lines = {inhibitory, excitatory} | (was_first ? {2 * ROWS{1'b0}} : stored);

      always @(posedge clk) begin
        slot <= enable ? slot + 1'b1 : {R{1'b0}};
        {previous_slot, was_first, was_last} <= {slot, first_tile, last_tile};
        stored <= line_memory[slot];
        if (lines_valid) line_memory[previous_slot] <= lines;
      end

      // verilator lint_off PINCONNECTEMPTY
      dmnn_neuron_body #(.R(R), .COLUMNS(ROWS)) rnam (
          .clk(clk), .load(1'b0), .load_seed({R{1'b0}}), .enable(lines_valid && was_last), .new_iter(clear || capture),
          .excitatory(lines[0+:ROWS]), .inhibitory(lines[ROWS+:ROWS]), .buffer(totals), .pulse());
      // verilator lint_on PINCONNECTEMPTY
      assign count = selected;
    end else begin : neurons
      dmnn_accumulator #(.A(A), .W(W), .PITCH(ROWS)) adder (
          .clk(clk), .clear(clear), .enable(lines_valid), .excitatory(excitatory), .inhibitory(inhibitory),
          .accumulator(totals));
      dmnn_scaler #(.R(R), .A(A)) scaler (.accumulator(selected), .shift(shift), .offset(offset), .count(count));
    end
  endgenerate
endmodule

`default_nettype wire
