// Each module of Kim's machine on its own, in one build. The modules are not connected: each port is a variable of the same name,
// in the module's block or, if several share it, at the top. The tests write and read these by name; see
// module_harness.h. Only the AXI slave uses the pins.
`default_nettype none

module dmnn_module_testbench #(
    parameter integer N = 5,
    parameter integer LAYERS = 2,
    parameter [16*LAYERS+15:0] SIZES = 48'h0002_0003_0009,
    parameter integer SHARED = 0
) (
    `include "sim/regress/dmnn_testbench_ports.svh"
);
  localparam integer R = N - 1, INPUTS = SIZES[15:0], NEURONS = SIZES[31:16], COLUMNS = INPUTS + 1;
  localparam integer PITCH = 4, GRID = COLUMNS * PITCH;  // NEURONS must fit the pitch
  localparam integer WORDS = 3, DEPTH = 2;  // of patterns, results and the memory

  wire clk = aclk, rst = !aresetn;
  assign {rdata, irq} = 33'd0;

  // The network's controls
  reg net_load `IN, net_enable `IN, new_iter `IN;
  reg [2*LAYERS:0] select `IN;
  reg [R-1:0] load_seed `IN;
  reg [R:0] load_weight `IN;
  wire enable = net_enable;

  if (1) begin : test_register
    reg load `IN, enable `IN;
    reg [2*R-1:0] load_data `IN;
    reg [R*GRID-1:0] d `IN;
    wire [R*GRID-1:0] q `OUT;
    dmnn_register #(.W(R), .COLUMNS(COLUMNS), .ROWS(PITCH), .STEP(2)) dut (.*);
  end

  // Every width; slots 0 and 1 with eight columns reach the whole tap table.
  for (genvar r = 3; r <= 15; r++) begin : test_lfsr
    reg load `IN, enable `IN;
    reg [r-1:0] seed `IN;
    wire [8*r-1:0] even `OUT, odd `OUT;
    dmnn_lfsr #(.R(r), .COLUMNS(8), .SLOT(0)) synapses (.state(even), .*);
    dmnn_lfsr #(.R(r), .COLUMNS(8), .SLOT(1)) bodies (.state(odd), .*);
  end

  if (1) begin : test_comparator
    reg [R*INPUTS-1:0] value `IN, state `IN;
    wire [INPUTS-1:0] pulse `OUT;
    dmnn_comparator #(.R(R), .LANES(INPUTS)) dut (.*);
  end

  if (1) begin : test_pulse_generator
    reg [R*INPUTS-1:0] value `IN;
    wire [INPUTS-1:0] pulse `OUT;
    dmnn_pulse_generator #(.R(R), .COLUMNS(INPUTS), .SLOT(1)) dut (.load(net_load && select[0]), .seed(load_seed), .*);
  end

  if (1) begin : test_input_body
    reg [R*INPUTS-1:0] value `IN;
    wire [R*INPUTS-1:0] buffer `OUT;
    wire [INPUTS-1:0] pulse `OUT;
    dmnn_input_body #(.R(R), .COLUMNS(INPUTS), .SLOT(1)) dut (.load(net_load && select[0]), .*);
  end

  if (1) begin : test_interconnect
    reg [INPUTS-1:0] row `IN;
    wire [GRID-1:0] lanes `OUT;
    dmnn_interconnect #(.COLUMNS(COLUMNS), .PITCH(PITCH)) dut (.row({1'b1, row}), .*);
  end

  if (1) begin : test_synapse
    reg [GRID-1:0] v `IN;
    wire [GRID-1:0] excite `OUT, inhibit `OUT;
    dmnn_synapse #(.R(R), .COLUMNS(COLUMNS), .ROWS(NEURONS), .PITCH(PITCH), .SLOT(2), .SHARED(SHARED)) dut (
        .load(net_load && select[1]), .*);
  end

  if (1) begin : test_neuron_body
    reg [NEURONS-1:0] excitatory `IN, inhibitory `IN;
    wire [R*NEURONS-1:0] buffer `OUT;
    wire [NEURONS-1:0] pulse `OUT;
    dmnn_neuron_body #(.R(R), .COLUMNS(NEURONS), .SLOT(3)) dut (.load(net_load && select[2]), .*);
  end

  if (1) begin : test_layer
    reg [INPUTS-1:0] inputs `IN;
    wire [R*32-1:0] counts `OUT;
    wire [31:0] pulses `OUT;
    dmnn_layer #(.R(R), .INPUTS(INPUTS), .NEURONS(NEURONS), .LANES(32), .SHARED(SHARED)) dut (.select(select[2:1]), .*);
  end

  if (1) begin : test_network
    reg [R*32-1:0] pattern `IN;
    wire [R*32-1:0] counts `OUT;
    dmnn_network #(.R(R), .LAYERS(LAYERS), .SIZES(SIZES), .SHARED(SHARED)) dut (.*);
  end

  if (1) begin : test_iteration_counter
    reg open `IN;
    wire net_enable `OUT, closing `OUT;
    dmnn_iteration_counter #(.R(R)) dut (.*);
  end

  if (1) begin : test_loader
    reg net_load `IN;
    wire [2*LAYERS:0] select `OUT;
    wire loaded `OUT;
    dmnn_loader #(.LAYERS(LAYERS), .SIZES(SIZES)) dut (.*);
  end

  if (1) begin : test_memory
    reg push `IN, pop `IN;
    reg [31:0] d `IN;
    wire [31:0] q `OUT;
    wire empty `OUT, full `OUT, has_record `OUT, has_room `OUT;
    dmnn_memory #(.WORDS(WORDS), .DEPTH(DEPTH)) dut (.*);
  end

  if (1) begin : test_controller
    reg start `IN, closing `IN, patterns_empty `IN, results_full `IN;
    reg [23:0] patterns `IN;
    wire busy `OUT, open `OUT, new_iter `OUT, fetch `OUT, stage `OUT, capture `OUT, store `OUT;
    dmnn_controller #(.LAYERS(LAYERS), .IN_WORDS(WORDS), .OUT_WORDS(WORDS)) dut (.*);
  end

  if (1) begin : test_register_file
    reg write `IN, read `IN, loaded `IN, busy `IN;
    reg patterns_full `IN, patterns_have_room `IN, results_empty `IN, results_have_record `IN;
    reg [11:0] write_address `IN, read_address `IN;
    reg [31:0] write_data `IN, result `IN;
    wire refuse_write `OUT, refuse_read `OUT, irq `OUT, pop_result `OUT;
    wire clear `OUT, net_load `OUT, start `OUT, push_pattern `OUT;
    wire [31:0] rdata `OUT;
    wire [R-1:0] load_seed `OUT;
    wire [R:0] load_weight `OUT;
    dmnn_register_file #(.N(N), .LAYERS(LAYERS), .SIZES(SIZES), .SHARED(SHARED), .DEPTH(65535)) dut (.*);
  end

  if (1) begin : test_axi_slave
    reg refuse_write `IN, refuse_read `IN;
    wire write `OUT, read `OUT;
    wire [11:0] write_address `OUT, read_address `OUT;
    wire [31:0] write_data `OUT;
    dmnn_axi_slave dut (.*);
  end
endmodule
