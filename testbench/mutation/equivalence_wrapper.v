// What a mutant must not change. The first clock is a reset, from any state; after it the inputs are free, legal or not.
// A macro selects the signals. Observing a mutant near its cause leaves the logic behind it out of the proof.
//   OBSERVE_PINS     all that a master can tell: a response means nothing without its valid, nor data without OKAY
//   OBSERVE_CONTROL  the control logic's commands to the rest
//   OBSERVE_BUFFERS  the buffers of the inputs or of a hidden layer, which the next layer counts only under net_enable
//   OBSERVE_COUNTS   the last layer's buffers, which are read only under capture
`default_nettype none

module equivalence_wrapper #(
    parameter integer LAYERS = 2,
    parameter integer WIDTH = 1  // of the buffers
) (
    input  wire                       aclk, reset_request, awvalid, wvalid, bready, arvalid, rready,
    input  wire [               11:0] awaddr, araddr,
    input  wire [               31:0] wdata,
    input  wire [                3:0] wstrb,
    output wire [WIDTH+2*LAYERS+41:0] observed
);
  reg bus_was_reset = 1'b0, core_was_reset = 1'b0;
  always @(posedge aclk) {core_was_reset, bus_was_reset} <= {bus_was_reset, 1'b1};

  wire aresetn = bus_was_reset && !reset_request;
  wire awready, wready, bvalid, arready, rvalid, irq;
  wire [1:0] bresp, rresp;
  wire [31:0] rdata;
  dmnn_coprocessor dut (.*);

  (* hierconn *) wire [2*LAYERS:0] \dut.select ;
  (* hierconn *) wire \dut.loaded , \dut.busy , \dut.net_enable , \dut.new_iter , \dut.fetch , \dut.stage , \dut.capture , \dut.store ;
  (* hierconn *) wire [WIDTH-1:0] \dut.buffers ;

`ifdef OBSERVE_PINS
  wire [31:0] data = rvalid && rresp == 2'b00 ? rdata : 32'd0;
  assign observed = bus_was_reset ? {
    awready, wready, arready, irq, bvalid, {2{bvalid}} & bresp, rvalid, {2{rvalid}} & rresp, data
  } : 0;
`elsif OBSERVE_CONTROL
  assign observed = core_was_reset ? {
    \dut.select , \dut.loaded , \dut.busy , \dut.net_enable , \dut.new_iter , \dut.fetch , \dut.stage , \dut.capture , \dut.store
  } : 0;
`elsif OBSERVE_BUFFERS
  assign observed = core_was_reset && \dut.net_enable ? \dut.buffers : 0;
`elsif OBSERVE_COUNTS
  assign observed = core_was_reset && \dut.capture ? \dut.buffers : 0;
`endif
endmodule
