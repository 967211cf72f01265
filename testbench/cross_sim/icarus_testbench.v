// For each line of inputs from icarus_shim.c: prints the outputs as a flip-flop would sample them, and applies a
// rising edge. The macro CORE is the top module, with its parameters.
`default_nettype none

module icarus_testbench;
  reg aclk, aresetn, awvalid, wvalid, bready, arvalid, rready;
  reg [11:0] awaddr, araddr;
  reg [31:0] wdata;
  reg [3:0] wstrb;
  wire awready, wready, bvalid, arready, rvalid, irq;
  wire [1:0] bresp, rresp;
  wire [31:0] rdata;

  `CORE dut (
      .aclk(aclk), .aresetn(aresetn), .irq(irq),
      .awaddr(awaddr), .awvalid(awvalid), .awready(awready),
      .wdata(wdata), .wstrb(wstrb), .wvalid(wvalid), .wready(wready), .bresp(bresp), .bvalid(bvalid), .bready(bready),
      .araddr(araddr), .arvalid(arvalid), .arready(arready),
      .rdata(rdata), .rresp(rresp), .rvalid(rvalid), .rready(rready));

  reg [8*32-1:0] path;
  integer inputs, outputs;
  initial begin
    if ($value$plusargs("inputs=%s", path)) inputs = $fopen(path, "r");
    if ($value$plusargs("outputs=%s", path)) outputs = $fopen(path, "w");
    while ($fscanf(inputs, "%h %h %h %h %h %h %h %h %h %h",
                   aresetn, awvalid, awaddr, wvalid, wdata, wstrb, bready, arvalid, araddr, rready) == 10) begin
      aclk = 1'b0;
      #1 $fdisplay(outputs, "%b %b %b %b %b %b %b %b %b", awready, wready, bvalid, bresp, arready, rvalid, rresp, rdata, irq);
      $fflush(outputs);
      aclk = 1'b1;
      #1;
    end
    $finish;
  end
endmodule
