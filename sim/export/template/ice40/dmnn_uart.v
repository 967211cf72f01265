// A UART: eight data bits, the lowest first, no parity, one stop bit. `received` is high for one clock with a byte in
// `rx_byte`; a byte without its stop bit is dropped. `send` takes `tx_byte`, and may be high only when not `sending`.
`default_nettype none

module dmnn_uart #(
    parameter integer CLOCKS_PER_BIT = 104  // at least 4
) (
    input  wire       clk,
    input  wire       rst,
    input  wire       rx,
    output reg        received,
    output reg  [7:0] rx_byte,
    input  wire       send,
    input  wire [7:0] tx_byte,
    output wire       sending,
    output reg        tx
);
  localparam integer W = $clog2(CLOCKS_PER_BIT), FULL_BIT = CLOCKS_PER_BIT - 1, HALF_BIT = CLOCKS_PER_BIT / 2 - 1;

  reg rx_metastable, rx_sync;  // rx is asynchronous
  reg [W-1:0] rx_timer, tx_timer;
  reg [3:0] rx_remaining, tx_remaining;  // of a frame's ten bits
  reg [7:0] tx_bits;

  always @(posedge clk) begin
    {rx_sync, rx_metastable} <= {rx_metastable, rx};
    received <= 1'b0;
    rx_timer <= rx_timer - 1'b1;
    if (rst) rx_remaining <= 4'd0;
    else if (rx_remaining == 4'd0) {rx_remaining, rx_timer} <= {rx_sync ? 4'd0 : 4'd10, HALF_BIT[W-1:0]};
    else if (rx_timer == {W{1'b0}}) begin  // the middle of a bit
      rx_remaining <= rx_remaining == 4'd10 && rx_sync ? 4'd0 : rx_remaining - 4'd1;
      rx_timer <= FULL_BIT[W-1:0];
      if (rx_remaining == 4'd1) received <= rx_sync;
      else rx_byte <= {rx_sync, rx_byte[7:1]};
    end
  end

  assign sending = tx_remaining != 4'd0;

  always @(posedge clk)
    if (rst) {tx_remaining, tx} <= {4'd0, 1'b1};
    else if (send) {tx_remaining, tx_timer, tx_bits, tx} <= {4'd10, FULL_BIT[W-1:0], tx_byte, 1'b0};
    else if (sending && tx_timer == {W{1'b0}})
      {tx_remaining, tx_timer, tx_bits, tx} <= {tx_remaining - 4'd1, FULL_BIT[W-1:0], 1'b1, tx_bits};
    else tx_timer <= tx_timer - 1'b1;
endmodule

`default_nettype wire
