// Steers the folded core's download. For each layer it expects a descriptor, and then, unless that is a pooling layer's,
// the image's words: the inputs' seeds, the synapses neuron by neuron, and a trailer that is only counted (a sum layer's
// shift and offset, which the descriptor has too, and the last layer's bodies). Then `loaded` is high until reset.
// Neuron i's weights go to bank i mod BANKS, at row_address + column.
`default_nettype none

module dmnn_folded_loader #(
    parameter integer A = 8,  // bits of a column or a neuron
    parameter integer WEIGHT_A = 8,
    parameter integer BANKS = 2,
    parameter integer NEURON = 0
) (
    input  wire                clk,
    input  wire                rst,
    input  wire                descriptor_written,
    input  wire                net_load,
    // The descriptor
    input  wire                pool,
    input  wire                last_layer,
    input  wire [       A-1:0] neurons,
    input  wire [       A-1:0] patch_size,
    input  wire [WEIGHT_A-1:0] row_size,  // patch_size + 1
    input  wire [WEIGHT_A-1:0] weight_base,
    // What is expected next, and where it goes
    output wire                expects_descriptor,
    output wire                expects_seed,
    output wire [   BANKS-1:0] expecting_bank,
    output reg  [WEIGHT_A-1:0] row_address,
    output reg  [       A-1:0] column,
    output wire                loaded
);
  localparam [2:0] DESCRIPTOR = 0, SEEDS = 1, SYNAPSES = 2, SHIFT = 3, OFFSET = 4, BODIES = 5, LOADED = 6;
  localparam [A-1:0] ZERO = 0, ONE = 1;
  localparam [BANKS-1:0] FIRST_BANK = 1;

  reg  [      2:0] state;
  reg  [    A-1:0] neuron;  // counts from 1
  reg  [BANKS-1:0] bank;  // one-hot
  wire [    A-1:0] next_column = column + ONE;
  wire [      2:0] after_scale = last_layer ? BODIES : DESCRIPTOR;

  assign expects_descriptor = state == DESCRIPTOR;
  assign expects_seed = state == SEEDS;
  assign expecting_bank = state == SYNAPSES ? bank : {BANKS{1'b0}};
  assign loaded = state == LOADED;

  always @(posedge clk)
    if (rst) state <= DESCRIPTOR;
    else if (descriptor_written) {state, column} <= {pool ? DESCRIPTOR : SEEDS, ZERO};
    else if (net_load)
      case (state)
        SEEDS: begin
          {neuron, bank, row_address} <= {ONE, FIRST_BANK, weight_base};
          if (next_column == patch_size) {state, column} <= {SYNAPSES, ZERO};
          else column <= next_column;
        end
        SYNAPSES:
        if (column != patch_size) column <= next_column;
        else begin
          {column, neuron} <= {ZERO, neuron + ONE};
          bank <= bank[BANKS-1] ? FIRST_BANK : bank << 1;
          if (bank[BANKS-1]) row_address <= row_address + row_size;
          if (neuron == neurons) {state, neuron} <= {NEURON != 0 ? SHIFT : after_scale, ONE};
        end
        SHIFT: state <= OFFSET;
        OFFSET: state <= after_scale;
        default: {state, neuron} <= {neuron == neurons ? LOADED : BODIES, neuron + ONE};
      endcase
endmodule

`default_nettype wire
