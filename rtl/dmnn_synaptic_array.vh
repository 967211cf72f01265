// The part that every kind of layer has: the interconnection (ICM) and the synapses (SAM). It declares `excite` and
// `inhibit`, in which synapse c of neuron i is lane c * PITCH + i. The last column is the bias, whose input is 1.
// It also declares `body_clk`, the clock of the neuron bodies.
`include "dmnn_large_grid.vh"
localparam integer COLUMNS = INPUTS + 1;
localparam integer PITCH = pitch_for(NEURONS);
localparam integer SYNAPSE_LANES = round_up(COLUMNS * PITCH, 32);

// WEIGHTS has an R + 1 bit field per synapse; the synapses take planes.
function automatic [(R+1)*SYNAPSE_LANES-1:0] frozen_planes(input integer synapses);
  integer b, i;
  begin
    frozen_planes = 0;
    for (i = 0; i < synapses; i = i + 1)
      for (b = 0; b <= R; b = b + 1)
        frozen_planes[b*SYNAPSE_LANES+i%COLUMNS*PITCH+i/COLUMNS] = WEIGHTS[(FIRST+i)*(R+1)+b];
  end
endfunction

// A large grid is told where each row ends, and shared sources get the last row's seeds alone.
wire load_synapse = net_load && select[0];
wire ends_row, skips_seed;
generate
  if (is_large_grid(COLUMNS, NEURONS)) begin : rows
    localparam integer LAST_ROW = NEURONS - 1;
    reg [15:0] column, row;
    assign ends_row = load_synapse && column == INPUTS[15:0];
    assign skips_seed = SHARED != 0 && row != LAST_ROW[15:0];
    always @(posedge clk)
      if (!select[0]) {row, column} <= 32'd0;
      else if (ends_row) {row, column} <= {row + 16'd1, 16'd0};
      else if (net_load) column <= column + 16'd1;
  end else begin : words
    assign {ends_row, skips_seed} = 2'b00;
  end
endgenerate

wire synapse_clk, body_clk;
dmnn_clock_gate #(.GATED(GATED)) synapse_clock (.clk(clk), .enable(load_synapse || net_enable), .gated(synapse_clk));
dmnn_clock_gate #(.GATED(GATED)) body_clock (
    .clk(clk), .enable(net_load && select[1] || net_enable || new_iter), .gated(body_clk));

wire [SYNAPSE_LANES-1:0] v, excite, inhibit;

dmnn_interconnect #(.COLUMNS(COLUMNS), .PITCH(PITCH), .LANES(SYNAPSE_LANES)) icm (.row({1'b1, inputs}), .lanes(v));

dmnn_synapse #(
    .R(R), .COLUMNS(COLUMNS), .ROWS(NEURONS), .PITCH(PITCH), .LANES(SYNAPSE_LANES), .SLOT(2 * INDEX),
    .SHARED(SHARED), .SOURCE(SOURCE), .FROZEN(FROZEN), .WEIGHTS(frozen_planes(FROZEN != 0 ? NEURONS * COLUMNS : 0))
) sam (
    .clk(synapse_clk), .load(load_synapse), .load_seed(skips_seed ? {R{1'b0}} : load_seed), .load_weight(load_weight),
    .enable(net_enable || ends_row), .v(v), .excite(excite), .inhibit(inhibit));
