// The folded coprocessor: the pins, registers and counts of dmnn_coprocessor, from one tile of TILE_ROWS neurons by
// TILE_COLUMNS inputs. The shape is downloaded, so one build runs every network within the MAX_ capacities, which
// dmnn_folded_registers.vh defines. Each memory holds one record: STATUS.ROOM waits until the pattern memory is empty,
// and the last layer until the previous result has been read. `aresetn` is sampled on the clock.
`default_nettype none

module dmnn_folded_coprocessor #(
    parameter integer N = 9,  // register length, a weight's sign included: 4 to 16
    parameter integer SHARED = 0,
    parameter integer SOURCE = 0,
    parameter integer NEURON = 0,
    parameter integer TILE_ROWS = 2,
    parameter integer TILE_COLUMNS = 2,
    parameter integer MAX_WEIGHTS = 64,
    parameter integer MAX_FAN_IN = 16,
    parameter integer MAX_ACTIVATIONS = 16,
    parameter integer MAX_LAYERS = 2,
    parameter integer MAX_INPUTS = 8,
    parameter integer MAX_OUTPUTS = 8,
    parameter integer CONVOLUTION = 1
) (
    input  wire        aclk,
    input  wire        aresetn,
    input  wire [11:0] awaddr,
    input  wire        awvalid,
    output wire        awready,
    input  wire [31:0] wdata,
    input  wire [ 3:0] wstrb,
    input  wire        wvalid,
    output wire        wready,
    output wire [ 1:0] bresp,
    output wire        bvalid,
    input  wire        bready,
    input  wire [11:0] araddr,
    input  wire        arvalid,
    output wire        arready,
    output wire [31:0] rdata,
    output wire [ 1:0] rresp,
    output wire        rvalid,
    input  wire        rready,
    output wire        irq
);
  // verilator lint_off UNUSED
  `include "dmnn_registers.vh"
  // verilator lint_on UNUSED
  `include "dmnn_folded_registers.vh"

  generate
    if (N < 4 || N > 16 || NEURON < 0 || NEURON > 1) begin : check_options
      dmnn_needs_N_from_4_to_16_and_NEURON_0_or_1 error ();
    end
    if (TILE_ROWS < 1 || TILE_ROWS > 64 || TILE_COLUMNS < 1 || TILE_COLUMNS > 64) begin : check_tile
      dmnn_needs_tile_sides_from_1_to_64 error ();
    end
    if (MAX_LAYERS < 1 || MAX_ACTIVATIONS < 2) begin : check_capacities
      dmnn_needs_a_layer_and_two_activations error ();
    end
  endgenerate

  localparam integer PER_WORD = 32 / (N - 1);

  function automatic [31:0] capacity(input [3:0] index);
    case ({28'd0, index})
      CAPACITY_ROWS: capacity = TILE_ROWS;
      CAPACITY_COLUMNS: capacity = TILE_COLUMNS;
      CAPACITY_WEIGHTS: capacity = MAX_WEIGHTS;
      CAPACITY_FAN_IN: capacity = MAX_FAN_IN;
      CAPACITY_ACTIVATIONS: capacity = MAX_ACTIVATIONS;
      CAPACITY_LAYERS: capacity = MAX_LAYERS;
      CAPACITY_INPUTS: capacity = MAX_INPUTS;
      CAPACITY_OUTPUTS: capacity = MAX_OUTPUTS;
      default: capacity = CONVOLUTION;
    endcase
  endfunction

  wire clk = aclk, rst = !aresetn;
  wire write, read, refuse_common_write, refuse_common_read;
  wire [11:0] write_address, read_address;
  wire [31:0] write_data, common_rdata, pattern_word, result_word, result_q;
  wire clear, net_load, start, push_pattern, pop_pattern, push_result, pop_result, loaded, busy, expects_descriptor;
  wire [N-2:0] load_seed;
  wire [N-1:0] load_weight;
  wire patterns_empty, patterns_full, results_empty, result_done;

  // The registers that dmnn_register_file lacks
  wire is_layer = write_address == REG_LAYER, is_early_load = write_address == REG_LOAD && expects_descriptor;
  wire is_capacity = {read_address[11:6], 4'd0, read_address[1:0]} == REG_CAPACITY && read_address[5:2] < CAPACITY_COUNT[3:0];
  wire refuse_write = is_layer ? !expects_descriptor : is_early_load || refuse_common_write;
  wire refuse_read = refuse_common_read && !is_capacity;
  reg layer_write, from_capacity;
  reg [3:0] capacity_index;
  reg result_complete;  // the result memory holds all of a result, or what the host has left of it
  reg result_unread;

  assign rdata = from_capacity ? capacity(capacity_index) : common_rdata;

  always @(posedge clk) begin
    layer_write <= write && is_layer && expects_descriptor && !rst;
    if (rst) from_capacity <= 1'b0;
    else if (read) {from_capacity, capacity_index} <= {is_capacity, read_address[5:2]};
    result_complete <= !clear && (result_done || result_complete && !results_empty);
    result_unread <= !clear && (result_done || result_unread && !pop_result);
  end

  dmnn_axi_slave bus (
      .clk(clk), .rst(rst),
      .awaddr(awaddr), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(wstrb), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid), .bready(bready),
      .araddr(araddr), .arvalid(arvalid), .arready(arready), .rresp(rresp), .rvalid(rvalid), .rready(rready),
      .write(write), .write_address(write_address), .write_data(write_data), .refuse_write(refuse_write),
      .read(read), .read_address(read_address), .refuse_read(refuse_read));

  dmnn_register_file #(
      .N(N), .LAYERS(0), .SIZES(16'd0), .SHARED(SHARED), .SOURCE(SOURCE), .NEURON(NEURON), .DEPTH(1)
  ) registers (
      .clk(clk), .rst(rst),
      .write(write && !is_early_load), .write_address(write_address), .write_data(write_data),
      .refuse_write(refuse_common_write), .read(read), .read_address(read_address), .refuse_read(refuse_common_read),
      .rdata(common_rdata), .irq(irq), .clear(clear), .net_load(net_load), .load_seed(load_seed),
      .load_weight(load_weight), .start(start), .push_pattern(push_pattern), .pop_result(pop_result),
      .loaded(loaded), .busy(busy), .patterns_full(patterns_full), .patterns_have_room(patterns_empty),
      .results_empty(results_empty || !result_complete), .results_have_record(result_unread), .result(result_q));

  // verilator lint_off PINCONNECTEMPTY
  dmnn_memory #(.WORDS(1), .DEPTH(MAX_INPUTS / PER_WORD + 2)) patterns (
      .clk(clk), .rst(clear), .push(push_pattern), .d(write_data), .pop(pop_pattern), .q(pattern_word),
      .empty(patterns_empty), .full(patterns_full), .has_record(), .has_room());

  dmnn_memory #(.WORDS(1), .DEPTH(MAX_OUTPUTS / PER_WORD + 2)) results (
      .clk(clk), .rst(clear), .push(push_result), .d(result_word), .pop(pop_result), .q(result_q),
      .empty(results_empty), .full(), .has_record(), .has_room());
  // verilator lint_on PINCONNECTEMPTY

  dmnn_folded_network #(
      .N(N), .SHARED(SHARED), .SOURCE(SOURCE), .NEURON(NEURON), .TILE_ROWS(TILE_ROWS), .TILE_COLUMNS(TILE_COLUMNS),
      .MAX_WEIGHTS(MAX_WEIGHTS), .MAX_FAN_IN(MAX_FAN_IN), .MAX_ACTIVATIONS(MAX_ACTIVATIONS), .MAX_LAYERS(MAX_LAYERS),
      .CONVOLUTION(CONVOLUTION)
  ) network (
      .clk(clk), .rst(clear), .layer_write(layer_write), .write_data(write_data), .net_load(net_load),
      .load_seed(load_seed), .load_weight(load_weight), .expects_descriptor(expects_descriptor), .loaded(loaded),
      .start(start), .busy(busy), .patterns_empty(patterns_empty), .pop_pattern(pop_pattern),
      .pattern_word(pattern_word), .results_empty(results_empty), .push_result(push_result),
      .result_word(result_word), .result_done(result_done));
endmodule

`default_nettype wire
