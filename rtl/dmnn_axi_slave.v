// The handshakes of a 32-bit AXI4-Lite slave. A write's address and data may come in either order, and no output
// depends combinationally on an input. Each access becomes one clock of `write` or `read`, on which the register file
// may refuse it; that, or a partial write, gets SLVERR. With a ready master an access takes three clocks.
`default_nettype none

module dmnn_axi_slave (
    input  wire        clk,
    input  wire        rst,
    input  wire [11:0] awaddr,
    input  wire        awvalid,
    output reg         awready,
    input  wire [31:0] wdata,
    input  wire [ 3:0] wstrb,
    input  wire        wvalid,
    output reg         wready,
    output reg  [ 1:0] bresp,
    output reg         bvalid,
    input  wire        bready,
    input  wire [11:0] araddr,
    input  wire        arvalid,
    output reg         arready,
    output reg  [ 1:0] rresp,
    output reg         rvalid,
    input  wire        rready,
    // The register file's side
    output wire        write,
    output reg  [11:0] write_address,
    output reg  [31:0] write_data,
    input  wire        refuse_write,
    output wire        read,
    output reg  [11:0] read_address,
    input  wire        refuse_read
);
  localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;

  reg  whole;  // all four bits of wstrb were set
  wire writing = !awready && !wready && !bvalid;

  assign write = writing && whole;
  assign read  = !arready && !rvalid;

  always @(posedge clk) begin
    if (awvalid && awready) write_address <= awaddr;
    if (wvalid && wready) {whole, write_data} <= {&wstrb, wdata};
    if (arvalid && arready) read_address <= araddr;
  end

  always @(posedge clk)
    if (rst) begin
      {awready, wready, bvalid, bresp} <= {3'b110, OKAY};
      {arready, rvalid, rresp} <= {2'b10, OKAY};
    end else begin
      if (awvalid) awready <= 1'b0;
      if (wvalid) wready <= 1'b0;
      if (writing) {bvalid, bresp} <= {1'b1, whole && !refuse_write ? OKAY : SLVERR};
      if (bvalid && bready) {awready, wready, bvalid} <= 3'b110;

      if (arvalid) arready <= 1'b0;
      if (read) {rvalid, rresp} <= {1'b1, refuse_read ? SLVERR : OKAY};
      if (rvalid && rready) {arready, rvalid} <= 2'b10;
    end
endmodule

`default_nettype wire
