// The coprocessor behind the serial bridge of an export, for serial_tests.c. It has the ports that the shim expects:
// `awvalid` carries the line to the bridge, `irq` the line from it, and the other bus pins are unused.
`default_nettype none

module dmnn_serial_testbench #(
    parameter integer N = 5,
    parameter integer LAYERS = 1,
    parameter [16*LAYERS+15:0] SIZES = 32'h0001_0001,
    parameter integer SHARED = 0
) (
    input  wire        aclk, aresetn, awvalid, wvalid, bready, arvalid, rready,
    input  wire [11:0] awaddr, araddr,
    input  wire [31:0] wdata,
    input  wire [ 3:0] wstrb,
    output wire        awready, wready, bvalid, arready, rvalid, irq,
    output wire [ 1:0] bresp, rresp,
    output wire [31:0] rdata
);
  wire rx = awvalid, tx;
  assign irq = tx;

  if (1) begin : board
    wire awvalid, wvalid, arvalid;
    wire [11:0] address;
    wire [31:0] wdata;
    dmnn_serial_bridge #(.CLOCKS_PER_BIT(4)) bridge (.clk(aclk), .rst(!aresetn), .*);
    dmnn_coprocessor #(.N(N), .LAYERS(LAYERS), .SIZES(SIZES), .SHARED(SHARED)) core (
        .awaddr(address), .araddr(address), .wstrb(4'hf), .bready(1'b1), .rready(1'b1), .irq(), .*);
  end
endmodule

`default_nettype wire
