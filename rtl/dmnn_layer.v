// One layer (figure 3.8): the interconnection, the synaptic array with each neuron's two OR lines (SAM), and the
// neuron bodies (RNAM). select[0] steers a load to the synapses, select[1] to the bodies.
`default_nettype none

module dmnn_layer #(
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

  reg [PITCH-1:0] excitatory, inhibitory;
  integer c;
  always @* begin
    excitatory = excite[0+:PITCH];
    inhibitory = inhibit[0+:PITCH];
    for (c = 1; c < COLUMNS; c = c + 1) begin
      excitatory = excitatory | excite[c*PITCH+:PITCH];
      inhibitory = inhibitory | inhibit[c*PITCH+:PITCH];
    end
  end

  dmnn_neuron_body #(.R(R), .COLUMNS(NEURONS), .LANES(LANES), .SLOT(2 * INDEX + 1), .SOURCE(SOURCE)) rnam (
      .clk(body_clk), .load(net_load && select[1]), .load_seed(load_seed), .enable(net_enable), .new_iter(new_iter),
      .excitatory({{LANES - NEURONS{1'b0}}, excitatory[NEURONS-1:0]}),
      .inhibitory({{LANES - NEURONS{1'b0}}, inhibitory[NEURONS-1:0]}), .buffer(counts), .pulse(pulses));
endmodule

`default_nettype wire
