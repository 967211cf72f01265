// The top level for a board: the coprocessor behind a serial port. dmnn_serial_bridge.v defines the protocol.
`default_nettype none

module dmnn_serial #(
    parameter integer CLOCKS_PER_BIT = 104  // 115,200 baud from 12 MHz
) (
    input  wire clk,
    input  wire rx,
    output wire tx
);
  reg [8:0] reset_counter;  // block RAM needs some microseconds after configuration
  wire rst = !reset_counter[8];
  initial reset_counter = 9'd0;
  always @(posedge clk) if (rst) reset_counter <= reset_counter + 9'd1;

  wire awvalid, awready, wvalid, wready, bvalid, arvalid, arready, rvalid;
  wire [1:0] bresp, rresp;
  wire [11:0] address;
  wire [31:0] wdata, rdata;
  wire unused_irq;  // the host polls

  dmnn_serial_bridge #(.CLOCKS_PER_BIT(CLOCKS_PER_BIT)) bridge (
      .clk(clk), .rst(rst), .rx(rx), .tx(tx), .address(address), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid),
      .arvalid(arvalid), .arready(arready), .rdata(rdata), .rresp(rresp), .rvalid(rvalid));

  dmnn_top top (
      .aclk(clk), .aresetn(!rst), .irq(unused_irq),
      .awaddr(address), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(4'hf), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid), .bready(1'b1),
      .araddr(address), .arvalid(arvalid), .arready(arready),
      .rdata(rdata), .rresp(rresp), .rvalid(rvalid), .rready(1'b1));
endmodule

`default_nettype wire
