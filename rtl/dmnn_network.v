// The DMNN (figure 3.8): the input layer and LAYERS layers of neurons, as a pipeline.
// An iteration is one clock of new_iter, then 2^R - 1 clocks of net_enable. The `pattern` taken at one new_iter
// is in `counts` after LAYERS more.
// A net_load shifts one word into the chain that `select` names: bit 0 for the input bodies, then bits 2l - 1 and 2l
// for the synapses and the bodies of layer l.
`default_nettype none

module dmnn_network #(
    parameter integer R = 8,
    parameter integer LAYERS = 2,
    parameter [16*LAYERS+15:0] SIZES = 48'h0001_0002_0002,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0,
    parameter integer NEURON = 0,
    parameter integer FROZEN = 0,
    parameter WEIGHTS = 1'b0,
    parameter integer INPUT_LANES = 32,  // lanes_for the inputs
    parameter integer OUTPUT_LANES = 32  // and the outputs
) (
    input  wire                      clk,
    input  wire                      net_load,
    input  wire [        2*LAYERS:0] select,
    input  wire [             R-1:0] load_seed,
    input  wire [               R:0] load_weight,
    input  wire                      net_enable,
    input  wire                      new_iter,
    input  wire [ R*INPUT_LANES-1:0] pattern,
    output wire [R*OUTPUT_LANES-1:0] counts
);
  `include "dmnn_planes.vh"
  `include "dmnn_shape.vh"
  `include "dmnn_large_grid.vh"

  function automatic has_large_grid(input integer layers);
    integer k;
    begin
      has_large_grid = 1'b0;
      for (k = 1; k <= layers; k = k + 1) if (is_large_grid(size(k - 1) + 1, size(k))) has_large_grid = 1'b1;
    end
  endfunction

  localparam GATED = has_large_grid(LAYERS);

  genvar l;
  generate
    for (l = 0; l <= LAYERS; l = l + 1) begin : layer
      localparam integer LANES = lanes_for(size(l), R);
      // Only the last layer's buffers are read as numbers, and only the others' as pulses.
      // verilator lint_off UNUSED
      wire [R*LANES-1:0] buffers;
      wire [  LANES-1:0] pulses;
      // verilator lint_on UNUSED
      if (l == 0) begin : inputs
        wire body_clk;
        dmnn_clock_gate #(.GATED(GATED)) clock (
            .clk(clk), .enable(net_load && select[0] || net_enable || new_iter), .gated(body_clk));
        dmnn_input_body #(.R(R), .COLUMNS(size(0)), .LANES(LANES), .SLOT(1), .SOURCE(SOURCE)) ilm (
            .clk(body_clk), .load(net_load && select[0]), .load_seed(load_seed), .enable(net_enable), .new_iter(new_iter),
            .value(pattern), .buffer(buffers), .pulse(pulses));
      end else if (NEURON == 0) begin : neurons
        localparam integer INPUTS = size(l - 1);
        dmnn_layer #(
            .R(R), .INDEX(l), .INPUTS(INPUTS), .NEURONS(size(l)), .LANES(LANES), .SHARED(SHARED), .SOURCE(SOURCE),
            .FROZEN(FROZEN), .WEIGHTS(WEIGHTS), .GATED(GATED), .FIRST(synapses_before(l))
        ) body (
            .clk(clk), .net_load(net_load), .select(select[2*l-1+:2]), .load_seed(load_seed), .load_weight(load_weight),
            .net_enable(net_enable), .new_iter(new_iter),
            .inputs(layer[l-1].pulses[INPUTS-1:0]), .counts(buffers), .pulses(pulses));
      end else begin : neurons
        localparam integer INPUTS = size(l - 1);
        dmnn_sum_layer #(
            .R(R), .INDEX(l), .INPUTS(INPUTS), .NEURONS(size(l)), .LANES(LANES), .SHARED(SHARED), .SOURCE(SOURCE),
            .FROZEN(FROZEN), .WEIGHTS(WEIGHTS), .GATED(GATED), .FIRST(synapses_before(l))
        ) body (
            .clk(clk), .net_load(net_load), .select(select[2*l-1+:2]), .load_seed(load_seed), .load_weight(load_weight),
            .net_enable(net_enable), .new_iter(new_iter),
            .inputs(layer[l-1].pulses[INPUTS-1:0]), .counts(buffers), .pulses(pulses));
      end
    end
  endgenerate

  assign counts = layer[LAYERS].buffers;
endmodule

`default_nettype wire
