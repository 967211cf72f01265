// The DMNN coprocessor (figure 3.9): network, controller, memory and iteration counter behind an AXI4-Lite slave.
// When fed, it gives one result every 2^(N-1) clocks. A result depends on the image and its own pattern alone.
// `aresetn` is sampled on the clock; one clock of it is enough. dmnn_registers.vh has the register map.
`default_nettype none

module dmnn_coprocessor #(
    parameter integer N = 9,  // register length, a weight's sign included: 4 to 16
    parameter integer LAYERS = 2,  // layers of neurons: 1 to 64
    parameter [16*LAYERS+15:0] SIZES = 48'h0001_0002_0002,  // 16 bits a layer, the inputs (without the bias) lowest
    parameter integer SHARED = 0,  // 1: one random source per column of synapses
    parameter integer DEPTH = 4,  // patterns, and results, that the memory holds: 2 to 65535
    parameter integer FROZEN = 0,  // 1: the weights are the constant WEIGHTS
    parameter WEIGHTS = 1'b0,  // sign and magnitude, N bits a synapse, in the order of loading, the first lowest
    parameter integer SOURCE = 0,  // 0: lfsr, 1: single-lfsr, 2: sobol
    parameter integer NEURON = 0  // 0: or, 1: sum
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
  `include "dmnn_planes.vh"
  `include "dmnn_shape.vh"

  // Verilog-2005 has no $error: a module that does not exist stops elaboration, and its name is the message.
  generate
    if (N < 4 || N > 16) begin : check_n
      dmnn_needs_N_from_4_to_16 error ();
    end
    if (LAYERS < 1 || LAYERS > 64) begin : check_layers
      dmnn_needs_LAYERS_from_1_to_64 error ();
    end
    if (DEPTH < 2 || DEPTH > 65535) begin : check_depth
      dmnn_needs_DEPTH_from_2_to_65535 error ();
    end
    if (NEURON < 0 || NEURON > 1) begin : check_neuron
      dmnn_needs_NEURON_0_or_1 error ();
    end
  endgenerate

  localparam integer R = N - 1, PER_WORD = 32 / R;
  localparam integer IN_WORDS = words_for(size(0), R), OUT_WORDS = words_for(size(LAYERS), R);
  localparam integer IN_LANES = lanes_for(size(0), R), OUT_LANES = lanes_for(size(LAYERS), R);

  wire clk = aclk, rst = !aresetn;

  // The host's side
  wire write, read, refuse_write, refuse_read;
  wire [11:0] write_address, read_address;
  wire [31:0] write_data, result_q;
  wire clear, net_load, start, push_pattern, pop_result, loaded, busy;
  wire [R-1:0] load_seed;
  wire [R:0] load_weight;
  wire patterns_empty, patterns_full, patterns_have_room, results_empty, results_full, results_have_record;

  dmnn_axi_slave bus (
      .clk(clk), .rst(rst),
      .awaddr(awaddr), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(wstrb), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid), .bready(bready),
      .araddr(araddr), .arvalid(arvalid), .arready(arready), .rresp(rresp), .rvalid(rvalid), .rready(rready),
      .write(write), .write_address(write_address), .write_data(write_data), .refuse_write(refuse_write),
      .read(read), .read_address(read_address), .refuse_read(refuse_read));

  dmnn_register_file #(
      .N(N), .LAYERS(LAYERS), .SIZES(SIZES), .SHARED(SHARED), .SOURCE(SOURCE), .NEURON(NEURON), .FROZEN(FROZEN),
      .DEPTH(DEPTH)
  ) registers (
      .clk(clk), .rst(rst),
      .write(write), .write_address(write_address), .write_data(write_data), .refuse_write(refuse_write),
      .read(read), .read_address(read_address), .refuse_read(refuse_read), .rdata(rdata), .irq(irq),
      .clear(clear), .net_load(net_load), .load_seed(load_seed), .load_weight(load_weight),
      .start(start), .push_pattern(push_pattern), .pop_result(pop_result),
      .loaded(loaded), .busy(busy), .patterns_full(patterns_full), .patterns_have_room(patterns_have_room),
      .results_empty(results_empty), .results_have_record(results_have_record), .result(result_q));

  // Control
  wire [2*LAYERS:0] select;
  wire net_enable, new_iter, open, closing, fetch, stage, capture, store;

  dmnn_loader #(.LAYERS(LAYERS), .SIZES(SIZES), .HEADER_WORDS(2 * NEURON)) loader (
      .clk(clk), .rst(clear), .net_load(net_load), .select(select), .loaded(loaded));

  dmnn_controller #(.LAYERS(LAYERS), .IN_WORDS(IN_WORDS), .OUT_WORDS(OUT_WORDS)) controller (
      .clk(clk), .rst(clear), .start(start), .patterns(write_data[23:0]), .busy(busy),
      .closing(closing), .open(open), .new_iter(new_iter),
      .patterns_empty(patterns_empty), .fetch(fetch), .stage(stage),
      .results_full(results_full), .capture(capture), .store(store));

  dmnn_iteration_counter #(.R(R)) iteration (
      .clk(clk), .rst(clear), .open(open), .net_enable(net_enable), .closing(closing));

  // The data path: memory, a register that turns words into planes, the network, and the same way back.
  // verilator lint_off UNUSED
  wire [31:0] pattern_q;  // R may leave a word's top bits over
  wire [R*OUT_LANES-1:0] result;  // read at its first lanes
  wire patterns_have_record, results_have_room;
  // verilator lint_on UNUSED
  wire [R*IN_LANES-1:0] pattern;
  wire [R*OUT_LANES-1:0] counts;

  dmnn_memory #(.WORDS(IN_WORDS), .DEPTH(DEPTH)) patterns (
      .clk(clk), .rst(clear), .push(push_pattern), .d(write_data), .pop(fetch), .q(pattern_q),
      .empty(patterns_empty), .full(patterns_full), .has_record(patterns_have_record), .has_room(patterns_have_room));

  dmnn_register #(.W(R), .COLUMNS(IN_WORDS), .ROWS(PER_WORD), .LANES(IN_LANES), .STEP(PER_WORD)) next_pattern (
      .clk(clk), .load(stage), .load_data(pattern_q[R*PER_WORD-1:0]), .enable(1'b0), .d(pattern), .q(pattern));

  dmnn_network #(
      .R(R), .LAYERS(LAYERS), .SIZES(SIZES), .SHARED(SHARED), .FROZEN(FROZEN), .WEIGHTS(WEIGHTS),
      .SOURCE(SOURCE), .NEURON(NEURON), .INPUT_LANES(IN_LANES), .OUTPUT_LANES(OUT_LANES)
  ) network (
      .clk(clk), .net_load(net_load), .select(select), .load_seed(load_seed), .load_weight(load_weight),
      .net_enable(net_enable), .new_iter(new_iter), .pattern(pattern), .counts(counts));

  // The last word's spare fields are constant zeros; read from `counts`, they would keep all its padding alive.
  localparam [OUT_LANES-1:0] NONE = 0, OUTPUTS = ~(~NONE << size(LAYERS));
  dmnn_register #(.W(R), .COLUMNS(OUT_WORDS), .ROWS(PER_WORD), .LANES(OUT_LANES), .STEP(PER_WORD)) last_result (
      .clk(clk), .load(store), .load_data({R * PER_WORD{1'b0}}), .enable(capture), .d(counts & {R{OUTPUTS}}),
      .q(result));

  function automatic [31:0] first_word(input [R*OUT_LANES-1:0] planes);
    integer b, k;
    begin
      first_word = 32'd0;
      for (k = 0; k < PER_WORD; k = k + 1) for (b = 0; b < R; b = b + 1) first_word[k*R+b] = planes[b*OUT_LANES+k];
    end
  endfunction

  dmnn_memory #(.WORDS(OUT_WORDS), .DEPTH(DEPTH)) results (
      .clk(clk), .rst(clear), .push(store), .d(first_word(result)), .pop(pop_result), .q(result_q),
      .empty(results_empty), .full(results_full), .has_record(results_have_record), .has_room(results_have_room));
endmodule

`default_nettype wire
