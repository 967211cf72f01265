// The folded core's synaptic array: ROWS neurons by COLUMNS inputs, with the inputs' pulse generators.
// The rows are divided among BANKS, which load side by side: row i is row i / BANKS of bank i mod BANKS, and its lane in
// the outputs is (i mod BANKS) ROWS / BANKS + i / BANKS. `load_input` shifts in one input, and `load_synapses` one synapse
// per bank, row by row. Column c has the sequences that the parallel core has where layer + column = rotation + c.
// `excitatory` and `inhibitory` are the OR lines or, for `sum`, the pulse counts in W planes. Latency: 1 cycle.
`default_nettype none

module dmnn_tile #(
    parameter integer R = 8,
    parameter integer ROWS = 2,
    parameter integer COLUMNS = 2,
    parameter integer BANKS = 2,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0,
    parameter integer NEURON = 0,
    parameter integer W = NEURON == 0 ? 1 : $clog2(COLUMNS) + 1
) (
    input  wire                   clk,
    input  wire [            2:0] rotation,
    input  wire                   load_input,
    input  wire [          R-1:0] input_value,
    input  wire [          R-1:0] input_seed,
    input  wire                   load_synapses,
    input  wire [BANKS*(R+1)-1:0] weights,
    input  wire [    BANKS*R-1:0] seeds,
    input  wire                   enable,
    output reg  [     W*ROWS-1:0] excitatory,
    output reg  [     W*ROWS-1:0] inhibitory
);
  localparam integer PITCH = ROWS / BANKS, LANES = COLUMNS * PITCH;
  localparam ROTATES = SOURCE == 0 && COLUMNS % 8 != 0;
  localparam integer GENERATOR = ROTATES ? -1 : SOURCE;

  function automatic [R-1:0] seed_or_rotation(input load, input [R-1:0] seed, input [2:0] slots);
    begin
      seed_or_rotation = seed;
      if (ROTATES && !load) seed_or_rotation[2:0] = slots;
    end
  endfunction

  wire [R*COLUMNS-1:0] buffer;
  wire [COLUMNS-1:0] pulses;
  wire [LANES-1:0] v;

  dmnn_register #(.W(R), .COLUMNS(COLUMNS)) inputs (
      .clk(clk), .load(load_input), .load_data(input_value), .enable(1'b0), .d(buffer), .q(buffer));

  // An input's slot goes by the layer before, so it lies one column back: slot 15 is slot -1.
  dmnn_pulse_generator #(.R(R), .COLUMNS(COLUMNS), .SLOT(15), .SOURCE(GENERATOR)) rpg (
      .clk(clk), .load(load_input), .seed(seed_or_rotation(load_input, input_seed, rotation)), .enable(enable),
      .value(buffer), .pulse(pulses));

  dmnn_interconnect #(.COLUMNS(COLUMNS), .PITCH(PITCH)) icm (.row(pulses), .lanes(v));

  genvar k, b;
  generate
    for (k = 0; k < BANKS; k = k + 1) begin : bank
      wire [LANES-1:0] excite, inhibit;
      wire [W*PITCH-1:0] plus, minus;

      dmnn_synapse #(.R(R), .COLUMNS(COLUMNS), .ROWS(PITCH), .SHARED(SHARED), .SOURCE(GENERATOR)) sam (
          .clk(clk), .load(load_synapses), .load_seed(seed_or_rotation(load_synapses, seeds[k*R+:R], rotation)),
          .load_weight(weights[k*(R+1)+:R+1]), .enable(enable), .v(v), .excite(excite), .inhibit(inhibit));

      if (NEURON == 0) begin : lines
        reg [PITCH-1:0] any_excite, any_inhibit;
        integer c;
        always @* begin
          {any_excite, any_inhibit} = 0;
          for (c = 0; c < COLUMNS; c = c + 1) begin
            any_excite  = any_excite | excite[c*PITCH+:PITCH];
            any_inhibit = any_inhibit | inhibit[c*PITCH+:PITCH];
          end
        end
        assign {plus, minus} = {any_excite, any_inhibit};
      end else begin : counters
        dmnn_parallel_counter #(.COLUMNS(COLUMNS), .PITCH(PITCH)) excitatory_counter (.pulses(excite), .total(plus));
        dmnn_parallel_counter #(.COLUMNS(COLUMNS), .PITCH(PITCH)) inhibitory_counter (.pulses(inhibit), .total(minus));
      end

      for (b = 0; b < W; b = b + 1) begin : plane
        always @(posedge clk) begin
          excitatory[b*ROWS+k*PITCH+:PITCH] <= plus[b*PITCH+:PITCH];
          inhibitory[b*ROWS+k*PITCH+:PITCH] <= minus[b*PITCH+:PITCH];
        end
      end
    end
  endgenerate
endmodule

`default_nettype wire
