// Iteration counter (figure 3.9). After a clock with `open`, net_enable is high for exactly 2^R - 1 clocks.
// `closing` is high on the last of them and whenever no window is open: the next clock is free for new_iter.
`default_nettype none

module dmnn_iteration_counter #(
    parameter integer R = 8
) (
    input  wire clk,
    input  wire rst,
    input  wire open,
    output reg  net_enable,
    output wire closing
);
  localparam [R-1:0] ONE = 1;
  reg [R-1:0] slot;  // counts 1 .. 2^R - 1 through the window

  assign closing = !net_enable || &slot;

  always @(posedge clk) begin
    slot <= net_enable ? slot + ONE : ONE;
    net_enable <= !rst && (open || !closing);
  end
endmodule

`default_nettype wire
