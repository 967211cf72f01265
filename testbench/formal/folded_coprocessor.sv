// The folded coprocessor under a master that may do anything, and with any descriptors: the slave keeps the protocol,
// each word of a download reaches the loader only when it is due, and no memory is read when empty.
`default_nettype none

module folded_coprocessor (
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
  dmnn_folded_coprocessor #(
      .N(4), .TILE_ROWS(1), .TILE_COLUMNS(1), .MAX_WEIGHTS(2), .MAX_FAN_IN(2), .MAX_ACTIVATIONS(2), .MAX_LAYERS(1),
      .MAX_INPUTS(1), .MAX_OUTPUTS(1), .CONVOLUTION(0)
  ) dut (.*);

  `include "axi_contract.svh"

  (* hierconn *) wire \dut.start , \dut.busy , \dut.loaded , \dut.net_load , \dut.layer_write , \dut.expects_descriptor ;
  (* hierconn *) wire \dut.patterns.push , \dut.patterns.full , \dut.patterns.pop , \dut.patterns.empty ;
  (* hierconn *) wire \dut.results.pop , \dut.results.empty ;
  (* hierconn *) wire [1:0] \dut.patterns.level ;

  always_comb
    if (core_initialised) begin
      if (\dut.start ) assert (\dut.loaded && !\dut.busy );  // only a legal start acts
      if (\dut.layer_write ) assert (\dut.expects_descriptor );  // LAYER acts only while a descriptor is due
      if (\dut.net_load ) assert (!\dut.expects_descriptor && !\dut.loaded );  // LOAD acts only while it is due
      if (\dut.patterns.push ) assert (!\dut.patterns.full );  // no pattern is overwritten
      if (\dut.patterns.pop ) assert (!\dut.patterns.empty );  // no pattern is read twice
      if (\dut.results.pop ) assert (!\dut.results.empty );  // no result is read twice
      assert (\dut.patterns.level <= 2'd2);  // for the induction

      cover (\dut.layer_write );  // a field of a descriptor
      cover (\dut.patterns.full );  // the pattern memory fills
    end
endmodule
