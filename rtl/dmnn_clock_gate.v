// Clock gate: `gated` has the rising edges of `clk` that sample `enable` high. With GATED = 0, and in synthesis, it is a
// wire, so every register behind it must have its own enable too. An ASIC flow may put its gating cell here.
// It lets a simulator skip a large layer's logic on the clocks that cannot change it.
`default_nettype none

module dmnn_clock_gate #(
    parameter GATED = 1'b1
) (
    input  wire clk,
    // verilator lint_off UNUSED
    input  wire enable,
    // verilator lint_on UNUSED
    output wire gated
);
`ifdef SYNTHESIS
  localparam LATCHED = 1'b0;
`else
  localparam LATCHED = GATED;
`endif

  generate
    if (LATCHED) begin : gate
      reg latched;
      // verilator lint_off LATCH
      always @* if (!clk) latched = enable;
      // verilator lint_on LATCH
      assign gated = clk & latched;
    end else begin : bypass
      assign gated = clk;
    end
  endgenerate
endmodule

`default_nettype wire
