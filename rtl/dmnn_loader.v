// Steers the download. Each net_load takes one word for the chain that the one-hot `select` names; when that chain is
// full, `select` moves to the next (see dmnn_network for their order). After the last word `loaded` is high until reset.
`default_nettype none

module dmnn_loader #(
    parameter integer LAYERS = 2,
    parameter [16*LAYERS+15:0] SIZES = 48'h0001_0002_0002,
    parameter integer HEADER_WORDS = 0  // that precede each layer's neuron bodies in their chain: at most 2
) (
    input  wire              clk,
    input  wire              rst,
    input  wire              net_load,
    output reg  [2*LAYERS:0] select,
    output reg               loaded
);
  `include "dmnn_shape.vh"
  localparam integer W = $clog2(synapses_before(LAYERS + 1) + 1);

  reg  [     W-1:0] word;  // counts from 1 in each chain
  wire [2*LAYERS:0] at_end;

  genvar c;
  generate
    for (c = 0; c <= 2 * LAYERS; c = c + 1) begin : chain
      localparam integer LENGTH = c % 2 == 1 ? synapses_in((c + 1) / 2) : size(c / 2) + (c > 0 ? HEADER_WORDS : 0);
      assign at_end[c] = word == LENGTH[W-1:0];
    end
  endgenerate

  always @(posedge clk)
    if (rst) begin
      {loaded, select} <= {{2 * LAYERS + 1{1'b0}}, 1'b1};
      word <= {{W - 1{1'b0}}, 1'b1};
    end else if (net_load && |(select & at_end)) begin
      {loaded, select} <= {select, 1'b0};
      word <= {{W - 1{1'b0}}, 1'b1};
    end else if (net_load) word <= word + 1'b1;
endmodule

`default_nettype wire
