// The coprocessor's pins, which sim/verilator/shim.cpp expects of every top level.
input  wire        aclk, aresetn, awvalid, wvalid, bready, arvalid, rready,
input  wire [11:0] awaddr, araddr,
input  wire [31:0] wdata,
input  wire [ 3:0] wstrb,
output wire        awready, wready, bvalid, arready, rvalid, irq,
output wire [ 1:0] bresp, rresp,
output wire [31:0] rdata

// These mark the variables that a test writes and reads.
`define IN /* verilator public_flat_rw */
`define OUT /* verilator public_flat_rd */
