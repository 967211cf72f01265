// The AXI4-Lite contract of both cores, under a master that may do anything. The includer declares the pins and `dut`.
localparam [1:0] OKAY = 2'b00, SLVERR = 2'b10;

reg initialised = 1'b0, was_reset = 1'b0;
always @(posedge aclk) {initialised, was_reset} <= {initialised || !aresetn, !aresetn};
wire core_initialised = initialised && !was_reset;  // the reset reaches the core a clock after the bus

// The bus. Each count is of the transfers on a channel that have had no response.
reg [1:0] addresses, data, reads;
reg partial, write_due, read_due, write_stalled, read_stalled;
reg [1:0] previous_bresp;
reg [33:0] previous_response;
always @(posedge aclk) begin
  addresses <= aresetn ? addresses + 2'(awvalid && awready) - 2'(bvalid && bready) : 2'd0;
  data <= aresetn ? data + 2'(wvalid && wready) - 2'(bvalid && bready) : 2'd0;
  reads <= aresetn ? reads + 2'(arvalid && arready) - 2'(rvalid && rready) : 2'd0;
  if (wvalid && wready) partial <= wstrb != 4'hf;
  write_due <= aresetn && addresses != 2'd0 && data != 2'd0 && !bvalid;
  read_due <= aresetn && reads != 2'd0 && !rvalid;
  {write_stalled, previous_bresp} <= {aresetn && bvalid && !bready, bresp};
  {read_stalled, previous_response} <= {aresetn && rvalid && !rready, rresp, rdata};
end

(* hierconn *) wire \dut.bus.whole ;
always_comb
  if (initialised) begin
    if (was_reset) assert (!bvalid && !rvalid && !irq);  // a reset deasserts the valids and irq
    if (bvalid) assert (addresses != 2'd0 && data != 2'd0);  // a write's response follows its address and its data
    if (rvalid) assert (reads != 2'd0);  // a read's response follows its address
    if (write_stalled) assert (bvalid && bresp == previous_bresp);  // a write's response is steady until it is taken
    if (read_stalled) assert (rvalid && {rresp, rdata} == previous_response);  // a read's response is steady until it is taken
    if (write_due) assert (bvalid);  // every write is answered in a clock, without waiting for bready
    if (read_due) assert (rvalid);  // every read is answered in a clock, without waiting for rready
    assert ({addresses, data, reads} == {1'b0, !awready, 1'b0, !wready, 1'b0, !arready});  // a channel is ready when free
    if (bvalid) assert (bresp == SLVERR || bresp == OKAY && !partial);  // a partial write gets SLVERR
    if (rvalid) assert (rresp == SLVERR || rresp == OKAY);  // there is no other response
    if (!wready) assert (\dut.bus.whole == !partial);  // for the induction

    cover (addresses != 2'd0 && data == 2'd0);  // the address first
    cover (addresses == 2'd0 && data != 2'd0);  // the data first
    cover (write_stalled && bresp == OKAY && read_stalled && rresp == SLVERR);  // both responses stalled
    cover (write_stalled && partial);  // a partial write
  end
