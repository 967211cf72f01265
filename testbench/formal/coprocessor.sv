// The whole coprocessor under a master that may do anything, AXI4-Lite or not: the slave keeps the protocol, the
// memories are never misused, and no neuron's counter overflows.
`default_nettype none

module coprocessor #(
    parameter integer R = 3,
    parameter [0:0] DEEP = 1'b1  // also the cover that takes a whole download and window to reach
) (
    input wire        aclk,
    input wire        aresetn,
    input wire [11:0] awaddr,
    input wire        awvalid,
    input wire [31:0] wdata,
    input wire [ 3:0] wstrb,
    input wire        wvalid,
    input wire        bready,
    input wire [11:0] araddr,
    input wire        arvalid,
    input wire        rready
);
  wire awready, wready, bvalid, arready, rvalid, irq;
  wire [1:0] bresp, rresp;
  wire [31:0] rdata;
  dmnn_coprocessor #(.N(R + 1), .LAYERS(1), .SIZES(32'h0001_0001), .DEPTH(2)) dut (.*);

  `include "axi_contract.svh"

  // The core.
  (* hierconn *) wire \dut.start , \dut.busy , \dut.loaded , \dut.net_load , \dut.net_enable , \dut.new_iter ;
  (* hierconn *) wire \dut.patterns.push , \dut.patterns.full , \dut.patterns.pop , \dut.patterns.empty ;
  (* hierconn *) wire \dut.results.push , \dut.results.full , \dut.results.pop , \dut.results.empty ;
  (* hierconn *) wire [23:0] \dut.controller.patterns ;
  (* hierconn *) wire [1:0] \dut.patterns.level ;
  (* hierconn *) wire [R-1:0] \dut.iteration.slot , \dut.load_seed ;
  (* hierconn *) wire [32*R-1:0] \dut.network.layer[1].genblk1.neurons.body.rnam.count ;  // Yosys makes a scope of `else if`

  reg [R-1:0] count;
  always_comb for (int b = 0; b < R; b++) count[b] = \dut.network.layer[1].genblk1.neurons.body.rnam.count [32*b];

  always_comb
    if (core_initialised) begin
      if (\dut.net_enable ) assert (count < \dut.iteration.slot );  // a counter is behind the window, so it never overflows
      if (\dut.new_iter ) assert (!\dut.net_enable );  // new_iter is never inside a window
      if (\dut.start ) assert (\dut.loaded && !\dut.busy && \dut.controller.patterns != 24'd0);  // only a legal start acts
      if (\dut.net_load ) assert (!\dut.loaded && \dut.load_seed != '0);  // no zero seed is loaded, and no extra word
      if (\dut.patterns.push ) assert (!\dut.patterns.full );  // no pattern is overwritten
      if (\dut.results.push ) assert (!\dut.results.full );  // no result is overwritten
      if (\dut.patterns.pop ) assert (!\dut.patterns.empty );  // no pattern is read twice
      if (\dut.results.pop ) assert (!\dut.results.empty );  // no result is read twice
      assert (\dut.patterns.level <= 2'd2);  // for the induction

      cover (\dut.patterns.full );  // the pattern memory fills
      if (DEEP) cover (\dut.new_iter && &count && \dut.iteration.slot == '0);  // a counter reaches its greatest value
    end
endmodule
