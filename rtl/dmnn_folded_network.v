// The folded core's data path: one tile, reused for every group of neurons, tile of columns, position and layer, with the
// weights, seeds and activations in RAM. dmnn_sequencer gives the schedule. `layer_write` and `net_load` each take one
// word of the download; patterns come from a dmnn_memory, and results go to one.
`default_nettype none

module dmnn_folded_network #(
    parameter integer N = 9,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0,
    parameter integer NEURON = 0,
    parameter integer TILE_ROWS = 2,
    parameter integer TILE_COLUMNS = 2,
    parameter integer MAX_WEIGHTS = 64,
    parameter integer MAX_FAN_IN = 16,
    parameter integer MAX_ACTIVATIONS = 16,
    parameter integer MAX_LAYERS = 2,
    parameter integer CONVOLUTION = 1
) (
    input  wire         clk,
    input  wire         rst,
    // The download
    input  wire         layer_write,
    // verilator lint_off UNUSED
    input  wire [ 31:0] write_data,  // a field takes only the bits that the capacities need
    // verilator lint_on UNUSED
    input  wire         net_load,
    input  wire [N-2:0] load_seed,
    input  wire [N-1:0] load_weight,
    output wire         expects_descriptor,
    output wire         loaded,
    // Batches
    input  wire         start,
    output wire         busy,
    input  wire         patterns_empty,
    output wire         pop_pattern,
    input  wire [ 31:0] pattern_word,
    input  wire         results_empty,
    output wire         push_result,
    output wire [ 31:0] result_word,
    output wire         result_done
);
  `include "dmnn_folded_registers.vh"

  function automatic integer max(input integer a, input integer b);
    max = a > b ? a : b;
  endfunction

  localparam integer R = N - 1, ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS;
  localparam integer BANKS = ROWS % 4 == 0 ? 4 : ROWS % 3 == 0 ? 3 : ROWS % 2 == 0 ? 2 : 1;
  localparam integer BANK_SIZE = (MAX_WEIGHTS + BANKS - 1) / BANKS;
  localparam integer W = NEURON == 0 ? 1 : $clog2(COLUMNS) + 1;
  // Columns and map offsets have a bit to spare, so that a negative one compares as out of range.
  localparam integer A = $clog2(max(MAX_FAN_IN + COLUMNS + 8, MAX_ACTIVATIONS + 1)) + 1;
  localparam integer WEIGHT_A = max($clog2(BANK_SIZE), A), WIDTH = max(max(WEIGHT_A, R), KIND_SHIFT + 4);
  localparam [A-1:0] ZERO = 0, ONE = 1;
  localparam [R-1:0] ANY_SEED = 1;

  // The descriptor
  // verilator lint_off UNUSED
  wire [FIELD_COUNT*WIDTH-1:0] descriptor;
  // verilator lint_on UNUSED
  wire pool = CONVOLUTION != 0 && descriptor[FIELD_KIND*WIDTH+KIND_POOL];
  wire last_layer = descriptor[FIELD_KIND*WIDTH+KIND_LAST];
  wire [A-1:0] neurons = descriptor[FIELD_NEURONS*WIDTH+:A], patch_size = descriptor[FIELD_PATCH_SIZE*WIDTH+:A];
  wire [A-1:0] map_size = descriptor[FIELD_MAP_SIZE*WIDTH+:A], buffer_base = descriptor[FIELD_BUFFER_BASE*WIDTH+:A];
  wire [WEIGHT_A-1:0] weight_base = descriptor[FIELD_WEIGHT_BASE*WIDTH+:WEIGHT_A];
  reg [WEIGHT_A-1:0] row_size;
  always @(posedge clk) row_size <= descriptor[FIELD_PATCH_SIZE*WIDTH+:WEIGHT_A] + 1'b1;

  // Control
  wire descriptor_written, restart_table, fetch, fetched, odd_layer, expects_seed, intake, intake_done;
  wire first_position, next_position, last_position, group_start, read_synapses, read_input, read_window;
  wire net_enable, first_tile, last_tile, capture, store;
  wire [BANKS-1:0] expecting_bank;
  wire [A-1:0] neuron, run_column, load_column;
  wire [WEIGHT_A-1:0] run_row_address, load_row_address;
  wire [2:0] rotation;
  wire [$clog2(ROWS+1)-1:0] lane;

  dmnn_layer_table #(.WIDTH(WIDTH), .LAYERS(MAX_LAYERS)) layers (
      .clk(clk), .restart(rst || restart_table), .write(layer_write), .d(write_data[WIDTH-1:0]),
      .written(descriptor_written), .fetch(fetch), .fetched(fetched), .descriptor(descriptor));

  dmnn_folded_loader #(.A(A), .WEIGHT_A(WEIGHT_A), .BANKS(BANKS), .NEURON(NEURON)) loader (
      .clk(clk), .rst(rst), .descriptor_written(descriptor_written), .net_load(net_load),
      .pool(pool), .last_layer(last_layer), .neurons(neurons), .patch_size(patch_size), .row_size(row_size),
      .weight_base(weight_base), .expects_descriptor(expects_descriptor), .expects_seed(expects_seed),
      .expecting_bank(expecting_bank), .row_address(load_row_address), .column(load_column), .loaded(loaded));

  dmnn_sequencer #(.R(R), .ROWS(ROWS), .COLUMNS(COLUMNS), .BANKS(BANKS), .A(A), .WEIGHT_A(WEIGHT_A)) sequencer (
      .clk(clk), .rst(rst), .start(start), .patterns(write_data[23:0]), .busy(busy),
      .restart_table(restart_table), .fetch(fetch), .fetched(fetched), .odd_layer(odd_layer),
      .first_position(first_position), .pool(pool), .last_layer(last_layer),
      .slot(descriptor[FIELD_KIND*WIDTH+KIND_SLOT+:3]), .neurons(neurons), .patch_size(patch_size),
      .row_size(row_size), .weight_base(weight_base),
      .intake(intake), .intake_done(intake_done), .results_empty(results_empty), .result_done(result_done),
      .next_position(next_position), .last_position(last_position), .group_start(group_start), .neuron(neuron),
      .column(run_column), .row_address(run_row_address),
      .read_synapses(read_synapses), .read_input(read_input), .read_window(read_window),
      .net_enable(net_enable), .rotation(rotation), .first_tile(first_tile), .last_tile(last_tile),
      .capture(capture), .store(store), .lane(lane));

  // Reading operands. The bias is an input of P, and a column before the first or after the bias an input of 0.
  wire [A-1:0] column = loaded ? run_column : load_column;
  wire [A-1:0] value_offset;
  wire is_input = run_column < patch_size;
  wire in_map;

  dmnn_patch_walker #(.A(A), .CONVOLUTION(CONVOLUTION)) walker (
      .clk(clk), .run_length(descriptor[FIELD_RUN_LENGTH*WIDTH+:A]), .row_length(descriptor[FIELD_ROW_LENGTH*WIDTH+:A]),
      .map_size(map_size), .x_first(descriptor[FIELD_X_FIRST*WIDTH+:A]), .x_step(descriptor[FIELD_X_STEP*WIDTH+:A]),
      .x_last(descriptor[FIELD_X_LAST*WIDTH+:A]), .y_first(descriptor[FIELD_Y_FIRST*WIDTH+:A]),
      .y_step(descriptor[FIELD_Y_STEP*WIDTH+:A]), .y_last(descriptor[FIELD_Y_LAST*WIDTH+:A]),
      .first_position(first_position), .next_position(next_position), .last_position(last_position),
      .start(group_start), .channel(pool ? neuron : ZERO), .value_step(pool ? neurons : ONE),
      .advance(read_window || read_input && is_input), .value_offset(value_offset), .in_map(in_map));

  wire [A-1:0] seed_address = descriptor[FIELD_SEED_BASE*WIDTH+:A] + column;
  wire [WEIGHT_A-1:0] weight_address = (loaded ? run_row_address : load_row_address) + {{WEIGHT_A - A{column[A-1]}}, column};
  wire [R-1:0] input_seed;
  wire [BANKS*N-1:0] weights;
  wire [BANKS*R-1:0] seeds;

  dmnn_ram #(.WIDTH(R), .SIZE(MAX_FAN_IN), .A(A)) input_seed_ram (
      .clk(clk), .write(net_load && expects_seed), .address(seed_address), .d(load_seed), .q(input_seed));

  genvar k;
  generate
    for (k = 0; k < BANKS; k = k + 1) begin : bank
      wire write = net_load && expecting_bank[k];
      dmnn_ram #(.WIDTH(N), .SIZE(BANK_SIZE), .A(WEIGHT_A)) weight_ram (
          .clk(clk), .write(write), .address(weight_address), .d(load_weight), .q(weights[k*N+:N]));
      if (SHARED == 0) begin : own
        dmnn_ram #(.WIDTH(R), .SIZE(BANK_SIZE), .A(WEIGHT_A)) seed_ram (
            .clk(clk), .write(write), .address(weight_address), .d(load_seed), .q(seeds[k*R+:R]));
      end
    end
    if (SHARED != 0) begin : shared  // a column keeps the seed of the row that was loaded last
      wire [R-1:0] seed;
      dmnn_ram #(.WIDTH(R), .SIZE(MAX_FAN_IN), .A(A)) seed_ram (
          .clk(clk), .write(net_load && |expecting_bank), .address(seed_address), .d(load_seed), .q(seed));
      assign seeds = {BANKS{seed}};
    end
  endgenerate

  // The activations: two buffers, which descriptors read and write in turn.
  localparam integer ACTIVATION_A = $clog2(MAX_ACTIVATIONS);
  (* no_rw_check *) reg [R-1:0] activations[0:MAX_ACTIVATIONS-1];
  // verilator lint_off UNUSED
  wire [A-1:0] read_address = (odd_layer ? buffer_base : ZERO) + value_offset;
  // verilator lint_on UNUSED
  reg [R-1:0] activation;
  reg load_synapses, load_input, has_seed, has_value, is_bias, scanning, scan_first, storing, stores_last;

  always @(posedge clk) begin
    activation <= activations[read_address[ACTIVATION_A-1:0]];
    {load_synapses, load_input, scanning, storing} <= rst ? 4'd0 : {read_synapses, read_input, read_window, store};
    {has_seed, has_value, is_bias} <= {is_input, is_input && in_map, run_column == patch_size};
    {scan_first, stores_last} <= {run_column == ZERO, neuron + ONE == neurons};
  end

  // The tile
  wire [W*ROWS-1:0] excitatory, inhibitory;
  wire [R-1:0] count;

  dmnn_tile #(
      .R(R), .ROWS(ROWS), .COLUMNS(COLUMNS), .BANKS(BANKS), .SHARED(SHARED), .SOURCE(SOURCE), .NEURON(NEURON)
  ) tile (
      .clk(clk), .rotation(rotation), .load_input(load_input), .input_value(has_value ? activation : {R{is_bias}}),
      .input_seed(has_seed ? input_seed : ANY_SEED), .load_synapses(load_synapses), .weights(weights), .seeds(seeds),
      .enable(net_enable), .excitatory(excitatory), .inhibitory(inhibitory));

  dmnn_tile_neurons #(.R(R), .ROWS(ROWS), .NEURON(NEURON), .W(W), .A(max($clog2(MAX_FAN_IN), W) + R + 2)) bodies (
      .clk(clk), .clear(group_start), .enable(net_enable), .first_tile(first_tile), .last_tile(last_tile),
      .excitatory(excitatory), .inhibitory(inhibitory), .capture(capture), .lane(lane),
      .shift(descriptor[FIELD_KIND*WIDTH+KIND_SHIFT+:4]), .offset(descriptor[FIELD_OFFSET*WIDTH+:R]), .count(count));

  // Writing a layer's outputs: counts, maxima, or the pattern.
  reg [R-1:0] output_value;
  reg output_valid, output_last;
  reg [A-1:0] write_address;
  wire intake_valid;
  wire [R-1:0] intake_value;

  always @(posedge clk) begin
    if (storing) output_value <= count;
    else if (scanning && (scan_first || activation > output_value)) output_value <= activation;
    {output_valid, output_last} <= {!rst && (storing || scanning && !read_window), stores_last};

    if (fetched) write_address <= ZERO;
    else if (first_position) write_address <= odd_layer ? ZERO : buffer_base;
    else if (intake_valid || output_valid) write_address <= write_address + ONE;
    if (intake_valid || output_valid && !last_layer)
      activations[write_address[ACTIVATION_A-1:0]] <= intake ? intake_value : output_value;
  end

  dmnn_pattern_unpacker #(.R(R), .A(A)) unpacker (
      .clk(clk), .intake(intake), .size(map_size), .next_index(write_address + ONE), .empty(patterns_empty),
      .pop(pop_pattern), .word(pattern_word), .valid(intake_valid), .value(intake_value), .done(intake_done));

  dmnn_result_packer #(.R(R)) packer (
      .clk(clk), .rst(rst), .valid(output_valid && last_layer), .last(output_last), .value(output_value),
      .push(push_result), .word(result_word), .done(result_done));
endmodule

`default_nettype wire
