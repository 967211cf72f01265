// For measuring only: dmnn_top with every bus signal at a pin, through the flip-flop in that pin's I/O cell.
// Paths into and out of the bus are then timed like any other, and no logic cell is added.
`default_nettype none

module dmnn_pins (
    input  wire        clk,
    input  wire [65:0] inputs,
    output wire [41:0] outputs
);
  wire aresetn, awvalid, awready, wvalid, wready, bvalid, bready, arvalid, arready, rvalid, rready, irq;
  wire [1:0] bresp, rresp;
  wire [3:0] wstrb;
  wire [11:0] awaddr, araddr;
  wire [31:0] wdata, rdata;

  wire [65:0] core_inputs;
  wire [41:0] core_outputs = {awready, wready, bresp, bvalid, arready, rdata, rresp, rvalid, irq};
  assign {aresetn, awaddr, awvalid, wdata, wstrb, wvalid, bready, araddr, arvalid, rready} = core_inputs;

  genvar i;
  generate
    for (i = 0; i < 66; i = i + 1) begin : registered_input
      SB_IO #(.PIN_TYPE(6'b0000_00)) io (.PACKAGE_PIN(inputs[i]), .INPUT_CLK(clk), .D_IN_0(core_inputs[i]));
    end
    for (i = 0; i < 42; i = i + 1) begin : registered_output
      SB_IO #(.PIN_TYPE(6'b0101_01)) io (.PACKAGE_PIN(outputs[i]), .OUTPUT_CLK(clk), .D_OUT_0(core_outputs[i]));
    end
  endgenerate

  dmnn_top top (
      .aclk(clk), .aresetn(aresetn), .irq(irq),
      .awaddr(awaddr), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(wstrb), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid), .bready(bready),
      .araddr(araddr), .arvalid(arvalid), .arready(arready),
      .rdata(rdata), .rresp(rresp), .rvalid(rvalid), .rready(rready));
endmodule

`default_nettype wire
