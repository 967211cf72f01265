// A layer of `sum` neurons: dmnn_layer with a parallel counter in place of each OR line.
// select[0] steers a load to the synapses. Of the loads with select[1] that follow, the first carries the layer's shift
// in `load_weight`, the second its offset, and the rest the bodies' seeds.
`default_nettype none

module dmnn_sum_layer #(
    parameter integer R = 8,
    parameter integer INDEX = 1,
    parameter integer INPUTS = 2,
    parameter integer NEURONS = 2,
    parameter integer LANES = NEURONS,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0,
    parameter integer FROZEN = 0,
    parameter WEIGHTS = 1'b0,
    parameter GATED = 1'b0,  // the network has a large grid, so its clocks are gated
    parameter integer FIRST = 0  // where this layer starts in WEIGHTS, in synapses
) (
    input  wire               clk,
    input  wire               net_load,
    input  wire [        1:0] select,
    input  wire [      R-1:0] load_seed,
    input  wire [        R:0] load_weight,
    input  wire               net_enable,
    input  wire               new_iter,
    input  wire [ INPUTS-1:0] inputs,
    output wire [R*LANES-1:0] counts,
    output wire [  LANES-1:0] pulses
);
  `include "dmnn_planes.vh"
  `include "dmnn_synaptic_array.vh"

  localparam integer W = $clog2(COLUMNS) + 1;
  wire [W*PITCH-1:0] excitatory, inhibitory;  // pulses on this clock, in W planes

  dmnn_parallel_counter #(.COLUMNS(COLUMNS), .PITCH(PITCH), .LANES(SYNAPSE_LANES)) excitatory_counter (
      .pulses(excite), .total(excitatory));
  dmnn_parallel_counter #(.COLUMNS(COLUMNS), .PITCH(PITCH), .LANES(SYNAPSE_LANES)) inhibitory_counter (
      .pulses(inhibit), .total(inhibitory));

  reg [  3:0] shift;
  reg [R-1:0] offset;
  reg expects_shift, expects_offset;
  always @(posedge clk)
    if (net_load && select[0]) expects_shift <= 1'b1;
    else if (net_load && select[1]) begin
      {expects_offset, expects_shift} <= {expects_shift, 1'b0};
      if (expects_shift) shift <= load_weight[3:0];
      if (expects_offset) offset <= load_weight[R-1:0];
    end

  dmnn_sum_body #(
      .R(R), .W(W), .COLUMNS(NEURONS), .PITCH(PITCH), .LANES(LANES), .SLOT(2 * INDEX + 1), .SOURCE(SOURCE)
  ) rnam (
      .clk(body_clk), .load(net_load && select[1]), .load_seed(load_seed), .enable(net_enable), .new_iter(new_iter),
      .shift(shift), .offset(offset), .excitatory(excitatory), .inhibitory(inhibitory), .buffer(counts), .pulse(pulses));
endmodule

`default_nettype wire
