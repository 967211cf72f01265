// The modules that count, with the largest parameters that a design may give them, so that every bit of each counter
// and pointer changes. Ports are named as in dmnn_module_testbench.sv.
`default_nettype none

// Optional: see counter_tests.c.
`verilator_config
public_flat_rd -module "dmnn_controller" -var "waiting"
`verilog

module dmnn_counter_testbench #(
    parameter integer N = 16,
    parameter integer LAYERS = 1,
    parameter [16*LAYERS+15:0] SIZES = 32'h0800_07ff,
    parameter integer SHARED = 0
) (
    `include "sim/regress/dmnn_testbench_ports.svh"
);
  localparam integer R = N - 1, MAX_WORDS = 32768;
  assign {awready, wready, bvalid, arready, rvalid, irq, bresp, rresp, rdata} = '0;
  wire rst = !aresetn;

  // The controller and the loader take millions of clocks, so the other modules get none meanwhile.
  reg enable_others `IN;
  wire clk = aclk && enable_others;

  if (1) begin : test_batch
    reg start `IN;
    reg [23:0] patterns `IN;
    wire busy `OUT, new_iter;
    int iterations `OUT;
    dmnn_controller #(.LAYERS(1)) dut (
        .clk(aclk), .closing(1'b1), .patterns_empty(1'b0), .results_full(1'b0),
        .open(), .fetch(), .stage(), .capture(), .store(), .*);
    always @(posedge aclk) iterations <= start ? 0 : iterations + new_iter;
  end

  if (1) begin : test_words
    reg start `IN;
    wire busy `OUT, new_iter, fetch, store;
    int iterations `OUT, fetches `OUT, stores `OUT;
    dmnn_controller #(.LAYERS(64), .IN_WORDS(MAX_WORDS), .OUT_WORDS(MAX_WORDS)) dut (
        .patterns(24'd2), .closing(1'b1), .patterns_empty(1'b0), .results_full(1'b0), .open(), .stage(), .capture(), .*);
    always @(posedge clk) begin
      iterations <= start ? 0 : iterations + new_iter;
      fetches <= start ? 0 : fetches + fetch;
      stores <= start ? 0 : stores + store;
    end
  end

  if (1) begin : test_download
    wire [2*LAYERS:0] select `OUT;
    wire loaded `OUT;
    dmnn_loader #(.LAYERS(LAYERS), .SIZES(SIZES)) dut (.clk(aclk), .net_load(!loaded), .*);
  end

  // The words are their own sequence numbers.
  if (1) begin : test_memory
    reg push `IN, pop `IN, popped;
    wire [31:0] q;
    wire empty `OUT, full `OUT, has_record `OUT, has_room `OUT;
    int push_count, pop_count, wrong_words `OUT;
    dmnn_memory #(.WORDS(2), .DEPTH(65535)) dut (.d(push_count), .*);
    always @(posedge clk) begin
      push_count <= rst ? 0 : push_count + push;
      pop_count <= rst ? 0 : pop_count + pop;
      popped <= !rst && pop;
      wrong_words <= rst ? 0 : wrong_words + (popped && q != pop_count - 1);
    end
  end

  if (1) begin : test_window
    reg open `IN;
    wire net_enable `OUT, closing `OUT;
    dmnn_iteration_counter #(.R(R)) dut (.*);
  end

  if (1) begin : test_pulses
    reg new_iter `IN;
    wire [R-1:0] buffer `OUT;
    dmnn_neuron_body #(.R(R)) dut (
        .load(1'b0), .load_seed('0), .enable(!new_iter), .excitatory(1'b1), .inhibitory(1'b0), .pulse(), .*);
  end
endmodule
