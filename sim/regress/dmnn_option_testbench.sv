// The modules of the other sources and of the `sum` neuron, which an older copy of rtl/ lacks. The conventions are
// those of dmnn_module_testbench.sv.
`default_nettype none

module dmnn_option_testbench #(
    parameter integer N = 5,
    parameter integer LAYERS = 2,
    parameter [16*LAYERS+15:0] SIZES = 48'h0002_0003_0009,
    parameter integer SHARED = 0,
    parameter integer SOURCE = 2,
    parameter integer NEURON = 1
) (
    `include "sim/regress/dmnn_testbench_ports.svh"
);
  localparam integer R = N - 1, INPUTS = SIZES[15:0], NEURONS = SIZES[31:16], COLUMNS = INPUTS + 1;
  localparam integer PITCH = 4, W = $clog2(COLUMNS) + 1;
  localparam integer MAX_R = 15, MAX_W = 17, MAX_A = 32;  // the accumulator's planes that a test can read
  assign {awready, wready, bvalid, arready, rvalid, irq, bresp, rresp, rdata} = '0;
  wire clk = aclk;

  // The network's controls
  reg net_load `IN, net_enable `IN, new_iter `IN;
  reg [2*LAYERS:0] select `IN;
  reg [R-1:0] load_seed `IN;
  reg [R:0] load_weight `IN;

  for (genvar r = 3; r <= 13; r += 5) begin : test_single_lfsr
    reg load `IN, enable `IN;
    reg [r-1:0] seed `IN;
    wire [8*r-1:0] odd `OUT;
    dmnn_single_lfsr #(.R(r), .COLUMNS(8)) dut (.state(odd), .*);
  end

  for (genvar r = 3; r <= 15; r += 6) begin : test_sobol
    reg load `IN, enable `IN;
    reg [r-1:0] seed `IN;
    wire [8*r-1:0] even `OUT, odd `OUT;
    dmnn_sobol #(.R(r), .COLUMNS(8), .SLOT(0)) synapses (.state(even), .*);
    dmnn_sobol #(.R(r), .COLUMNS(8), .SLOT(1)) bodies (.state(odd), .*);
  end

  for (genvar source = 0; source < 3; source++) begin : test_random_source
    reg load `IN, enable `IN;
    reg [R-1:0] seed `IN;
    wire [8*R-1:0] odd `OUT;
    dmnn_random_source #(.R(R), .COLUMNS(8), .SLOT(1), .SOURCE(source)) dut (.state(odd), .*);
  end

  if (1) begin : test_parallel_counter
    reg [COLUMNS*PITCH-1:0] pulses `IN;
    wire [W*PITCH-1:0] total `OUT;
    dmnn_parallel_counter #(.COLUMNS(COLUMNS), .PITCH(PITCH)) dut (.*);
  end

  if (1) begin : test_accumulator
    reg clear `IN, enable `IN;
    reg [MAX_W*PITCH-1:0] excitatory `IN, inhibitory `IN;
    wire [MAX_A*PITCH-1:0] accumulator `OUT;
    dmnn_accumulator #(.A(MAX_A), .W(MAX_W), .PITCH(PITCH)) dut (.*);
  end

  if (1) begin : test_scaler
    reg [MAX_A*PITCH-1:0] accumulator `IN;
    reg [3:0] shift `IN;
    reg [MAX_R-1:0] offset `IN;
    wire [MAX_R*PITCH-1:0] count `OUT;
    dmnn_scaler #(.R(MAX_R), .A(MAX_A), .COLUMNS(PITCH)) dut (.*);
  end

  if (1) begin : test_sum_body
    reg [3:0] shift `IN;
    reg [R-1:0] offset `IN;
    reg [W*PITCH-1:0] excitatory `IN, inhibitory `IN;
    wire [R*NEURONS-1:0] buffer `OUT;
    wire [NEURONS-1:0] pulse `OUT;
    dmnn_sum_body #(.R(R), .W(W), .COLUMNS(NEURONS), .PITCH(PITCH), .SLOT(3), .SOURCE(SOURCE)) dut (
        .load(net_load && select[2]), .enable(net_enable), .*);
  end

  if (1) begin : test_sum_layer
    reg [INPUTS-1:0] inputs `IN;
    wire [R*32-1:0] counts `OUT;
    wire [31:0] pulses `OUT;
    dmnn_sum_layer #(.R(R), .INPUTS(INPUTS), .NEURONS(NEURONS), .LANES(32), .SOURCE(SOURCE)) dut (
        .select(select[2:1]), .*);
  end
endmodule
