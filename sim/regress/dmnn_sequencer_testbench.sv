// The folded core's pattern counter, as in dmnn_counter_testbench.sv. Each pattern pools one value, in 8 clocks.
`default_nettype none

`verilator_config
public_flat_rd -module "dmnn_sequencer" -var "waiting"
`verilog

module dmnn_sequencer_testbench #(
    parameter integer N = 4,
    parameter integer LAYERS = 1,
    parameter [16*LAYERS+15:0] SIZES = 32'h0001_0001,
    parameter integer SHARED = 0
) (
    `include "sim/regress/dmnn_testbench_ports.svh"
);
  assign {awready, wready, bvalid, arready, rvalid, irq, bresp, rresp, rdata} = '0;

  if (1) begin : test_folded_batch
    reg start `IN;
    reg [23:0] patterns `IN;
    wire busy `OUT, intake;
    int iterations `OUT;
    dmnn_sequencer dut (
        .clk(aclk), .rst(!aresetn), .start, .patterns, .busy, .intake, .fetched(1'b1), .pool(1'b1), .last_layer(1'b1),
        .slot('0), .neurons(8'd1), .patch_size(8'd1), .row_size('0), .weight_base('0), .intake_done(1'b1),
        .results_empty(1'b1), .result_done(1'b1), .last_position(1'b1));
    always @(posedge aclk) iterations <= start ? 0 : iterations + intake;
  end
endmodule
